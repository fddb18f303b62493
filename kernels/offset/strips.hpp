// Which parts of a face bound the solid, and which are buried in it. A face is cut into narrow
// strips, and each strip is tried at short steps along its middle.
#pragma once

#include <cmath>

#include "kernels/sign/solid.hpp"

namespace nearfield::detail {

/// Regular parts have sides that are equal, or a whole number of cells long. Shortening a length by
/// this factor settles such a tie, which rounding would settle otherwise on each backend.
constexpr double tie_breaker = 1 - 0x1p-24;

NEARFIELD_INLINE int steps_to_cover(double extent, double step) {
  return max(1, static_cast<int>(::ceil(extent * tie_breaker / step)));
}

/// Part of a triangle: it widens from the `tip` to the side from `left` to `right`.
struct Strip {
  Vec3d tip, left, right;

  /// `along` runs from 0 at the tip to 1, and `across` from 0 on the left to 1.
  NEARFIELD_INLINE Vec3d at(double along, double across) const {
    return tip + ((left - tip) + (right - left) * across) * along;
  }
};

/// The altitude on a face's longest side cuts it in two, and the strips run from the ends of that
/// side to the altitude. So even a sliver has few, and what cuts across a strip is short.
class FaceStrips {
 public:
  NEARFIELD_INLINE FaceStrips(const Facet& facet, double width) : face_(facet) {
    const double longest =
        max(length(face_.b - face_.a), max(length(face_.c - face_.b), length(face_.a - face_.c)));
    for (int turn = 0; turn < 2 && length(face_.b - face_.a) < longest * tie_breaker; ++turn) {
      face_ = {face_.b, face_.c, face_.a};
    }
    if (longest * tie_breaker <= width) return;
    altitude_ = step_to_segment(face_.c, face_.a, face_.b);
    in_each_half_ = steps_to_cover(length(altitude_), width);
  }

  NEARFIELD_INLINE int count() const { return max(1, 2 * in_each_half_); }

  NEARFIELD_INLINE Strip operator[](int i) const {
    if (in_each_half_ == 0) return {face_.a, face_.b, face_.c};
    const int across = i / 2;
    const Vec3d each = altitude_ * (1.0 / in_each_half_);
    return {i % 2 == 0 ? face_.a : face_.b, face_.c + each * static_cast<double>(across),
            face_.c + each * (across + 1.0)};
  }

 private:
  Facet face_;
  Vec3d altitude_{};
  int in_each_half_ = 0;  ///< 0 for a face that is small enough to be one strip
};

struct Exposure {
  Solid solid;
  double spacing;

  /// Calls visit(from, to) for each stretch along a face's strip that has the outside next to it.
  template <class Visit>
  NEARFIELD_INLINE void for_each_stretch(int face, const Strip& strip, const Visit& visit) const {
    // Solids that touch may be a rounding error apart.
    constexpr double widest_crack = 1.0 / 256;
    const Facet facet = solid.shell().facet(face);
    const Vec3d normal = area_normal(facet);
    const Vec3d lift =
        normal * (solid.shell().weight(face) * widest_crack * spacing / length(normal));
    const auto is_exposed = [&](double along) {
      const Vec3d place = strip.at(along, 0.5);
      for (int side = 1; side >= -1; side -= 2) {
        if (!solid.contains(place + lift * static_cast<double>(side))) return true;
      }
      return false;
    };

    const int steps = steps_to_cover(length(strip.at(1, 0.5) - strip.tip), spacing);
    bool exposed = is_exposed(0.5 / steps);
    double since = 0;
    for (int step = 1; step < steps; ++step) {
      if (is_exposed((step + 0.5) / steps) == exposed) continue;
      double change = static_cast<double>(step) / steps;
      for (int part = 4; part <= 128; part *= 2) {
        change += (is_exposed(change) == exposed ? 1.0 : -1.0) / part / steps;
      }
      if (exposed) visit(since, change);
      exposed = !exposed;
      since = change;
    }
    if (exposed) visit(since, 1.0);
  }
};

}  // namespace nearfield::detail
