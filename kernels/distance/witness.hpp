// Culling by witnesses. A cube of samples has eight parts, and each part keeps a witness: the point
// of the surface nearest to its centre that has been seen so far. A candidate (a node or a
// triangle) is dropped for a part if every sample of that part is nearer to the witness.
// docs/algorithm.md has the proofs.
#pragma once

#include "kernels/distance/obb_tree.hpp"
#include "kernels/distance/parts.hpp"

namespace nearfield::detail {

struct Witness {
  Vec3f point;
  float error;  ///< how far rounding may have put it from its triangle
  int triangle;
};

NEARFIELD_INLINE Witness witness_on(const ObbTree& tree, int triangle, const Vec3f& centre) {
  const BoundedTriangle own = tree.triangles[triangle];
  const Vec3f point = closest_point(own.triangle, centre);
  // Errors grow from the apex, so a spike to a stray vertex has good witnesses at its foot.
  const float size = min(own.ball.radius, manhattan_length(point - own.triangle.apex));
  return {point, margin * size + 0x1p-24F * manhattan_length(point), triangle};
}

/// The witnesses of the eight parts. They lie in scratch, and one lane looks after each.
class alignas(32) Witnesses {
 public:
  /// Gives all parts the same witness. `band` is the distance beyond which nothing matters.
  template <int Width>
  NEARFIELD_INLINE void start(const Parts& parts, float band, const Witness& first,
                              const Warp<Width>& warp) {
    if (warp.lane == 0) {
      parts_ = parts;
      band_ = band;
      // Every later witness is nearer, so no sample of the cube needs anything farther than this.
      const float reach =
          ::sqrtf(squared_length(max(first.point - parts.low, parts.high - first.point))) +
          2 * parts.radius + first.error;
      per_radius_ = 2 * max_component(parts.half) + 2 * margin * (reach + parts.radius);
    }
    warp.sync();
    NEARFIELD_KEEP_ROLLED
    for (int part = warp.lane; part < 8; part += Width) set(part, first);
    warp.sync();
  }
  NEARFIELD_INLINE const Parts& parts() const { return parts_; }

  NEARFIELD_INLINE void set(int part, const Witness& witness) {
    const float squared = squared_length(witness.point - parts_.centre(part));
    const float reach = ::sqrtf(squared) + 2 * parts_.radius + witness.error;
    const float cap = min(reach, band_ + parts_.radius) * (1 + 2 * margin);
    x_[part] = witness.point.x;
    y_[part] = witness.point.y;
    z_[part] = witness.point.z;
    squared_[part] = squared;
    limit_[part] = squared + 2 * reach * (witness.error + margin * reach);
    squared_cap_[part] = cap * cap;
    reach_[part] = reach;
    error_[part] = witness.error;
    triangle_[part] = witness.triangle;
  }
  NEARFIELD_INLINE Witness get(int part) const {
    return {{x_[part], y_[part], z_[part]}, error_[part], triangle_[part]};
  }

  /// The squared distance from a part's centre to its witness.
  NEARFIELD_INLINE float squared(int part) const { return squared_[part]; }

  /// Flags each part that may need a candidate, whose squared distance from the part's centre is at
  /// least its `bounds` less the `sag`. Moving from the centre to a sample shifts the balance
  /// between the witness and a point of the candidate by at most 2 * half * (how far apart those
  /// two are), summed over the axes. A node must also be within reach of some sample.
  template <bool IsNode, class Real>
  NEARFIELD_INLINE Real may_need(const Real (&bounds)[8], const Real& sag,
                                 const L1BallOf<Real>& candidate) const {
    const Vec3f twice = parts_.half * 2.0F;
    // The limits cover the square of the candidate's own error only up to this size.
    const Real by_size = by_sign(parts_.radius * (2 / margin) - candidate.radius, INFINITY,
                                 multiply_add(candidate.radius, per_radius_, sag));
    Real flags = 0.0F;
    for_each_part([&](int part) {
      const Vec3<Real> apart = offset_from(get(part).point, candidate.centre);
      Real allowed = multiply_add(abs(apart.x), twice.x, by_size + limit_[part]);
      allowed = multiply_add(abs(apart.y), twice.y, allowed);
      allowed = multiply_add(abs(apart.z), twice.z, allowed);
      if (IsNode) allowed = min(allowed, squared_cap_[part]);
      flags = flagged(flags, 1 << part, bounds[part], allowed);
    });
    return flags;
  }

  /// Whether a part may need a triangle, given its squared `distance` from the part's `corners`.
  /// What loses to the witness at all eight loses everywhere between them.
  template <class Real8>
  NEARFIELD_INLINE bool may_need_at(int part, const Vec3<Real8>& corners, const Real8& distance,
                                    const L1Ball& triangle) const {
    const float error = error_[part] + margin * (reach_[part] + triangle.radius);
    const Real8 to_witness = squared_length(offset_from(get(part).point, corners));
    return least_element(distance - to_witness) <= error * (2 * reach_[part] + error);
  }

  /// No part needs a point whose squared distance from a sample is greater.
  NEARFIELD_INLINE float greatest_squared_cap() const {
    float most = 0;
    for_each_part([&](int part) { most = max(most, squared_cap_[part]); });
    return most;
  }

 private:
  float x_[8], y_[8], z_[8];
  float squared_[8], limit_[8], squared_cap_[8];
  float reach_[8];  // no sample is farther from the witness's triangle
  float error_[8];
  int triangle_[8];
  Parts parts_;
  float band_;
  float per_radius_;  // what a candidate is allowed for each unit of its radius
};

}  // namespace nearfield::detail
