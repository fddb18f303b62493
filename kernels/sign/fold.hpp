// How sharply two faces fold at their common edge.
#pragma once

#include "kernels/geometry/facet.hpp"

namespace nearfield::detail {

/// The cosine of the angle between the triangles abc and abd: 1 if they lie on each other, and -1
/// if they form a plane. It is 0 if one has no area.
NEARFIELD_INLINE double fold_cosine(const Vec3d* vertices, int a, int b, int c, int d) {
  const Vec3d first = area_normal({vertices[a], vertices[b], vertices[c]});
  const Vec3d second = area_normal({vertices[a], vertices[b], vertices[d]});
  const double sizes = length(first) * length(second);
  return sizes > 0 ? steady_dot(first, second) / sizes : 0;
}

}  // namespace nearfield::detail
