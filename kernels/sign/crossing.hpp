// Where a row, a line parallel to the x axis, crosses a triangle.
#pragma once

#include "kernels/geometry/facet.hpp"
#include "kernels/sign/predicates.hpp"

namespace nearfield::detail {

struct Crossing {
  int step;  ///< what the winding number gains from `x` on: 1 going in, -1 going out, 0 for a miss
  double x;
};

/// For the row through `point`. Of the triangles around an edge or a vertex that the row passes
/// through, it crosses those that a row just beside it would.
NEARFIELD_INLINE Crossing row_crossing(const Vec3d& point, const Facet& facet) {
  const Vec3d& a = facet.a;
  const Vec3d& b = facet.b;
  const Vec3d& c = facet.c;
  const double share_a = shadow_area(point, b, c);
  const double share_b = shadow_area(point, c, a);
  const int side = side_of(share_a, b, c);
  if (side == 0 || side_of(share_b, c, a) != side) return {0, 0};
  const double share_c = shadow_area(point, a, b);
  if (side_of(share_c, a, b) != side) return {0, 0};

  // The shares have one sign and small relative errors, so x is right even for a grazing row.
  const double moment = ::fma(share_b, b.x - a.x, share_c * (c.x - a.x));
  const double x = moment / (share_a + share_b + share_c);

  // On a sliver those errors still leave it off the plane. Go back, but no farther than they reach.
  const Vec3d normal = area_normal({a, b, c});
  const double off = steady_dot(normal, {x, point.y - a.y, point.z - a.z});
  const double most = 0x1p-32 * (abs(b.x - a.x) + abs(c.x - a.x));
  const double found = a.x + (normal.x != 0 ? x - min(max(off / normal.x, -most), most) : x);
  const Box<double> box = facet.box();
  return {-side, min(max(found, box.low.x), box.high.x)};
}

/// True if the row lies plainly to the left of one side and to the right of another.
NEARFIELD_INLINE bool plainly_misses(const Vec3d& point, const Facet& facet) {
  const PlainSide a(point, facet.b, facet.c);
  const PlainSide b(point, facet.c, facet.a);
  const PlainSide c(point, facet.a, facet.b);
  return ((a.left | b.left | c.left) & (a.right | b.right | c.right)) != 0;
}

/// The same as row_crossing(), but its `x` only lies on the right side of `point`. That is mostly
/// much quicker to find.
NEARFIELD_INLINE Crossing rough_crossing(const Vec3d& point, const Facet& facet) {
  if (plainly_misses(point, facet)) return {0, 0};
  const int sides = PlainSide(point, facet.b, facet.c).sign() +
                    PlainSide(point, facet.c, facet.a).sign() +
                    PlainSide(point, facet.a, facet.b).sign();
  const Box<double> box = facet.box();
  const bool is_clear = point.x < box.low.x || point.x >= box.high.x;
  return is_clear && sides / 3 != 0 ? Crossing{-sides / 3, facet.a.x} : row_crossing(point, facet);
}

/// The step that the row has taken on its way to `point`.
NEARFIELD_INLINE int step_before(const Vec3d& point, const Facet& facet) {
  const Crossing crossing = row_crossing(point, facet);
  return crossing.x <= point.x ? crossing.step : 0;
}

}  // namespace nearfield::detail
