// The second half of the repair: deciding which way each face looks, and whether it counts.
#pragma once

#include <nearfield/kernels/features/closest_point.hpp>
#include <nearfield/kernels/sign/crossing.hpp>
#include <nearfield/kernels/sign/junctions.hpp>
#include <nearfield/variants/sign/welding.hpp>

namespace nearfield::detail {

template <class Exec>
struct Sheets {
  Array<Link, Exec> of_face;  ///< its sheet's number, and whether it opposes that sheet's root
  Array<Sheet, Exec> records;
};

template <class Exec>
Sheets<Exec> find_sheets(const Exec& exec, const WeldedMesh<Exec>& welded) {
  const Topology topology = welded.topology();
  const auto words = uninitialized<int, Exec>("nearfield::repair::forest", welded.faces);
  const auto twisted = uninitialized<bool, Exec>("nearfield::repair::twisted", welded.faces);
  const SheetForest forest{words.data()};
  Kokkos::parallel_for(
      "nearfield::repair::plant", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        words(face) = Link::to(face, false).word;
        twisted(face) = false;
      });
  Kokkos::parallel_for(
      "nearfield::repair::unite", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (!topology.edges.leads[edge]) return;
        const EdgeUse use = topology.use_of(edge);
        if (!use.joins()) return;
        // Faces that agree run along their edge in opposite directions.
        const bool turned = topology.direction(use.first) == topology.direction(use.second);
        if (!forest.unite(use.first / 3, use.second / 3, turned)) twisted(use.first / 3) = true;
      });

  const auto of_face = uninitialized<Link, Exec>("nearfield::repair::sheet_of", welded.faces);
  int count = 0;
  Kokkos::parallel_scan(
      "nearfield::repair::number_roots", range(exec, welded.faces),
      KOKKOS_LAMBDA(int face, int& number, bool final) {
        if (topology.weights[face] == 0 || forest.parent(face).target() != face) return;
        if (final) of_face(face) = Link::to(number, false);
        ++number;
      },
      count);
  const Array<Sheet, Exec> records(Kokkos::view_alloc(exec, "nearfield::repair::sheets"), count);
  Kokkos::parallel_for(
      "nearfield::repair::number_faces", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        if (topology.weights[face] == 0) return;
        const Link root = forest.root(face);
        if (root.target() != face) of_face(face) = root.then(of_face(root.target()));
        if (twisted(face)) records(of_face(face).target()).one_sided = true;
      });
  exec.fence();  // the forest ends here
  return {of_face, records};
}

/// Sums the area that faces either way in each sheet.
template <class Exec>
void weigh_sheets(const Exec& exec, const WeldedMesh<Exec>& welded,
                  const Array<Copies, Exec>& copies, const Sheets<Exec>& sheets) {
  const Topology topology = welded.topology();
  const MeshView<Exec> mesh = welded.mesh;
  const int faces = welded.faces;
  const auto areas = uninitialized<double, Exec>("nearfield::repair::areas", faces);
  Kokkos::parallel_for(
      "nearfield::repair::measure", range(exec, faces), KOKKOS_LAMBDA(int face) {
        areas(face) = 0;
        if (!topology.counts(face)) return;
        const Facet facet = facet_of(mesh.vertices.data(), mesh.triangles(face));
        areas(face) = length(area_normal(facet.a, facet.b, facet.c)) / 2;
        double* largest = &sheets.records(sheets.of_face(face).target()).largest;
        if (areas(face) > *largest) Kokkos::atomic_fetch_max(largest, areas(face));
      });

  // Most faces are of one sheet. A thread sums a run of them first, or all would queue at its sums.
  constexpr int run = 128;
  Kokkos::parallel_for(
      "nearfield::repair::weigh", range(exec, divide_up(faces, run)), KOKKOS_LAMBDA(int index) {
        Sheet* current = nullptr;
        Sheet::Units with_root = 0;
        Sheet::Units against_root = 0;
        const auto move_to = [&](Sheet* sheet) {
          if (with_root != 0) Kokkos::atomic_add(&current->with_root, with_root);
          if (against_root != 0) Kokkos::atomic_add(&current->against_root, against_root);
          with_root = against_root = 0;
          current = sheet;
        };
        for (int face = index * run; face < lesser(faces, (index + 1) * run); ++face) {
          if (areas(face) == 0) continue;
          const Link link = sheets.of_face(face);
          if (current != &sheets.records(link.target())) move_to(&sheets.records(link.target()));
          // Back-to-back copies say nothing of the way out, unless no other face does.
          const int lean = copies(face).lean;
          const double share = lean == 0 ? 0 : areas(face) / current->largest;
          (link.turned() == (lean < 0) ? with_root : against_root) +=
              1 + static_cast<Sheet::Units>(share * Sheet::units_in_largest);
        }
        move_to(nullptr);
      });
  exec.fence();  // `areas` ends here
}

/// Turns each face to agree with the greater part of its sheet. A sheet with one side stays as it
/// was read, and a sheet without area is dropped.
template <class Exec>
Sheets<Exec> orient_sheets(const Exec& exec, const WeldedMesh<Exec>& welded,
                           const Array<Copies, Exec>& copies) {
  const Sheets<Exec> sheets = find_sheets(exec, welded);
  weigh_sheets(exec, welded, copies, sheets);
  const auto weights = welded.weights;
  Kokkos::parallel_for(
      "nearfield::repair::orient", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        if (weights(face) == 0) return;
        const Link link = sheets.of_face(face);
        const Sheet& sheet = sheets.records(link.target());
        const bool turned = sheet.one_sided
                                ? copies(face).lean < 0
                                : link.turned() != (sheet.against_root > sheet.with_root);
        weights(face) = sheet.largest == 0 ? 0 : turned ? -1 : 1;
      });
  return sheets;
}

/// Holds a new ballot: each edge answers the `Question` for its sheets.
template <class Question, class Exec>
void poll_edges(const Exec& exec, const WeldedMesh<Exec>& welded, const Array<Copies, Exec>& copies,
                const Sheets<Exec>& sheets) {
  const Ballot ballot{welded.topology(), copies.data(), sheets.of_face.data(),
                      sheets.records.data()};
  Kokkos::parallel_for(
      "nearfield::repair::clear_votes", range(exec, static_cast<int>(sheets.records.size())),
      KOKKOS_LAMBDA(int sheet) {
        ballot.sheets[sheet].votes = 0;
        ballot.sheets[sheet].vetoed = false;
      });
  Kokkos::parallel_for(
      "nearfield::repair::vote", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (ballot.topology.edges.leads[edge]) Question::answer(ballot, edge);
      });
}

/// Drops the walls between touching solids. False if there are none.
template <class Exec>
bool cancel_walls(const Exec& exec, const WeldedMesh<Exec>& welded,
                  const Array<Copies, Exec>& copies, const Sheets<Exec>& sheets,
                  RepairReport& report) {
  const Topology topology = welded.topology();
  poll_edges<IsItAWall>(exec, welded, copies, sheets);

  // Some faces are on the outside, so those with the fewest copies are no wall. That number is 1,
  // unless the whole mesh was saved twice.
  int fewest = 0;
  Kokkos::parallel_reduce(
      "nearfield::repair::fewest_copies", range(exec, welded.faces),
      KOKKOS_LAMBDA(int face, int& least) {
        if (topology.counts(face)) least = lesser(least, copies(face).count);
      },
      Kokkos::Min<int>(fewest));
  Kokkos::parallel_for(
      "nearfield::repair::veto", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        if (!topology.counts(face) || copies(face).count != fewest) return;
        Sheet& sheet = sheets.records(sheets.of_face(face).target());
        if (sheet.elected()) sheet.vetoed = true;
      });

  const auto in_wall = KOKKOS_LAMBDA(int face) {
    return topology.counts(face) && sheets.records(sheets.of_face(face).target()).elected();
  };
  report.repeated -= total_of(
      "nearfield::repair::count_walls", exec, welded.faces,
      KOKKOS_LAMBDA(int face) { return in_wall(face) ? copies(face).count - 1 : 0; });
  const std::int64_t cancelled = total_of(
      "nearfield::repair::cancel", exec, welded.faces, KOKKOS_LAMBDA(int face) {
        if (!in_wall(face)) return 0;
        topology.weights[face] = 0;
        return copies(face).count;
      });
  report.cancelled += cancelled;
  return cancelled != 0;
}

/// Turns over whole sheets where that closes their junctions. False if it turns none.
template <class Exec>
bool close_junctions(const Exec& exec, const WeldedMesh<Exec>& welded,
                     const Array<Copies, Exec>& copies, const Sheets<Exec>& sheets) {
  poll_edges<IsItReversed>(exec, welded, copies, sheets);
  const auto weights = welded.weights;
  const std::int64_t turned = total_of(
      "nearfield::repair::turn_sheets", exec, welded.faces, KOKKOS_LAMBDA(int face) {
        if (weights(face) == 0 || !sheets.records(sheets.of_face(face).target()).elected())
          return 0;
        weights(face) = static_cast<std::int8_t>(-weights(face));
        return 1;
      });
  return turned != 0;
}

}  // namespace nearfield::detail
