// Rung 4, the textbook tree: Karras's hierarchy with axis-aligned boxes, and a sample to a thread
// in the order of the rows. This is the baseline that the rungs above it are measured against.
#pragma once

#include <cstdint>

#include "kernels/distance/box_walk.hpp"
#include "variants/distance/make_solver.hpp"
#include "variants/tree/hierarchy.hpp"

namespace nearfield::detail {

template <class Exec>
struct Lbvh {
  Array<Children, Exec> children;
  Array<Box<float>, Exec> boxes;
  Array<Triangle, Exec> triangles;
  Array<int, Exec> triangle_ids;
  float largest_triangle;

  static Lbvh build(const Exec& exec, const Primitives<Exec>& primitives) {
    Arena<Exec> no_room;  // the order outlasts the build
    const KeyedValues<Exec> order = primitives.sorted(exec, no_room);
    const Hierarchy<Exec> hierarchy = build_hierarchy(exec, order.keys);
    const auto boxes = fold_upward<Box<float>>(
        "nearfield::lbvh::boxes", exec, hierarchy,
        KOKKOS_LAMBDA(int leaf) { return box_around(primitives.corners(order.values(leaf))); },
        KOKKOS_LAMBDA(Box<float> left, const Box<float>& right) {
          left.include(right);
          return left;
        });
    const auto list = TriangleList<Exec>::build(exec, primitives, order.values);
    return {hierarchy.children, boxes, list.triangles, order.values, list.largest_triangle};
  }

  AabbTree view() const {
    return {static_cast<int>(triangle_ids.size()), children.data(), boxes.data(), triangles.data(),
            triangle_ids.data()};
  }
};

template <class Exec>
struct LbvhFlat {
  using Structure = Lbvh<Exec>;
  static double cost(int triangles) { return std::min(triangles, 5000); }

  static void answer(const Exec& exec, const Structure& lbvh, const Query& query) {
    // Two kernels, so that the baseline does not pay even for idle counters.
    (query.results.counter.is_on() ? walk<true> : walk<false>)(exec, lbvh.view(), query);
  }

  template <bool Counted>
  static void walk(const Exec& exec, const AabbTree& tree, const Query& query) {
    Kokkos::parallel_for(
        "nearfield::distance::lbvh_flat", uneven_range(exec, query.samples.count()),
        KOKKOS_LAMBDA(std::int64_t sample) {
          Nearest<float> nearest(query.squared_reach());
          const TestsMade made = search(tree, query.point(sample), query.to_vertices, nearest);
          query.store(sample, nearest.squared, nearest.id[0]);
          if (Counted) {
            query.results.counter.add(Test::box, made.nodes);
            query.results.counter.add(Test::triangle, made.triangles);
          }
        });
  }
};

}  // namespace nearfield::detail
