// Morton keys: sorting by them puts points that are close in space close in memory.
#pragma once

#include <cstdint>

#include "kernels/geometry/box.hpp"

namespace nearfield::detail {

constexpr int morton_bits_per_axis = 21;

/// Puts two zeros between each of the low 21 bits.
NEARFIELD_INLINE std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 32) & 0x001f00000000ffff;
  bits = (bits | bits << 16) & 0x001f0000ff0000ff;
  bits = (bits | bits << 8) & 0x100f00f00f00f00f;
  bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
  return (bits | bits << 2) & 0x1249249249249249;
}

/// Numbers the cells of a cube around a box. Cubic cells keep the nodes of a tree compact.
class MortonCurve {
 public:
  explicit MortonCurve(const Box<double>& box) : low_(box.low) {
    const double side = max_component(box.sides());
    cells_per_unit_ = side > 1e-300 ? cells / side : 0;
  }

  NEARFIELD_INLINE std::uint64_t key(const Vec3d& point) const {
    return spread_bits(cell(point.x - low_.x)) | spread_bits(cell(point.y - low_.y)) << 1 |
           spread_bits(cell(point.z - low_.z)) << 2;
  }

  /// Whether the leading bits of the keys may be expected to tell most points apart.
  static bool is_evenly_used() { return true; }

 private:
  static constexpr int cells = 1 << morton_bits_per_axis;

  NEARFIELD_INLINE int cell(double offset) const {
    return static_cast<int>(min(max(offset * cells_per_unit_, 0.0), cells - 1.0));
  }

  Vec3d low_;
  double cells_per_unit_;
};

/// A curve through a `core`, and then one through all that is around it. Outliers so take no cells
/// from the core.
class NestedCurves {
 public:
  NestedCurves(const Box<double>& core, const Box<double>& all)
      : is_nested_(!(core.low == all.low && core.high == all.high)),
        core_(core),
        inner_(core),
        outer_(all) {}

  NEARFIELD_INLINE std::uint64_t key(const Vec3d& point) const {
    const bool in_core = min(max(point, core_.low), core_.high) == point;
    return in_core ? inner_.key(point) : outer_.key(point) | std::uint64_t{1} << 63;
  }

  bool is_evenly_used() const { return !is_nested_; }

 private:
  bool is_nested_;
  Box<double> core_;
  MortonCurve inner_, outer_;
};

/// The first place whose key agrees with that at `place`, but for its lowest `ignored` bits.
NEARFIELD_INLINE int first_equal(const std::uint64_t* keys, int place, int ignored) {
  int before = -1;
  int first = place;
  while (first - before > 1) {
    const int middle = before + (first - before) / 2;
    const bool equal = (keys[middle] ^ keys[place]) >> ignored == 0;
    before = equal ? before : middle;
    first = equal ? middle : first;
  }
  return first;
}

/// How many leading bits the sorted keys at two places share. Equal keys go on with the bits of
/// their places, so that any number of copies still makes a shallow tree.
NEARFIELD_INLINE int shared_bits(const std::uint64_t* keys, int a, int b) {
  const std::uint64_t difference = keys[a] ^ keys[b];
  return difference != 0 ? leading_zeros(difference) : 64 + leading_zeros(a ^ b);
}

/// Where the highest bit that varies among the keys `first` to `last` turns to 1. first < last.
NEARFIELD_INLINE int morton_split(const std::uint64_t* keys, int first, int last) {
  const int shared = shared_bits(keys, first, last);
  int zero = first;
  int one = last;
  while (one - zero > 1) {
    const int middle = zero + (one - zero) / 2;
    const bool is_zero = shared_bits(keys, first, middle) > shared;
    zero = is_zero ? middle : zero;
    one = is_zero ? one : middle;
  }
  return one;
}

}  // namespace nearfield::detail
