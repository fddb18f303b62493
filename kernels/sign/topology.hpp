// How the faces of a welded mesh meet. Side 3 f + i of face f runs from its corner i to the next.
#pragma once

#include <cstdint>

#include "kernels/sign/groups.hpp"

namespace nearfield::detail {

/// The faces that still count at one edge.
struct EdgeUse {
  int faces = 0;
  int faces_with_area = 0;
  int flow = 0;  ///< how many more run up the edge than down it: 0 where the surface is closed
  /// Two sides between which a sheet continues, or -1. A face without area joins a sheet only where
  /// it is needed, as when it fills a T-junction.
  int first = -1;
  int second = -1;

  NEARFIELD_INLINE bool joins() const { return faces == 2 || faces_with_area == 2; }
};

enum class EdgeKind : std::uint8_t {
  regular,       ///< two faces that agree
  irregular,     ///< a sheet continues across it, but its faces disagree or some have no area
  boundary,      ///< a sheet ends freely
  non_manifold,  ///< three or more faces meet, and their sheets end
  seam           ///< the same, but this side's sheet meets itself there, and so has no border
};

struct Topology {
  const int* corners;  ///< the welded vertex at which each side starts
  const bool* with_area;
  std::int8_t* weights;  ///< as in RepairedMesh
  Groups edges;          ///< of sides; an edge goes by the side that leads it
  EdgeKind* kinds;       ///< of each side's edge

  NEARFIELD_INLINE bool counts(int face) const { return weights[face] != 0 && with_area[face]; }

  NEARFIELD_INLINE static int after(int side) { return side + 1 - 3 * (side % 3 / 2); }
  NEARFIELD_INLINE int from(int side) const { return corners[side]; }
  NEARFIELD_INLINE int to(int side) const { return corners[after(side)]; }
  NEARFIELD_INLINE int opposite(int side) const { return to(after(side)); }
  NEARFIELD_INLINE Vec3i corners_of(int face) const {
    return {from(3 * face), from(3 * face + 1), from(3 * face + 2)};
  }

  /// 1 if the side, as it was read, runs up: from the lower vertex number to the higher. Else -1.
  NEARFIELD_INLINE int direction(int side) const { return 2 * int{from(side) < to(side)} - 1; }
  NEARFIELD_INLINE int flow(int side) const { return weights[side / 3] * direction(side); }
  /// Faces that agree as they were read run along their edge in opposite directions.
  NEARFIELD_INLINE bool is_turned_across(const EdgeUse& use) const {
    return direction(use.first) == direction(use.second);
  }

  template <class Visit>
  NEARFIELD_INLINE void for_each_side(int edge, const Visit& visit) const {
    for (int side = edge; side != Groups::end; side = edges.next[side]) {
      if (weights[side / 3] != 0) visit(side);
    }
  }

  NEARFIELD_INLINE static EdgeKind kind_of(const EdgeUse& use) {
    if (use.faces == 0 || (use.faces == 2 && use.flow == 0)) return EdgeKind::regular;
    if (use.joins()) return EdgeKind::irregular;
    return use.faces_with_area < 2 ? EdgeKind::boundary : EdgeKind::non_manifold;
  }

  NEARFIELD_INLINE EdgeUse use_of(int edge) const {
    EdgeUse use;
    for_each_side(edge, [&](int side) {
      const bool solid = with_area[side / 3];
      use.flow += flow(side);
      use.faces += 1;
      use.faces_with_area += solid ? 1 : 0;
      if (solid || use.first < 0) {
        use.second = use.first;
        use.first = side;
      } else if (use.second < 0) {
        use.second = side;
      }
    });
    return use;
  }

  /// How many faces run along the edge that this side leads, with none against them.
  NEARFIELD_INLINE int unopposed(int side) const {
    if (kinds[side] == EdgeKind::regular || !edges.leads[side]) return 0;
    const int flow = use_of(side).flow;
    return max(flow, -flow);
  }
};

}  // namespace nearfield::detail
