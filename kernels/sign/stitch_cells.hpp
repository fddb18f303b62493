// The cells in which the two sides of a crack find each other. Sizes are powers of two here, and go
// by their exponents. A vertex's size is that of the shortest side at it.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/tree/position_table.hpp"

namespace nearfield::detail {

/// As ilogb(), which is a call into the library.
NEARFIELD_INLINE int exponent_of(double length) {
  return static_cast<int>(bit_cast<std::uint64_t>(length) >> 52 & 0x7ff) - 1023;
}

/// Cubes whose side is 2^size.
struct StitchGrid {
  int size;
  double cells_per_unit;

  explicit StitchGrid(int exponent) : size(exponent), cells_per_unit(std::ldexp(1.0, -exponent)) {}

  /// Shifted, so that no round coordinate lies on a wall.
  NEARFIELD_INLINE Vec3d place(const Vec3d& point) const {
    return point * cells_per_unit + Vec3d{0.1, 0.1, 0.1};
  }
  NEARFIELD_INLINE Vec3d cell(const Vec3d& point) const {
    // The sum rounds to a whole number. Without SSE4, floor() would be a call into the library.
    constexpr Vec3d large{0x3p51, 0x3p51, 0x3p51};
    return (place(point) + large) - large;
  }
  /// A vertex with a side under four cells long waits for a finer grid.
  NEARFIELD_INLINE int least_size() const { return size + 2; }
};

/// A table of the first vertex in each cell.
struct StitchCells {
  const Vec3d* vertices;
  int* sizes;
  StitchGrid grid;
  PositionTable table;

  NEARFIELD_INLINE bool waits(int vertex) const { return sizes[vertex] < grid.least_size(); }
  NEARFIELD_INLINE Vec3d cell_of(int vertex) const { return grid.cell(vertices[vertex]); }
  NEARFIELD_INLINE double gap(int vertex, int other) const {
    return max_norm(vertices[vertex] - vertices[other]);
  }

  KOKKOS_INLINE_FUNCTION std::uint32_t enter(int vertex) const {
    return table.enter(vertex, [&](int item) { return cell_of(item); });
  }

  /// The first vertex of a cell nearby that does not wait, if one is within half a cell and a
  /// quarter of this vertex's size, or else `vertex`. A wall may cut a cluster, so it looks across
  /// those within `reach` cells. Unless it waits, it looks only at later cells, by z, y and x, so
  /// joins never form a ring.
  NEARFIELD_INLINE int first_nearby(int vertex, double reach) const {
    const Vec3d own = cell_of(vertex);
    const Vec3d offset = grid.place(vertices[vertex]) - own;
    // Sets of axes, as bits.
    int near_wall = 0;
    int upward = 0;
    NEARFIELD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      near_wall |= int{0.5 - abs(offset[axis]) <= reach} << axis;
      upward |= int{offset[axis] > 0} << axis;
    }
    Vec3d nearby[8];
    int count = 0;
    int crossed = 0;
    do {
      const int up = crossed & upward;
      const int down = crossed & ~upward;
      nearby[count] = own + vec_cast<double>(octant(up) - octant(down));
      count += up > down || waits(vertex) ? 1 : 0;
      crossed = (crossed - near_wall) & near_wall;  // its next subset
    } while (crossed != 0);

    for (int i = 0; i < count; ++i) table.expect(nearby[i]);
    for (int i = 0; i < count; ++i) {
      const int first = table.first_at(nearby[i], [&](int item) { return cell_of(item); });
      if (first == PositionTable::vacant || waits(first)) continue;
      if (exponent_of(gap(vertex, first)) < min(sizes[vertex] - 2, grid.size - 1)) return first;
    }
    return vertex;
  }
};

}  // namespace nearfield::detail
