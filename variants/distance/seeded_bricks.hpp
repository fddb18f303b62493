// The coarse pass that the tree variants begin with: group the samples into bricks, and find a leaf
// near each.
#pragma once

#include <cstdint>

#include "kernels/distance/walk.hpp"
#include "variants/tree/bounding_box.hpp"
#include "variants/tree/morton_order.hpp"

namespace nearfield::detail {

/// The numbers below `count`, in an order in which their point_of() are neighbours in space.
template <class Exec, class PointOf>
KeyedValues<Exec> sort_points(const Exec& exec, int count, const PointOf& point_of,
                              Arena<Exec>& arena) {
  const auto box = bounding_box<double>("nearfield::distance::box", exec, count, point_of);
  // A thousand cells a side tell neighbours from strangers well enough, unless points crowd.
  return order_along(exec, count, MortonCurve(box), point_of, 32, arena, 256);
}

template <class Exec, class PointOf>
Array<int, Exec> sort_points(const Exec& exec, int count, const PointOf& point_of) {
  Arena<Exec> no_room;
  return sort_points(exec, count, point_of, no_room).values;
}

template <class Exec>
struct SeededBricks {
  Search search;
  Array<int, Exec> seeds;
  Array<int, Exec> order;  ///< owns what search.point_order points to

  static SeededBricks find(const Exec& exec, Search search) {
    const Array<int, Exec> order = order_of(exec, search.samples);
    search.point_order = order.data();
    const std::int64_t bricks = search.bricks();
    const auto seeds = uninitialized<int, Exec>("nearfield::distance::seeds", bricks);
    Kokkos::parallel_for(
        "nearfield::distance::seeds", uneven_range(exec, bricks),
        KOKKOS_LAMBDA(int brick) { seeds(brick) = find_seed(search, brick); });
    return {search, seeds, order};
  }

  static Array<int, Exec> order_of(const Exec& exec, const Samples& samples) {
    if (samples.on_grid()) return {};
    const Vec3d* points = samples.points;
    return sort_points(
        exec, static_cast<int>(samples.count()),
        KOKKOS_LAMBDA(std::int64_t i) { return points[i]; });
  }
};

}  // namespace nearfield::detail
