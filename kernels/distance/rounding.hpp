// How far floats can be trusted. All lengths are in the mesh's Frame. docs/algorithm.md derives the
// bounds.
#pragma once

#include "kernels/distance/triangle.hpp"

namespace nearfield::detail {

/// Bounds give way by a multiple of margin * (a distance + the size of what it is measured to), so
/// that none can hide the triangle whose computed distance is least.
constexpr float margin = 0x1p-19F;

constexpr float float_epsilon = 0x1p-23F;
/// The square of a shorter length underflows.
constexpr float least_length = 0x1p-62F;

/// The most by which the computed distance from a sample to a vertex differs from the true one to
/// the vertex as it was read. `from_origin` is the sample's own distance from the origin.
NEARFIELD_INLINE float rounding_error(float from_origin, float distance) {
  return multiply_add(multiply_add(distance, 10, from_origin), float_epsilon, least_length);
}

/// The same for a triangle.
NEARFIELD_INLINE float rounding_error(float from_origin, float from_apex, const Triangle& t) {
  // make_triangle() may take one that is thinner than 2^-39 of its size for a segment.
  const float shape = multiply_add(size_of(t), 0x1p-16F, min(t.left.length, t.right.length));
  return rounding_error(from_origin + shape, from_apex);
}

/// What a triangle's size adds to that at most, for each unit: `from_apex` is at most the distance
/// plus the size.
constexpr float error_per_size = 12 * float_epsilon;

/// Which answers in float may stand, and which must be refined in double precision.
struct Tolerance {
  /// A distance d is exact within relative * d + floor: see docs/fields.md.
  static constexpr float relative = 1e-4F;
  static constexpr double floor_per_spacing = 2e-3;

  float floor = 0;
  float squared_far = INFINITY;  ///< From farther than this, floats see too many triangles tie.
  float largest_triangle = 0;    ///< the longest side that leaves an apex

  /// Under half of the tolerance, since of two triangles that compete each may be off by as much.
  NEARFIELD_INLINE float allowed_error(float distance) const {
    return multiply_add(distance, 0.49F * relative, 0.49F * floor);
  }

  /// A triangle that is smaller than this keeps within the allowed error, if it is about as near as
  /// `distance`. Where not even a vertex does, it is negative.
  NEARFIELD_INLINE float trusted_size(float from_origin, float distance) const {
    const float error = rounding_error(from_origin, distance) * (1 + 0x1p-10F);
    return (allowed_error(distance) - error) * (1 / error_per_size);
  }

  /// Whether a sample is far from the origin, and about as far from the mesh.
  NEARFIELD_INLINE bool is_far(const Vec3f& point, float distance) const {
    const float squared = squared_length(point);
    return squared > squared_far && distance * distance >= squared * (1 - 0x1p-7F);
  }

  /// False for most samples, whose answers then stand without another look at the mesh.
  NEARFIELD_INLINE bool doubts(const Vec3f& point, float distance) const {
    return largest_triangle >= trusted_size(::sqrtf(squared_length(point)), distance) ||
           is_far(point, distance);
  }

  // A search in float need not finish what will be refined anyway.

  /// An answer past this is_far().
  template <class Real>
  NEARFIELD_INLINE Real squared_too_far(const Vec3<Real>& point) const {
    const Real squared = squared_length(point);
    return by_sign(squared_far - squared, squared * (1 - 0x1p-8F), INFINITY);
  }

  /// An answer up to this has no trusted_size().
  template <class Real>
  NEARFIELD_INLINE Real squared_too_near(const Vec3<Real>& point) const {
    const Real error =
        max(squared_length(point) * (float_epsilon * float_epsilon), least_length * least_length);
    return by_sign(error - floor * floor, -1.0F, error * (1 / (relative * relative)));
  }

  /// `squared`, or a limit that nothing meets where that is too near.
  template <class Real>
  NEARFIELD_INLINE Real unless_too_near(const Real& squared, const Vec3<Real>& point) const {
    return by_sign(squared_too_near(point) - squared, squared, -1.0F);
  }
};

}  // namespace nearfield::detail
