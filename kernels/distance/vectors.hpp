// Vector arithmetic for distances: over any `Real`, and with its multiply-adds spelt out, so that
// it rounds alike wherever it is inlined.
#pragma once

#include <cmath>

#include "kernels/geometry/vec3.hpp"
#include "portability/float8.hpp"

namespace nearfield::detail {

// A `Field` of a node or a triangle is a float, or a Real if each element has one of its own.

template <class Field, class Real>
NEARFIELD_INLINE Vec3<Real> offset_from(const Vec3<Field>& origin, const Vec3<Real>& point) {
  return {point.x - origin.x, point.y - origin.y, point.z - origin.z};
}

template <class Field, class Real>
NEARFIELD_INLINE Real along(const Vec3<Field>& axis, const Vec3<Real>& offset) {
  return multiply_add(offset.z, axis.z, multiply_add(offset.y, axis.y, offset.x * axis.x));
}

template <class Real>
NEARFIELD_INLINE Real squared_length(const Vec3<Real>& a) {
  return multiply_add(a.z, a.z, multiply_add(a.y, a.y, a.x * a.x));
}

template <class Real>
NEARFIELD_INLINE void set_elements(Vec3<Real>& vectors, int i, const Vec3f& value) {
  set_element(vectors.x, i, value.x);
  set_element(vectors.y, i, value.y);
  set_element(vectors.z, i, value.z);
}

NEARFIELD_INLINE float manhattan_length(const Vec3f& a) { return abs(a.x) + abs(a.y) + abs(a.z); }

/// Completes a frame, which saves storing its last axis.
template <class Field>
NEARFIELD_INLINE Vec3<Field> third_axis(const Vec3<Field>& a, const Vec3<Field>& b) {
  return {multiply_subtract(a.y, b.z, a.z * b.y), multiply_subtract(a.z, b.x, a.x * b.z),
          multiply_subtract(a.x, b.y, a.y * b.x)};
}

/// `a` at length 1, or `fallback` if it has no direction.
NEARFIELD_INLINE Vec3d unit_vector(const Vec3d& a, const Vec3d& fallback) {
  const double squared = dot(a, a);
  return squared > 1e-290 ? a * (1 / ::sqrt(squared)) : fallback;
}

/// The unit vector at right angles to the unit vector `axis` that is closest to `a`, or any such
/// vector if rounding hides which.
NEARFIELD_INLINE Vec3d perpendicular(const Vec3d& axis, const Vec3d& a) {
  Vec3d across = a - axis * dot(a, axis);
  if (!(dot(across, across) > 1e-24 * dot(a, a) + 1e-280)) {
    across = ::fabs(axis.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0};
  }
  // After heavy cancellation one projection is not enough.
  return unit_vector(across - axis * dot(across, axis), {});
}

/// All of something lies within the Manhattan distance `radius` of `centre`.
template <class Field>
struct alignas(max(sizeof(Field), std::size_t{16})) L1BallOf {
  Vec3<Field> centre;
  Field radius;
};
using L1Ball = L1BallOf<float>;

}  // namespace nearfield::detail
