// The cone rule. The way from a closest point to its sample is a normal of the surface there. So a
// smooth patch can be closest only to the samples in the cone that its normals sweep, on either
// side. docs/algorithm.md has the proof.
#pragma once

#include "kernels/distance/oriented_box.hpp"

namespace nearfield::detail {

/// Around the normals of all triangles that touch a node, in the frame of the node's box. The box's
/// thinnest axis, v, is the cone's.
template <class Field>
struct alignas(max(sizeof(Field), std::size_t{16})) ConeOf {
  /// The steepest that a normal leans from v, towards u and towards w.
  Field slope_u, slope_w;
  /// From any point of the node, the surface is known for a step of some length between these.
  Field longest_step, per_shortest_step;
};

struct NormalCone {
  /// A step of this length gains the most over rounding, for a sample a fifth of the mesh away.
  static constexpr float best_step = 0x1p-12F;
  /// The most steps that a triangle is long. Its normal in float is then good to `normal_error`.
  static constexpr float most_steps = 256;
  static constexpr float normal_error = 0x1p-14F;
  /// The square of a much smaller area would underflow.
  static constexpr float least_area = 1e-15F;

  ConeOf<float> cone;

  /// It holds all of space.
  NEARFIELD_INLINE static NormalCone open() { return {{1, 1, 1e30F, 0}}; }
  NEARFIELD_INLINE bool is_open() const { return cone.per_shortest_step == 0; }
};

/// A cone, widened so that it holds the centre of every part that it has a sample of.
template <class Real>
class WidenedCone {
 public:
  /// `half` is the parts', and none needs a point that is farther than the root of `squared_reach`.
  NEARFIELD_INLINE WidenedCone(const ConeOf<Real>& cone, const OrientedBox<Real>& box,
                               const Vec3f& half, float squared_reach)
      : u_(box.u), v_(box.v), w_(third_axis(box.u, box.v)), cone_(cone) {
    // From this far outside the cone, one step brings a sample nearer by more than rounding: by
    // 2 margin (1.25 reach^2 + size^2), with a size of at most `most_steps`.
    const Real clearance = multiply_add(cone.per_shortest_step, 1.25F * margin * squared_reach,
                                        cone.longest_step * 0.625F);
    const auto extent = [&](const Vec3<Real>& axis, const Real& of_box) {
      return along(half, Vec3<Real>{abs(axis.x), abs(axis.y), abs(axis.z)}) + (of_box + clearance);
    };
    const Real thickness = extent(v_, box.half.y);
    half_u_ = multiply_add(cone.slope_u, thickness, extent(u_, box.half.x));
    half_w_ = multiply_add(cone.slope_w, thickness, extent(w_, box.half.z));
  }

  /// Negative for a part whose centre, at this `offset` from the box's, lies outside.
  NEARFIELD_INLINE Real depth(const Vec3<Real>& offset) const {
    const Real height = abs(along(v_, offset));
    return min(multiply_add(height, cone_.slope_u, half_u_) - abs(along(u_, offset)),
               multiply_add(height, cone_.slope_w, half_w_) - abs(along(w_, offset)));
  }

 private:
  Vec3<Real> u_, v_, w_;
  ConeOf<Real> cone_;
  Real half_u_, half_w_;  // of the cone's waist
};

}  // namespace nearfield::detail
