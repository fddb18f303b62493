// A mesh's triangle in double precision: its normal, and its closest point to another.
// Multiply-adds are spelt out, so that a distance rounds alike wherever it is inlined.
#pragma once

#include <cmath>

#include "kernels/geometry/box.hpp"

namespace nearfield::detail {

/// A triangle by the places of its corners.
struct Facet {
  Vec3d a, b, c;

  NEARFIELD_INLINE Box<double> box() const { return {min(a, min(b, c)), max(a, max(b, c))}; }
};

NEARFIELD_INLINE Facet facet_of(const Vec3d* vertices, const Vec3i& corners) {
  return {vertices[corners.x], vertices[corners.y], vertices[corners.z]};
}

/// A mesh as it was read. Without triangles, each vertex is a triangle of size zero.
struct Facets {
  const Vec3d* vertices;
  const Vec3i* triangles;

  NEARFIELD_INLINE Facet operator[](int i) const {
    return facet_of(vertices, triangles != nullptr ? triangles[i] : Vec3i{i, i, i});
  }
};

NEARFIELD_INLINE double steady_dot(const Vec3d& a, const Vec3d& b) {
  return multiply_add_doubles(a.z, b.z, multiply_add_doubles(a.y, b.y, a.x * b.x));
}

NEARFIELD_INLINE Vec3d steady_cross(const Vec3d& a, const Vec3d& b) {
  return {multiply_add_doubles(a.y, b.z, -(a.z * b.y)),
          multiply_add_doubles(a.z, b.x, -(a.x * b.z)),
          multiply_add_doubles(a.x, b.y, -(a.y * b.x))};
}

NEARFIELD_INLINE double length(const Vec3d& a) { return ::sqrt(steady_dot(a, a)); }

/// a b - c d, right to two roundings however much cancels (Kahan's method).
NEARFIELD_INLINE double difference_of_products(double a, double b, double c, double d) {
  const double rounded = c * d;
  return ::fma(a, b, -rounded) - ::fma(c, d, -rounded);
}

/// Twice the area, along the normal. A plain cross product would give a needle any direction.
NEARFIELD_INLINE Vec3d area_normal(const Facet& facet) {
  const Vec3d u = facet.b - facet.a;
  const Vec3d v = facet.c - facet.a;
  return {difference_of_products(u.y, v.z, u.z, v.y), difference_of_products(u.z, v.x, u.x, v.z),
          difference_of_products(u.x, v.y, u.y, v.x)};
}

/// Rounding errors grow with the way from a corner, so steps are measured from the nearest.
NEARFIELD_INLINE bool is_nearer(const Vec3d& point, const Vec3d& corner, const Vec3d& other) {
  return steady_dot(corner - point, corner - point) < steady_dot(other - point, other - point);
}

/// The shortest step from `point` to the segment ab. A step, unlike the place where it ends, keeps
/// its digits far from the origin.
NEARFIELD_INLINE Vec3d step_to_segment(const Vec3d& point, const Vec3d& a, const Vec3d& b) {
  const bool from_b = is_nearer(point, b, a);
  const Vec3d to_start = (from_b ? b : a) - point;
  const Vec3d side = from_b ? a - b : b - a;
  const double along = -steady_dot(to_start, side);
  if (along <= 0) return to_start;
  const double share = min(along / steady_dot(side, side), 1.0);
  return {multiply_add_doubles(side.x, share, to_start.x),
          multiply_add_doubles(side.y, share, to_start.y),
          multiply_add_doubles(side.z, share, to_start.z)};
}

/// The shortest step from `point` to the triangle abc, which may have no area. Its length is right
/// to a few roundings of the point's distance from the corners, even beside a needle.
NEARFIELD_INLINE Vec3d step_to_triangle(const Vec3d& point, const Vec3d& a, const Vec3d& b,
                                        const Vec3d& c) {
  const auto squared = [](const Vec3d& u) { return steady_dot(u, u); };
  const Facet two = is_nearer(point, b, a) ? Facet{b, c, a} : Facet{a, b, c};
  const Facet turned = is_nearer(point, c, two.a) ? Facet{c, a, b} : two;
  const Vec3d normal = area_normal(turned);
  const double longest = max(squared(b - a), max(squared(c - b), squared(a - c)));
  const auto within = [&](const Vec3d& from, const Vec3d& to) {
    const Vec3d side = to - from;
    // Past a needle's tip, rounding would decide the tests of its two long sides.
    if (squared(side) == longest &&
        (steady_dot(point - from, side) < 0 || steady_dot(point - to, side) > 0)) {
      return false;
    }
    const Vec3d offset = point - (is_nearer(point, to, from) ? to : from);
    return steady_dot(steady_cross(side, offset), normal) > 0;
  };
  if (squared(normal) > 1e-290 && within(a, b) && within(b, c) && within(c, a)) {
    return normal * (steady_dot(turned.a - point, normal) / squared(normal));
  }
  const auto shorter = [&](const Vec3d& u, const Vec3d& v) {
    return squared(v) < squared(u) ? v : u;
  };
  return shorter(shorter(step_to_segment(point, a, b), step_to_segment(point, b, c)),
                 step_to_segment(point, c, a));
}

}  // namespace nearfield::detail
