// A query to the OBB tree, whose samples are taken a brick at a time.
#pragma once

#include <cstdint>

#include "kernels/distance/obb_tree.hpp"
#include "kernels/distance/query.hpp"

namespace nearfield::detail {

/// A brick is 4 x 4 x 4 samples of a grid, or 64 points that are neighbours in their order.
constexpr int brick_side = 4;
constexpr int brick_size = 64;

NEARFIELD_INLINE bool within(const Vec3i& index, const Vec3i& shape) {
  return index.x < shape.x && index.y < shape.y && index.z < shape.z;
}

/// The cubes of `side` samples that cover a window, numbered as the samples of a window are.
NEARFIELD_INLINE Window cubes_of(const Window& window, int side) {
  const Vec3i& shape = window.shape;
  return {{}, {divide_up(shape.x, side), divide_up(shape.y, side), divide_up(shape.z, side)}};
}

struct Sample {
  Vec3d position;
  std::int64_t offset;  ///< of its answer; -1 for a stand-in that fills up a brick
};

struct Search : Query {
  ObbTree tree;
  const int* point_order = nullptr;  ///< of a list of points; null for the order given

  /// Whether the blocks that are neighbours in the window are neighbours in space.
  bool has_regions() const { return samples.blocks == nullptr; }

  NEARFIELD_INLINE std::int64_t bricks() const {
    return samples.on_grid() ? cubes_of(samples.window, brick_side).size()
                             : divide_up<std::int64_t>(samples.count(), brick_size);
  }

  /// Any aligned run of 8 or 32 values of `i` is compact in space.
  NEARFIELD_INLINE Sample in_brick(int brick, int i) const {
    const Window& window = samples.window;
    if (!samples.on_grid()) {
      const std::int64_t place = std::int64_t{brick} * brick_size + i;
      const auto within = static_cast<int>(min<std::int64_t>(place, window.shape.x - 1));
      const int point = point_order != nullptr ? point_order[within] : within;
      return {samples.points[point], place < window.shape.x ? point : -1};
    }
    const Vec3i local =
        cubes_of(window, brick_side).local(brick) * brick_side + octant(i / 8) * 2 + octant(i);
    const Vec3i inside = min(local, window.shape - Vec3i{1, 1, 1});
    return {samples.grid.position(samples.index(inside)),
            local == inside ? window.offset(local) : -1};
  }
};

}  // namespace nearfield::detail
