// What the repair asks of its rays, and what each of them reports.
#pragma once

#include <cstdint>

#include "portability/instructions.hpp"

namespace nearfield::detail {

/// A sheet's part in one cast of rays.
struct SheetSetting {
  int probes = 0;          ///< about how many to spread over it
  std::int8_t weight = 0;  ///< 1 if it counts as it is, -1 if turned over, 0 if not at all
  bool opaque = false;     ///< Rays report it, whatever its weight.
  bool stops_own = false;  ///< Its own rays report it, whatever its weight.
  bool thorough = false;   ///< Its probes also seek out small faces and corners.
};

/// A crossing adds its face's weight when the ray comes from behind, and else subtracts it. The sum
/// over a closed surface is the winding number at the ray's origin.
struct RayCount {
  int others;  ///< the sum over all sheets but the one that the ray starts from
  int own;     ///< the sum over that one
  int turned;  ///< the part of `others` that is from sheets with a negative weight
  int own_hits;
  int opaque_hits;  ///< on other sheets
  /// Where the ray ends: 2 s on the front of sheet s, 2 s + 1 on its back, or `sky`.
  int first_side;

  static constexpr int sky = -1;

  NEARFIELD_INLINE int winding() const { return others + own; }
  NEARFIELD_INLINE int hits() const { return own_hits + opaque_hits; }

  NEARFIELD_INLINE void add(int crossing, const SheetSetting& sheet, bool is_own) {
    if (is_own) {
      own += crossing;
      own_hits += 1;
    } else {
      others += crossing;
      turned += sheet.weight < 0 ? crossing : 0;
      opaque_hits += sheet.opaque ? 1 : 0;
    }
  }
};

}  // namespace nearfield::detail
