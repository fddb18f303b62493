// The first look at the sheets: how much sky does each side see?
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "library/sign/sheet.hpp"

namespace nearfield::detail {

/// Rays that got out from a sheet's two sides.
struct Escapes {
  /// Two sides are alike if one has over this share of the other's escapes.
  static constexpr double alike = 0.8;

  int rays = 0;  ///< cast from each side
  int front = 0;
  int back = 0;

  int more() const { return std::max(front, back); }
  int fewer() const { return std::min(front, back); }
  double share(int count) const { return rays > 0 ? static_cast<double>(count) / rays : 0; }
  /// The weight that makes the more open side the front. A near tie leaves the file's way.
  std::int8_t outward() const { return 4 * back > 5 * front ? -1 : 1; }
};

/// Here a ray escapes if it meets nothing at all.
struct SkyView : Escapes {
  bool two_sided = false;  ///< Both sides see enough sky that it may be thin.
  /// The weight that it has if it is skin, or 0 if neither side or both seem to be outside.
  std::int8_t guess = 0;

  /// The regions before it and behind it. Sides that see each other bound the same one. They are
  /// told apart only if some sheet is attached to others.
  std::array<int, 2> regions{outside, outside};
  static constexpr int outside = 0;
};

std::vector<SkyView> look_at_sky(const std::vector<Sheet>& sheets, RayCaster& caster);

}  // namespace nearfield::detail
