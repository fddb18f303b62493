// The distance to a triangle, without a branch or a division. A triangle is stored in a frame of
// its own, with its apex at the origin and its longest side, the base, on top:
//
//            v
//     +------|----------+   v = height
//       \    |      /
//   left  \  |  /  right
//           \|/
//            +------ u      w is the normal
//
// The apex lies under the base, so the sign of u tells which of the other sides is nearer. Zero
// area is no special case, and a lone vertex is a triangle too.
#pragma once

#include "kernels/distance/vectors.hpp"

namespace nearfield::detail {

struct Corners {
  Vec3f a, b, c;
};

/// A side that leaves the apex in the direction (±cosine, sine).
template <class Real>
struct Side {
  Real cosine, sine, length;
};

template <class Field>
struct alignas(max(sizeof(Field), std::size_t{16})) TriangleOf {
  Vec3<Field> apex;
  Field height;
  Vec3<Field> u, v;
  Side<Field> left, right;
  Vec3<Field> w;
};
using Triangle = TriangleOf<float>;

/// No point of the triangle is farther from its apex.
NEARFIELD_INLINE float size_of(const Triangle& t) { return max(t.left.length, t.right.length); }

NEARFIELD_INLINE Side<float> side_to(double across, double height) {
  const double length = ::sqrt(across * across + height * height);
  if (length == 0) return {0, 1, 0};
  const double inverse = 1 / length;
  return {static_cast<float>(::fabs(across) * inverse), static_cast<float>(height * inverse),
          static_cast<float>(length)};
}

/// In double precision, so that even a needle gets its plane right.
NEARFIELD_INLINE Triangle make_triangle(const Corners& corners) {
  const auto squared = [](const Vec3d& side) { return dot(side, side); };
  const Vec3d a = vec_cast<double>(corners.a);
  const Vec3d b = vec_cast<double>(corners.b);
  const Vec3d c = vec_cast<double>(corners.c);
  const bool at_a = squared(c - b) >= max(squared(a - c), squared(b - a));
  const bool at_b = squared(a - c) >= squared(b - a);
  const Vec3d apex = at_a ? a : at_b ? b : c;
  const Vec3d left = (at_a ? b : at_b ? c : a) - apex;
  const Vec3d right = (at_a ? c : at_b ? a : b) - apex;

  const Vec3d u = unit_vector(right - left, {1, 0, 0});
  const Vec3d v = perpendicular(u, left);
  const double height = max(dot(left, v), 0.0);
  return {vec_cast<float>(apex),
          static_cast<float>(height),
          vec_cast<float>(u),
          vec_cast<float>(v),
          side_to(dot(left, u), height),
          side_to(dot(right, u), height),
          third_axis(vec_cast<float>(u), vec_cast<float>(v))};
}

/// A point as the triangle sees it.
template <class Real>
struct SeenFromTriangle {
  Real u;            ///< only its sign matters
  Real w;            ///< off the plane
  Real past_base;    ///< beyond the base; the rest describes the point moved back onto it
  Side<Real> side;   ///< the nearer one
  Real along_side;   ///< from the apex
  Real on_side;      ///< the same, kept within the side
  Real out_of_side;  ///< negative inside the triangle

  template <class Field>
  NEARFIELD_INLINE SeenFromTriangle(const TriangleOf<Field>& t, const Vec3<Real>& point) {
    const Vec3<Real> offset = offset_from(t.apex, point);
    u = along(t.u, offset);
    w = along(loads_are_dear() || elements<Field> > 1 ? third_axis(t.u, t.v) : t.w, offset);
    const Real full_v = along(t.v, offset);
    const Real v = min(full_v, t.height);
    past_base = full_v - v;
    side = {by_sign(u, t.left.cosine, t.right.cosine), by_sign(u, t.left.sine, t.right.sine),
            by_sign(u, t.left.length, t.right.length)};
    along_side = multiply_add(abs(u), side.cosine, v * side.sine);
    on_side = min(positive_part(along_side), side.length);
    out_of_side = multiply_subtract(abs(u), side.sine, v * side.cosine);
  }
};

/// Every variant's answer in float is the least value of this one function.
template <class Field, class Real>
NEARFIELD_INLINE Real squared_distance(const TriangleOf<Field>& triangle, const Vec3<Real>& point) {
  const SeenFromTriangle<Real> p(triangle, point);
  const Real outside = positive_part(p.out_of_side);
  return multiply_add(outside, outside,
                      squared_length<Real>({p.w, p.past_base, p.along_side - p.on_side}));
}

/// The same, but quicker if the triangle is known to be a lone vertex. Its axes are then x, y and
/// z, and this order of the sum gives the very same bits.
template <class Field, class Real>
NEARFIELD_INLINE Real squared_distance(const TriangleOf<Field>& triangle, const Vec3<Real>& point,
                                       bool is_vertex) {
  if (is_vertex) {
    const Vec3<Real> offset = offset_from(triangle.apex, point);
    return squared_length<Real>({offset.z, offset.y, offset.x});
  }
  Fetched<TriangleOf<Field>> whole = triangle;
  return squared_distance(whole, point);
}

/// The squared distance to the nearest of its vertices.
template <class Real>
NEARFIELD_INLINE Real squared_to_vertices(const TriangleOf<Real>& t, const Vec3<Real>& point) {
  const Vec3<Real> offset = offset_from(t.apex, point);
  // |offset - arm|^2 = |offset|^2 + |arm|^2 - 2 arm . offset
  const Vec3<Real> up = t.v * (t.height * -2.0F);
  const auto beyond_apex = [&](const Side<Real>& side, float sign) {
    const Real across = side.cosine * side.length * (-2 * sign);
    Real sum = side.length * side.length;
    NEARFIELD_ALWAYS_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      sum = multiply_add(offset[axis], multiply_add(t.u[axis], across, up[axis]), sum);
    return sum;
  };
  return squared_length(offset) + min(min(beyond_apex(t.left, -1), beyond_apex(t.right, 1)), 0.0F);
}

/// The squared distance to a triangle is at most this much less than that to its nearest vertex: a
/// third of the base's square, and a little for rounding.
template <class Real>
NEARFIELD_INLINE Real sag_of(const TriangleOf<Real>& t) {
  const Real base = multiply_add(t.left.cosine, t.left.length, t.right.cosine * t.right.length);
  return base * base * 0.334F;
}

NEARFIELD_INLINE Vec3f closest_point(const Triangle& triangle, const Vec3f& point) {
  const SeenFromTriangle<float> p(triangle, point);
  const float inside = min(p.out_of_side, 0.0F);
  const float across = p.on_side * p.side.cosine + inside * p.side.sine;
  const float up = p.on_side * p.side.sine - inside * p.side.cosine;
  return triangle.apex + (triangle.u * by_sign(p.u, -across, across) + triangle.v * up);
}

}  // namespace nearfield::detail
