// An order of places by their rows: along the Hilbert curve through y and z, first on one side of
// the centre in x and then on the other. Unlike the Morton curve it makes no jumps, so any few that
// follow each other are close together.
#pragma once

#include <cstdint>

#include "kernels/geometry/vec3.hpp"

namespace nearfield::detail {

struct RowCurve {
  static constexpr int bits = 32;  ///< the highest of a key, which are all that need sorting

  Vec3d centre;
  /// Cells are even within this of the centre. They grow beyond it, so that the curve covers the
  /// whole plane, and outliers take no cells from the rest.
  double core;

  static bool is_evenly_used() { return false; }

  NEARFIELD_INLINE std::uint64_t key(const Vec3d& point) const {
    std::uint32_t y = cell(point.y - centre.y);
    std::uint32_t z = cell(point.z - centre.z);
    std::uint64_t key = 0;
    for (int level = 1; level <= bits / 2; ++level, y <<= 1, z <<= 1) {
      const std::uint32_t right = y >> 31;
      const std::uint32_t up = z >> 31;
      key = key << 2 | ((3 * right) ^ up);
      // In the two lower quadrants the curve is mirrored, across one diagonal or the other.
      const std::uint32_t mirror = (y ^ z ^ (0U - right)) & (up - 1);
      y ^= mirror;
      z ^= mirror;
    }
    return key << (63 - bits) | std::uint64_t{point.x < centre.x} << 63;
  }

 private:
  NEARFIELD_INLINE std::uint32_t cell(double offset) const {
    const double share = offset / (core + max(abs(offset), core) + 1e-300);
    return static_cast<std::uint32_t>((share + 1) * (0x1p31 - 1));
  }
};

}  // namespace nearfield::detail
