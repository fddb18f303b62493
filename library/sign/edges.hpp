// Finding a welded mesh's edges, and what they say of it.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/sign/fold.hpp"
#include "library/sign/grouping.hpp"
#include "library/sign/holes.hpp"
#include "library/sign/work_list.hpp"

namespace nearfield::detail {

struct EdgeSurvey {
  bool open;       ///< More faces run along some edge one way than the other.
  bool crowded;    ///< Some edge has over two faces, or two copies of one.
  bool one_sided;  ///< Some sheet is, like a Moebius strip.
  std::int64_t boundary_sides;
};

/// The fold_cosine() of the faces that join at an edge.
NEARFIELD_INLINE double fold_at(const Topology& topology, const Vec3d* vertices,
                                const EdgeUse& use) {
  return fold_cosine(vertices, topology.from(use.first), topology.to(use.first),
                     topology.opposite(use.first), topology.opposite(use.second));
}
constexpr double flat_cosine = 0.9999;

/// Joins an edge's two faces into one sheet. If that has only one side, one of them is `twisted`,
/// and it returns false.
KOKKOS_INLINE_FUNCTION bool join_faces(const Topology& topology, const SheetForest& forest,
                                       const EdgeUse& use, bool* twisted) {
  if (forest.unite(use.first / 3, use.second / 3, topology.is_turned_across(use))) return true;
  twisted[use.first / 3] = true;
  return false;
}

template <class Exec>
void group_sides(const Exec& exec, const WeldedMesh<Exec>& welded, Buckets buckets) {
  const MeshFlags flags = welded.flags();
  Kokkos::deep_copy(exec, welded.raised, false);
  const Topology topology = welded.topology();
  const SheetForest forest{welded.forest.data()};
  const Vec3d* vertices = welded.mesh.vertices.data();
  bool* twisted = welded.twisted.data();
  Kokkos::parallel_for(
      "nearfield::repair::plant", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        forest.plant(face);
        twisted[face] = false;
        for (int i = 0; i < 3; ++i) topology.kinds[3 * face + i] = EdgeKind::regular;
      });
  group<3>(
      "nearfield::repair::edges", exec, welded, topology.edges, buckets, SideKey{topology},
      KOKKOS_LAMBDA(int edge) {
        // A cracked soup has little else than lone sides.
        if (topology.edges.next[edge] == Groups::end) {
          flags.raise(MeshFlags::open);
          flags.raise(MeshFlags::boundary);
          topology.kinds[edge] = EdgeKind::boundary;
          return;
        }
        const EdgeUse use = topology.use_of(edge);
        // Faces that lie on each other and face the same way are the rims of two parts, such as a
        // tower and its podium. Neither is flipped.
        const bool stacked = use.flow != 0 && use.joins() &&
                             topology.flow(use.first) == topology.flow(use.second) &&
                             fold_at(topology, vertices, use) > flat_cosine;
        if (use.joins() && !stacked && !join_faces(topology, forest, use, twisted)) {
          flags.raise(MeshFlags::one_sided);
        }
        const bool doubled =
            use.faces == 2 && topology.opposite(use.first) == topology.opposite(use.second);
        if (use.faces > 2 || doubled) flags.raise(MeshFlags::crowded);
        const EdgeKind kind = stacked ? EdgeKind::boundary : Topology::kind_of(use);
        if (kind == EdgeKind::regular) return;
        if (use.flow != 0) flags.raise(MeshFlags::open);
        if (kind == EdgeKind::boundary) flags.raise(MeshFlags::boundary);
        topology.for_each_side(edge, [&](int side) { topology.kinds[side] = kind; });
      });
}

/// Of the faces that count. It also gives each side its kind, and joins the faces into sheets.
template <class Exec>
EdgeSurvey find_edges(const Exec& exec, const WeldedMesh<Exec>& welded) {
  group_sides(exec, welded, Buckets::by_vertex);
  auto raised = welded.read_flags(exec);
  if (raised[MeshFlags::overflow]) {
    group_sides(exec, welded, Buckets::hubs_by_hash);
    raised = welded.read_flags(exec);
  }
  const Topology topology = welded.topology();
  const std::int64_t boundary_sides = total_of(
      "nearfield::repair::boundary_sides", exec, raised[MeshFlags::boundary] ? welded.faces : 0,
      KOKKOS_LAMBDA(int face) {
        int sides = 0;
        for (int i = 0; i < 3; ++i)
          sides += topology.kinds[3 * face + i] == EdgeKind::boundary ? 1 : 0;
        return sides;
      });
  return {raised[MeshFlags::open], raised[MeshFlags::crowded], raised[MeshFlags::one_sided],
          boundary_sides};
}

/// An edge comes once for each face that runs along it unopposed. Since the survey, whole sheets
/// may have been turned or dropped: that opens no regular edge.
template <class Exec>
std::vector<BoundaryEdge> find_boundary(const Exec& exec, const WeldedMesh<Exec>& welded,
                                        const int* sheet_of) {
  const Topology topology = welded.topology();
  const std::int64_t count = total_of(
      "nearfield::repair::count_boundary", exec, welded.faces, KOKKOS_LAMBDA(int face) {
        return topology.unopposed(3 * face) + topology.unopposed(3 * face + 1) +
               topology.unopposed(3 * face + 2);
      });
  if (count == 0) return {};

  WorkList<BoundaryEdge, Exec> list;
  list.reserve(exec, "nearfield::repair::boundary", count);
  Kokkos::parallel_for(
      "nearfield::repair::boundary", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        for (int edge = 3 * face; edge < 3 * face + 3; ++edge) {
          const int times = topology.unopposed(edge);
          if (times == 0) continue;
          int first = Kokkos::reduction_identity<int>::min();
          topology.for_each_side(edge, [&](int side) { first = min(first, side); });
          const int from = topology.from(first);
          const int to = topology.to(first);
          const bool along = topology.use_of(edge).flow * topology.direction(first) > 0;
          for (int i = 0; i < times; ++i)
            list.add({sheet_of[first / 3], first, along ? to : from, along ? from : to});
        }
      });
  return download(exec, list.items, 0, count);
}

}  // namespace nearfield::detail
