// The measures of a sheet. They are summed as integers, since those sums do not depend on the order
// of their terms.
#pragma once

#include <cstdint>

#include "kernels/geometry/facet.hpp"

namespace nearfield::detail {

/// The least power of two that is not below `value`, which is positive.
NEARFIELD_INLINE double power_of_two_from(double value) {
  constexpr std::uint64_t fraction = (std::uint64_t{1} << 52) - 1;
  return bit_cast<double>((bit_cast<std::uint64_t>(value) + fraction) & ~fraction);
}

struct SheetSums {
  /// The one 64-bit type that GPUs add atomically in a single instruction.
  using Units = unsigned long long;
  enum Term {
    face_count,
    area,
    lean,  ///< the area that faces as the root does, less that which faces the other way
    normal_x,
    normal_y,
    normal_z,
    volume,  ///< three times that of the cones from the root to the faces
    boundary_length,
    non_manifold_length,
    terms
  };

  /// Lengths are measured in this: how far the sheet reaches from its root, along any axis.
  double reach;
  Units sums[terms];
  int root;      ///< its first face
  bool jointed;  ///< It has non-manifold edges.
  bool steep;    ///< some face is nearly at right angles to the mean normal, or beyond

  /// Even 2^30 sides as long as the sheet do not overflow.
  NEARFIELD_INLINE static double resolution(int term) {
    return term == face_count ? 1 : term >= boundary_length ? 0x1p28 : 0x1p36;
  }
  NEARFIELD_INLINE static Units units(int term, double value) {
    return static_cast<Units>(static_cast<long long>(value * resolution(term)));
  }
  NEARFIELD_INLINE double total(int term) const {
    return static_cast<double>(static_cast<long long>(sums[term])) / resolution(term);
  }

  /// Whether most of the area faces against the root. Rounding must not break a tie.
  NEARFIELD_INLINE bool opposes_root() const { return total(lean) < -1e-6 * total(area); }

  /// Of the sheet as most of it faces. Its length is 1 for a plane, and 0 for a closed surface.
  NEARFIELD_INLINE Vec3d mean_normal() const {
    if (sums[area] == 0) return {};
    return Vec3d{total(normal_x), total(normal_y), total(normal_z)} *
           ((opposes_root() ? -1 : 1) / total(area));
  }
};

}  // namespace nearfield::detail
