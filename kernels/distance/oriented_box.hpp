// A box with axes of its own, around the origin.
#pragma once

#include "kernels/distance/rounding.hpp"

namespace nearfield::detail {

template <class Field>
struct OrientedBox {
  Vec3<Field> u, v;  ///< two of its axes
  Vec3<Field> half;  ///< half its sides, margin included
};

/// For a point at this `offset` from the box's centre.
template <class Field, class Real>
NEARFIELD_INLINE Real squared_distance(const OrientedBox<Field>& box, const Vec3<Real>& offset) {
  const auto gap = [&](const Vec3<Field>& axis, const Field& half) -> Real {
    return positive_part(multiply_subtract(abs(along(axis, offset)), 1 - margin / 2, half));
  };
  return squared_length<Real>(
      {gap(box.u, box.half.x), gap(box.v, box.half.y), gap(third_axis(box.u, box.v), box.half.z)});
}

}  // namespace nearfield::detail
