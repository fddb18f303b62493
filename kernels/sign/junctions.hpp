// Where three or more faces share an edge, sheets end. Each such junction votes on what should
// become of the sheets that meet in it.
#pragma once

#include <nearfield/kernels/sign/sheets.hpp>
#include <nearfield/kernels/sign/topology.hpp>

namespace nearfield::detail {

struct Ballot {
  /// More crowded junctions abstain, which bounds the work of one thread.
  static constexpr int most_faces = 16;

  Topology topology;
  const Copies* copies;
  const Link* sheet_of;  ///< for each face
  Sheet* sheets;

  NEARFIELD_INLINE int sheet_number(int side) const { return sheet_of[side / 3].target(); }

  KOKKOS_INLINE_FUNCTION void vote(int side, int votes) const {
    Kokkos::atomic_add(&sheets[sheet_number(side)].votes, votes);
  }

  template <class Visit>
  NEARFIELD_INLINE void for_each_voter(int edge, const Visit& visit) const {
    topology.for_each_side(edge, [&](int side) {
      if (topology.with_area[side / 3]) visit(side);
    });
  }

  /// False if the sheet of `side` goes on beyond the edge, as where a solid only touches another.
  NEARFIELD_INLINE bool ends_at(int edge, int side) const {
    int faces = 0;
    for_each_voter(edge, [&](int other) { faces += sheet_number(other) == sheet_number(side); });
    return faces == 1;
  }

  NEARFIELD_INLINE bool is_smaller(int side, int other) const {
    const double area = sheets[sheet_number(side)].area();
    const double other_area = sheets[sheet_number(other)].area();
    return area != other_area ? area < other_area : sheet_number(side) < sheet_number(other);
  }
};

/// A wall between touching solids has more copies than the faces around it, and those close the
/// surface without it.
struct IsItAWall {
  KOKKOS_INLINE_FUNCTION static void answer(const Ballot& ballot, int edge) {
    const int faces = ballot.topology.use_of(edge).faces_with_area;
    if (faces == 1) ballot.for_each_voter(edge, [&](int side) { ballot.vote(side, -1); });
    if (faces < 3 || faces > Ballot::most_faces) return;

    const auto copies = [&](int side) { return ballot.copies[side / 3]; };
    int most = 0;
    ballot.for_each_voter(edge, [&](int side) { most = greater(most, copies(side).count); });
    int others = 0;
    int others_flow = 0;
    bool back_to_back = false;
    ballot.for_each_voter(edge, [&](int side) {
      if (copies(side).count == most) {
        back_to_back = back_to_back || copies(side).lean == 0;
      } else {
        others += 1;
        others_flow += ballot.topology.flow(side);
      }
    });
    if (others % 2 != 0) return;

    // Copies that face the same way are a wall with a flipped face if the others close up as they
    // are. If not, they are a face that overlapping solids share.
    const bool wall = back_to_back || (others > 0 && others_flow == 0);
    ballot.for_each_voter(edge, [&](int side) {
      if (ballot.ends_at(edge, side))
        ballot.vote(side, wall && copies(side).count == most ? 1 : -1);
    });
  }
};

/// A sheet between junctions may face the wrong way as a whole. Of those that could close a
/// junction by turning over, the smallest is the likeliest.
struct IsItReversed {
  KOKKOS_INLINE_FUNCTION static void answer(const Ballot& ballot, int edge) {
    const EdgeUse use = ballot.topology.use_of(edge);
    if (use.faces == 1) ballot.sheets[ballot.sheet_number(use.first)].vetoed = true;  // open anyway
    if (use.faces_with_area < 4 || use.faces > Ballot::most_faces || use.flow % 2 != 0) return;

    int smallest = -1;
    ballot.for_each_voter(edge, [&](int side) {
      if (!ballot.ends_at(edge, side)) return;
      if (ballot.topology.flow(side) * use.flow <= 0) {
        ballot.vote(side, -1);
      } else if (smallest < 0 || ballot.is_smaller(side, smallest)) {
        smallest = side;
      }
    });
    if (smallest >= 0) ballot.vote(smallest, 1);
  }
};

}  // namespace nearfield::detail
