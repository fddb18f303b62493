// Distances by another method and in higher precision than the kernels use, sharing no code with
// them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace nearfield::oracle {

using Point = std::array<long double, 3>;

template <class Vector>
Point point(const Vector& p) {
  return {p.x, p.y, p.z};
}
inline Point minus(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline long double inner(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline Point outer(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline long double to_segment(const Point& p, const Point& a, const Point& b) {
  const Point along = minus(b, a);
  const Point from_a = minus(p, a);
  const long double squared = inner(along, along);
  const long double t = squared > 0 ? std::clamp(inner(from_a, along) / squared, 0.0L, 1.0L) : 0;
  const Point gap = minus(from_a, {t * along[0], t * along[1], t * along[2]});
  return std::sqrt(inner(gap, gap));
}

/// The plane if the point lies over the triangle, and else the nearest of the three sides.
inline double to_triangle(const Point& p, const Point& a, const Point& b, const Point& c) {
  const Point normal = outer(minus(b, a), minus(c, a));
  const auto left_of = [&](const Point& from, const Point& to) {
    return inner(outer(minus(to, from), minus(p, from)), normal) > 0;
  };
  const long double length = std::sqrt(inner(normal, normal));
  const bool has_plane = length > 1e-12L * inner(minus(b, a), minus(b, a));
  if (has_plane && left_of(a, b) && left_of(b, c) && left_of(c, a)) {
    return static_cast<double>(std::fabs(inner(minus(p, a), normal)) / length);
  }
  return static_cast<double>(
      std::min({to_segment(p, a, b), to_segment(p, b, c), to_segment(p, c, a)}));
}

}  // namespace nearfield::oracle
