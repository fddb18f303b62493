// Finding edges that only seem to have two faces. Where solids with T-junctions touch, a face of
// one may happen to share an edge with a face of the other, while their true neighbours end along
// it at other vertices. A sheet that went on there would turn one solid's faces to suit the
// other's.
#pragma once

#include <cstdint>

#include "kernels/geometry/facet.hpp"
#include "library/sign/edges.hpp"

namespace nearfield::detail {

/// For each vertex, a list of its edges in no particular order.
struct VertexEdges {
  /// A vertex with more is not searched, since each of them would do so.
  static constexpr int most_edges = 64;
  /// Many walks may follow one straight line, so none goes further.
  static constexpr int most_steps = 64;

  Topology topology;
  const Vec3d* vertices;
  int* first;
  int* links;  ///< two for each edge

  NEARFIELD_INLINE int& next(int edge, int vertex) const {
    return links[2 * std::int64_t{edge} + (topology.from(edge) == vertex ? 0 : 1)];
  }
  NEARFIELD_INLINE int far_end(int edge, int vertex) const {
    return topology.from(edge) == vertex ? topology.to(edge) : topology.from(edge);
  }

  /// Marks the other edges that run along `own` from its end `start`, until they turn away or meet
  /// a boundary. Two that are about as long as each other are only the sides of a needle.
  NEARFIELD_INLINE void mark_along(int own, int start, bool* is_marked) const {
    const Vec3d along = vertices[far_end(own, start)] - vertices[start];
    int vertex = start;
    for (int steps = 0; steps < most_steps; ++steps) {
      int onward = Groups::end;
      int count = 0;
      for (int edge = first[vertex]; edge != Groups::end; edge = next(edge, vertex)) {
        const bool is_boundary = topology.kinds[edge] == EdgeKind::boundary;
        if (++count > most_edges || (is_boundary && vertex != start)) return;
        const Vec3d step = vertices[far_end(edge, vertex)] - vertices[vertex];
        if (is_boundary || (vertex == start && length(step - along) < 0.01 * length(along)))
          continue;
        if (length(steady_cross(step, along)) < 1e-4 * steady_dot(step, along)) {
          onward = max(onward, edge);
        }
      }
      if (onward == Groups::end) return;
      is_marked[onward] = true;
      vertex = far_end(onward, vertex);
    }
  }
};

/// Takes an edge with two faces for non-manifold if an open edge runs along it. Returns how many
/// those are. The forest is then out of date.
template <class Exec>
std::int64_t cut_at_t_junctions(const Exec& exec, const WeldedMesh<Exec>& welded) {
  const Topology topology = welded.topology();
  const auto sides = range(exec, welded.sides());
  const auto links =
      uninitialized<int, Exec>("nearfield::repair::vertex_edges", 2 * std::int64_t{welded.sides()});
  const VertexEdges edges{topology, welded.mesh.vertices.data(),
                          welded.vacant_slots(exec, welded.vertices), links.data()};
  const auto is_marked = uninitialized<bool, Exec>("nearfield::repair::junctions", welded.sides());
  Kokkos::parallel_for(
      "nearfield::repair::vertex_edges", sides, KOKKOS_LAMBDA(int edge) {
        is_marked(edge) = false;
        if (!topology.edges.leads[edge]) return;
        for (int end = 0; end < 2; ++end) {
          const int vertex = end == 0 ? topology.from(edge) : topology.to(edge);
          edges.next(edge, vertex) = Kokkos::atomic_exchange(edges.first + vertex, edge);
        }
      });
  Kokkos::parallel_for(
      "nearfield::repair::find_junctions", sides, KOKKOS_LAMBDA(int edge) {
        if (topology.unopposed(edge) == 0) return;
        edges.mark_along(edge, topology.from(edge), is_marked.data());
        edges.mark_along(edge, topology.to(edge), is_marked.data());
      });
  return total_of(
      "nearfield::repair::cut_junctions", exec, welded.sides(), KOKKOS_LAMBDA(int edge) {
        if (!is_marked(edge) || topology.kinds[edge] >= EdgeKind::boundary) return 0;
        // A flat surface goes on beneath whatever stands on it.
        const EdgeUse use = topology.use_of(edge);
        if (use.flow == 0 && fold_at(topology, edges.vertices, use) < -flat_cosine) return 0;
        topology.for_each_side(edge,
                               [&](int side) { topology.kinds[side] = EdgeKind::non_manifold; });
        return 1;
      });
}

/// Grows the forest anew, across the edges that have not been cut. True if some sheet is one-sided.
template <class Exec>
bool regrow_sheets(const Exec& exec, const WeldedMesh<Exec>& welded) {
  const Topology topology = welded.topology();
  const SheetForest forest{welded.forest.data()};
  bool* twisted = welded.twisted.data();
  Kokkos::parallel_for(
      "nearfield::repair::replant_all", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        forest.plant(face);
        twisted[face] = false;
      });
  const std::int64_t twists = total_of(
      "nearfield::repair::regrow", exec, welded.sides(), KOKKOS_LAMBDA(int edge) {
        if (!topology.edges.leads[edge] || topology.kinds[edge] >= EdgeKind::boundary) return 0;
        return join_faces(topology, forest, topology.use_of(edge), twisted) ? 0 : 1;
      });
  return twists != 0;
}

}  // namespace nearfield::detail
