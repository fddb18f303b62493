// Giving the nodes of an OBB tree their normal cones, where a grid will repay that.
#pragma once

#include <cstdint>

#include "kernels/distance/fit_cone.hpp"
#include "portability/arena.hpp"
#include "variants/distance/primitives.hpp"
#include "variants/tree/equal_vertices.hpp"

namespace nearfield::detail {

/// Whether many triangles are no larger than `most_size`, fit for a cone, and face as their
/// neighbours in the tree do. On a noisy scan, the cones would be too wide to cull anything.
template <class Exec>
bool is_fine_and_smooth(const Exec& exec, const ObbTree& tree, int triangles, float most_size) {
  constexpr int pairs = 1024;
  int alike = 0;
  Kokkos::parallel_reduce(
      "nearfield::cones::smoothness", range(exec, pairs),
      KOKKOS_LAMBDA(int i, int& sum) {
        const BoundedTriangle* own = tree.triangles + draw_below(triangles - 1, i);
        const Triangle& a = own[0].triangle;
        const bool fits = size_of(a) < min(most_size, NormalCone::most_steps / 3 * a.height) &&
                          size_of(a) * a.height > NormalCone::least_area;
        sum += fits && abs(dot(a.w, own[1].triangle.w)) > 0.995F ? 1 : 0;
      },
      alike);
  return 3 * alike > pairs;
}

template <class Exec>
Array<NormalCone, Exec> build_cones(const Exec& exec, const Primitives<Exec>& primitives,
                                    const ObbTree& tree, int nodes) {
  const int vertices = primitives.vertex_count();
  const int triangles = primitives.count();
  // A closed mesh has half as many vertices as triangles, unless it is stored as a soup.
  const bool is_soup = vertices > triangles;
  const std::int64_t slots = is_soup ? PositionTable::slots_for(vertices) : vertices;
  Arena<Exec> work("nearfield::cones::work", 4 * (slots + vertices + 3 * std::int64_t{triangles}) +
                                                 vertices * sizeof(VertexStar));
  const auto firsts = work.template take<int>("nearfield::cones::firsts", slots);
  const auto names = work.template take<int>("nearfield::cones::names", is_soup ? vertices : 0);
  const auto next = work.template take<int>("nearfield::cones::next", 3 * std::int64_t{triangles});
  const auto stars = work.template take<VertexStar>("nearfield::cones::stars", vertices);
  const auto cones = uninitialized<NormalCone, Exec>("nearfield::cones", nodes);

  static_assert(PositionTable::vacant == CornerChains::end);
  const auto clear_one = KOKKOS_LAMBDA(std::int64_t i) { firsts(i) = CornerChains::end; };
  const auto clear = [&](std::int64_t count) {
    Kokkos::parallel_for("nearfield::cones::clear", range(exec, count), clear_one);
  };
  if (is_soup) {
    clear(slots);
    name_equal_vertices("nearfield::cones", exec, primitives.facets().vertices, vertices,
                        {firsts.data(), vertices, vertices}, names.data());
  }
  const CornerChains chains{primitives.facets(), is_soup ? names.data() : nullptr, firsts.data(),
                            next.data()};
  clear(vertices);
  Kokkos::parallel_for(
      "nearfield::cones::chain", range(exec, triangles), KOKKOS_LAMBDA(int t) {
        for (int k = 0; k < 3; ++k) {
          chains.next[3 * t + k] =
              Kokkos::atomic_exchange(chains.firsts + chains.vertex_at(t, k), 3 * t + k);
        }
      });
  const Frame frame = primitives.frame();
  Kokkos::parallel_for(
      "nearfield::cones::stars", range(exec, vertices), KOKKOS_LAMBDA(int vertex) {
        if (chains.firsts[vertex] != CornerChains::end)
          stars(vertex) = chains.star_of(vertex, frame);
      });
  // Nodes lie level by level, and those of a level are alike in cost.
  const auto all = uneven_range(exec, nodes, 1024);
  Kokkos::parallel_for(
      "nearfield::cones::leaves", all, KOKKOS_LAMBDA(int i) {
        const Node node = tree.nodes[i];
        if (node.ref.is_leaf()) cones(i) = fit_leaf_cone(tree, node, chains, stars.data());
      });
  Kokkos::parallel_for(
      "nearfield::cones::parents", all, KOKKOS_LAMBDA(int i) {
        const Node& node = tree.nodes[i];
        if (!node.ref.is_leaf()) cones(i) = fit_parent_cone(tree, node, cones.data());
      });
  exec.fence();  // `work` ends here
  return cones;
}

}  // namespace nearfield::detail
