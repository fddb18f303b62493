// Measuring the sheets, and turning the faces of each to agree with most of its area.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/sign/ray_tree.hpp"
#include "kernels/sign/sheet_sums.hpp"
#include "library/sign/sheet.hpp"
#include "library/sign/welding.hpp"

namespace nearfield::detail {

template <class Exec>
struct OrientedSheets {
  std::vector<Sheet> list;
  // For each face:
  Array<int, Exec> sheet_of;  ///< as in RayTargets
  Array<float, Exec> areas;   ///< in units of its sheet's reach
};

template <class Exec>
struct SheetNumbers {
  int count;
  /// For each face that counts: its sheet's number, and whether it opposes that sheet's root.
  Array<FaceLink, Exec> links;
};

/// In the order of their roots. Only the roots get their links.
template <class Exec>
SheetNumbers<Exec> number_sheets(const Exec& exec, WeldedMesh<Exec>& welded) {
  const std::int8_t* weights = welded.weights.data();
  const int* forest = welded.forest.data();
  const auto links = welded.template take<FaceLink>("links", welded.faces);
  int count = 0;
  Kokkos::parallel_scan(
      "nearfield::repair::number_roots", range(exec, welded.faces),
      KOKKOS_LAMBDA(int face, int& number, bool final) {
        if (FaceLink{forest[face]}.target() != face || weights[face] == 0) return;
        if (final) links(face) = FaceLink::to(number, false);
        ++number;
      },
      count);
  return {count, links};
}

/// Completes the links, and gives each sheet its root and its reach.
template <class Exec>
Array<SheetSums, Exec> start_sums(const Exec& exec, const WeldedMesh<Exec>& welded,
                                  const SheetNumbers<Exec>& sheets) {
  const Array<SheetSums, Exec> all(Kokkos::view_alloc(exec, "nearfield::repair::sums"),
                                   sheets.count);
  const Topology topology = welded.topology();
  const MeshView<Exec> mesh = welded.mesh;
  const SheetForest forest{welded.forest.data()};
  FaceLink* links = sheets.links.data();
  Kokkos::parallel_for(
      "nearfield::repair::number_faces", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        if (topology.weights[face] == 0) return;
        const FaceLink root = forest.root(face);
        if (root.target() != face) links[face] = root.then(links[root.target()]);
        SheetSums& sheet = all(links[face].target());
        if (root.target() == face) sheet.root = face;

        const Vec3d start = mesh.vertices(mesh.triangles(root.target()).x);
        const Box<double> box = facet_of(mesh.vertices.data(), mesh.triangles(face)).box();
        // As a power of two it seldom grows, so threads seldom queue to raise it.
        const double reach = max_component(max(box.high - start, start - box.low));
        if (reach > sheet.reach) Kokkos::atomic_fetch_max(&sheet.reach, power_of_two_from(reach));
      });
  return all;
}

/// Two solids that share an edge are each still closed. An edge with very many faces is passed
/// over, since this compares all their pairs.
template <class Exec>
void find_seams(const Exec& exec, const WeldedMesh<Exec>& welded, const FaceLink* links,
                const Array<SheetSums, Exec>& all) {
  constexpr int most_faces = 64;
  const Topology topology = welded.topology();
  Kokkos::parallel_for(
      "nearfield::repair::seams", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (!topology.edges.leads[edge] || topology.kinds[edge] != EdgeKind::non_manifold) return;
        const bool is_searched = topology.use_of(edge).faces <= most_faces;
        topology.for_each_side(edge, [&](int side) {
          const int sheet = links[side / 3].target();
          if (topology.with_area[side / 3]) all(sheet).jointed = true;
          if (!is_searched) return;
          int flow = 0;
          topology.for_each_side(edge, [&](int other) {
            const FaceLink link = links[other / 3];
            if (link.target() == sheet)
              flow += topology.direction(other) * (link.turned() ? -1 : 1);
          });
          if (flow == 0) topology.kinds[side] = EdgeKind::seam;
        });
      });
}

/// A face's area along its normal, in units of its sheet's reach.
NEARFIELD_INLINE Vec3d vector_area(const Facet& facet, double per_reach) {
  return cross((facet.b - facet.a) * per_reach, (facet.c - facet.a) * (0.5 * per_reach));
}

template <class Exec>
void sum_sheets(const Exec& exec, const WeldedMesh<Exec>& welded, const FaceLink* links,
                const Copies* copies, const Array<SheetSums, Exec>& all, float* areas) {
  const Topology topology = welded.topology();
  const MeshView<Exec> mesh = welded.mesh;
  const int faces = welded.faces;
  // Most faces are of one sheet. A thread sums a run of them first, or all would queue at its sums.
  constexpr int run = BackendTraits<Exec>::is_gpu ? 64 : 1024;
  Kokkos::parallel_for(
      "nearfield::repair::sum_sheets", range(exec, divide_up(faces, run)),
      KOKKOS_LAMBDA(int index) {
        SheetSums* sheet = nullptr;
        Vec3d apex{};
        double per_reach = 0;
        SheetSums::Units sums[SheetSums::terms] = {};
        const auto add = [&](int term, double value) {
          sums[term] += SheetSums::units(term, value);
        };
        const auto move_to = [&](SheetSums* next) {
          for (int term = 0; term < SheetSums::terms; ++term) {
            // On CUDA, Kokkos 5 would add this type in a loop of swaps, a hundred times as slowly.
            if (sums[term] != 0) add_atomically(sheet->sums[term], sums[term]);
            sums[term] = 0;
          }
          sheet = next;
          if (next == nullptr) return;
          apex = mesh.vertices(mesh.triangles(next->root).x);
          per_reach = 1 / next->reach;
        };
        for (int face = index * run; face < min(faces, (index + 1) * run); ++face) {
          areas[face] = 0;
          if (!topology.counts(face)) continue;
          if (sheet != &all(links[face].target())) move_to(&all(links[face].target()));
          const Facet facet = facet_of(mesh.vertices.data(), mesh.triangles(face));
          const int way = links[face].turned() ? -1 : 1;
          const Vec3d normal = vector_area(facet, per_reach) * static_cast<double>(way);
          const double area = length(normal);
          areas[face] = static_cast<float>(area);
          // Back-to-back copies say little of the way out: their first copy decides only a tie.
          const double say = copies != nullptr && copies[face].net == 0 ? 0x1p-12 : 1;
          add(SheetSums::face_count, 1);
          add(SheetSums::area, area);
          sums[SheetSums::area] += 1;  // so that the thinnest needle still has some
          add(SheetSums::lean, say * area * way * topology.weights[face]);
          add(SheetSums::normal_x, normal.x);
          add(SheetSums::normal_y, normal.y);
          add(SheetSums::normal_z, normal.z);
          add(SheetSums::volume, dot(facet.a - apex, normal) * per_reach);
          const auto add_side = [&](EdgeKind kind, const Vec3d& side) {
            if (kind != EdgeKind::boundary && kind != EdgeKind::non_manifold) return;
            const double size = length(side) * per_reach;
            add(SheetSums::boundary_length, kind == EdgeKind::boundary ? size : 0);
            add(SheetSums::non_manifold_length, kind == EdgeKind::boundary ? 0 : size);
          };
          add_side(topology.kinds[3 * face], facet.b - facet.a);
          add_side(topology.kinds[3 * face + 1], facet.c - facet.b);
          add_side(topology.kinds[3 * face + 2], facet.a - facet.c);
        }
        move_to(nullptr);
      });
}

/// A sheet without area is dropped. `is_crowded` is as in EdgeSurvey.
template <class Exec>
OrientedSheets<Exec> orient_sheets(const Exec& exec, WeldedMesh<Exec>& welded,
                                   const SheetNumbers<Exec>& sheets, const Copies* copies,
                                   bool is_crowded) {
  const auto all = start_sums(exec, welded, sheets);
  const FaceLink* links = sheets.links.data();
  const auto areas = welded.template take<float>("areas", welded.faces);
  if (is_crowded) find_seams(exec, welded, links, all);
  sum_sheets(exec, welded, links, copies, all, areas.data());

  const Topology topology = welded.topology();
  const MeshView<Exec> mesh = welded.mesh;
  const auto sheet_of = welded.forest;  // the forest has served
  Kokkos::parallel_for(
      "nearfield::repair::orient", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        sheet_of(face) = RayTargets::no_sheet;
        if (topology.weights[face] == 0) return;
        SheetSums& sheet = all(links[face].target());
        if (sheet.sums[SheetSums::area] == 0) {
          topology.weights[face] = 0;
          return;
        }
        topology.weights[face] = links[face].turned() != sheet.opposes_root() ? -1 : 1;
        sheet_of(face) = links[face].target();
        if (sheet.steep) return;
        const Vec3d normal =
            vector_area(facet_of(mesh.vertices.data(), mesh.triangles(face)), 1 / sheet.reach);
        const Vec3d mean = sheet.mean_normal();
        const bool is_speck =
            areas(face) * sheet.total(SheetSums::face_count) < 1e-3 * sheet.total(SheetSums::area);
        if (!is_speck &&
            topology.weights[face] * dot(normal, mean) <= 0.2 * length(normal) * length(mean)) {
          sheet.steep = true;
        }
      });

  const auto summaries = uninitialized<Sheet, Exec>("nearfield::repair::sheets", sheets.count);
  Kokkos::parallel_for(
      "nearfield::repair::summarise", range(exec, sheets.count), KOKKOS_LAMBDA(int number) {
        const SheetSums& sums = all(number);
        summaries(number) = Sheet::of(sums, copies != nullptr ? copies[sums.root] : Copies{1, 1});
      });
  return {download(exec, summaries, 0, sheets.count), sheet_of, areas};
}

}  // namespace nearfield::detail
