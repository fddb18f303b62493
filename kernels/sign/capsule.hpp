// A bound for bundles of slivers. The box of a tilted sliver covers those of all its neighbours, so
// a ray meets most of them. Its capsule is as thin as the sliver.
#pragma once

#include "kernels/sign/probe.hpp"

namespace nearfield::detail {

/// All that lies within `radius` of a segment.
struct Capsule {
  Vec3d start, end;
  double radius;

  /// Along the longest side, over which the third corner lies.
  NEARFIELD_INLINE static Capsule around(Facet facet) {
    const auto squared = [](const Vec3d& side) { return dot(side, side); };
    for (int turns = 0; turns < 2; ++turns) {
      const double other = max(squared(facet.c - facet.b), squared(facet.a - facet.c));
      if (squared(facet.b - facet.a) < other) facet = {facet.b, facet.c, facet.a};
    }
    const double base = length(facet.b - facet.a);
    const Vec3d along = base > 0 ? (facet.b - facet.a) * (1 / base) : Vec3d{};
    const double height = length(cross(along, facet.c - facet.a));
    return {facet.a, facet.b, height + rounding * (base + max_norm(facet.a)) + underflow};
  }

  /// Each point of the new segment lies between its like on the two old ones, which are at most
  /// `apart`.
  NEARFIELD_INLINE static Capsule merge(const Capsule& a, Capsule b) {
    if (dot(a.end - a.start, b.end - b.start) < 0) b = {b.end, b.start, b.radius};
    const double apart = max(length(b.start - a.start), length(b.end - a.end)) + underflow;
    const double share = min(max(0.5 + 0.5 * (b.radius - a.radius) / apart, 0.0), 1.0);
    const double radius = max(a.radius + share * apart, b.radius + (1 - share) * apart);
    return {a.start + (b.start - a.start) * share, a.end + (b.end - a.end) * share,
            radius + rounding * apart};
  }

  /// Whether the ray's line passes the segment's by more than the radius.
  NEARFIELD_INLINE bool is_missed_by(const ProbeRay& ray) const {
    const Vec3d across = cross(ray.direction, end - start);
    const Vec3d offset = start - ray.origin;
    const double span = max_norm(end - start);
    const double slack =
        rounding * max_norm(ray.direction) * span * (max_norm(offset) + span + radius);
    return abs(dot(across, offset)) > radius * (length(across) + underflow) + slack;
  }

 private:
  static constexpr double rounding = 0x1p-40;
  /// No more than this is lost where the square of a length underflows.
  static constexpr double underflow = 0x1p-500;
};

}  // namespace nearfield::detail
