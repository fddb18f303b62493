// Building the OBB tree: sort the triangles, split their run into nodes, and fit a box to each.
#pragma once

#include <cstdint>
#include <vector>

#include "variants/distance/fit_nodes.hpp"
#include "variants/distance/primitives.hpp"
#include "variants/distance/split_levels.hpp"

namespace nearfield::detail {

/// Whether some run of 64 triangles lies within a few dozen floats, and is not just copies.
template <class Exec>
bool is_too_fine_for_floats(const Exec& exec, const Primitives<Exec>& primitives,
                            const ObbTree& tree) {
  constexpr int run = 64;
  const Facets facets = primitives.facets();
  int count = 0;
  Kokkos::parallel_reduce(
      "nearfield::obb_tree::too_fine", range(exec, primitives.count() / run),
      KOKKOS_LAMBDA(int i, int& sum) {
        const int first = i * run;
        const int last = first + run - 1;
        const Vec3f place = tree.triangles[first].ball.centre;
        const float apart = max_norm(tree.triangles[last].ball.centre - place);
        if (apart >= margin * max_norm(place) + 16 * least_length) return;
        const Vec3d centre = facets[tree.triangle_ids[first]].box().centre();
        sum += facets[tree.triangle_ids[last]].box().centre() == centre ? 0 : 1;
      },
      count);
  return count != 0;
}

template <class Exec>
Array<Box<double>, Exec> fit_fine_boxes(const Exec& exec, const Primitives<Exec>& primitives,
                                        const ObbTree& tree, const std::vector<TreeLevel>& levels) {
  const auto boxes =
      uninitialized<Box<double>, Exec>("nearfield::obb_tree::fine", levels.back().end());
  const Facets facets = primitives.facets();
  const Frame frame = primitives.frame();
  for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
    const int begin = level->begin;
    Kokkos::parallel_for(
        "nearfield::obb_tree::fit_fine", range(exec, level->count), KOKKOS_LAMBDA(int i) {
          const NodeRef ref = tree.nodes[begin + i].ref;
          Box<double> box;
          for (int t = ref.first; t < ref.first + ref.triangles; ++t) {
            const Box<double> own = facets[tree.triangle_ids[t]].box();
            box.include(Box<double>{frame.unrounded(own.low), frame.unrounded(own.high)});
          }
          for (int k = 0; k < arity && !ref.is_leaf(); ++k) box.include(boxes(ref.first + k));
          boxes(begin + i) = box;
        });
  }
  return boxes;
}

template <class Exec>
struct ObbTreeArrays {
  Array<Node, Exec> nodes;
  Array<int, Exec> parents;
  Array<BoundedTriangle, Exec> triangles;
  Array<int, Exec> leaves;
  Array<int, Exec> triangle_ids;
  Arena<Exec> memory;
  Array<Box<double>, Exec> fine_boxes = {};
  Array<NormalCone, Exec> cones = {};
  float largest_triangle = 0;

  static ObbTreeArrays build(const Exec& exec, const Primitives<Exec>& primitives) {
    std::vector<TreeLevel> levels;
    ObbTreeArrays tree = build_in_float(exec, primitives, levels);
    if (is_too_fine_for_floats(exec, primitives, tree.view())) {
      // They need less memory than the build has just freed.
      tree.fine_boxes = fit_fine_boxes(exec, primitives, tree.view(), levels);
    }
    return tree;
  }

  static ObbTreeArrays build_in_float(const Exec& exec, const Primitives<Exec>& primitives,
                                      std::vector<TreeLevel>& levels) {
    const int count = primitives.count();
    // With one triangle in each leaf, there are a third as many inner nodes as leaves.
    const std::int64_t most_nodes = count + count / 3;
    // A small tree lies beside its work arrays: a second allocation would be a sixth of its build.
    const bool is_small = count <= 1 << 15;
    Arena<Exec> work("nearfield::obb_tree::work",
                     count * (morton_order_bytes + sizeof(PaddedCorners)) +
                         most_nodes * sizeof(KeyRange) +
                         (is_small ? bytes_for(count, most_nodes) : 0));
    const KeyedValues<Exec> order = primitives.sorted(exec, work);
    const auto runs = work.template take<KeyRange>("nearfield::obb_tree::runs", most_nodes);
    levels = split_levels(exec, order.keys, runs, work);

    // Scattered loads overlap best in a loop that does nothing else.
    const auto corners = work.template take<PaddedCorners>("nearfield::obb_tree::corners", count);
    Kokkos::parallel_for(
        "nearfield::obb_tree::gather", range(exec, count), KOKKOS_LAMBDA(int t) {
          store_in_packs({primitives.corners(order.values(t))}, &corners(t));
        });
    const int nodes = levels.back().end();
    ObbTreeArrays tree =
        allocate(count, nodes,
                 is_small ? work : Arena<Exec>("nearfield::obb_tree", bytes_for(count, nodes)));
    fit_nodes(exec, {runs.data(), corners.data(), tree.nodes.data()}, levels);

    int* const parents = tree.parents.data();
    int* const leaves = tree.leaves.data();
    Kokkos::parallel_for(
        "nearfield::obb_tree::links", range(exec, nodes), KOKKOS_LAMBDA(int node) {
          const KeyRange run = runs(node);
          parents[node] = run.parent;
          if (run.children != 0) return;
          for (int t = run.first; t < run.first + run.count; ++t) leaves[t] = node;
        });
    BoundedTriangle* const triangles = tree.triangles.data();
    int* const ids = tree.triangle_ids.data();
    // The host waits for this, so `work` may end.
    Kokkos::parallel_reduce(
        "nearfield::obb_tree::triangles", range(exec, count),
        KOKKOS_LAMBDA(int t, float& most) {
          const PaddedCorners own = corners(t);
          const Triangle triangle = make_triangle(own);
          store_in_packs({triangle, l1_ball_around(own)}, triangles + t);
          ids[t] = order.values(t);
          most = max(most, size_of(triangle));
        },
        Kokkos::Max<float>(tree.largest_triangle));
    return tree;
  }

  static std::int64_t bytes_for(std::int64_t triangles, std::int64_t nodes) {
    return nodes * (sizeof(Node) + sizeof(int)) +
           triangles * (sizeof(BoundedTriangle) + 2 * sizeof(int));
  }

  static ObbTreeArrays allocate(int triangles, int nodes, Arena<Exec> arena) {
    return {arena.template take<Node>("nearfield::obb_tree::nodes", nodes),
            arena.template take<int>("nearfield::obb_tree::parents", nodes),
            arena.template take<BoundedTriangle>("nearfield::obb_tree::triangles", triangles),
            arena.template take<int>("nearfield::obb_tree::leaves", triangles),
            arena.template take<int>("nearfield::obb_tree::triangle_ids", triangles),
            arena};
  }

  ObbTree view() const {
    return {nodes.data(),        parents.data(),    triangles.data(), leaves.data(),
            triangle_ids.data(), fine_boxes.data(), cones.data()};
  }
};

}  // namespace nearfield::detail
