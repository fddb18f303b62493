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
template <class Real8>
class Witnesses {
 public:
  /// `band` is the distance beyond which nothing matters.
  NEARFIELD_INLINE void set(int part, const Witness& witness, const Parts& parts, float band) {
    const float squared = squared_length(witness.point - parts.centre(part));
    const float reach = ::sqrtf(squared) + 2 * parts.radius + witness.error;
    const float cap = min(reach, band + parts.radius) * (1 + 2 * margin);
    point_.x.set(part, witness.point.x);
    point_.y.set(part, witness.point.y);
    point_.z.set(part, witness.point.z);
    squared_.set(part, squared);
    limit_.set(part, squared + 2 * reach * (witness.error + margin * reach));
    per_radius_.set(part, 2 * max_component(parts.half) + 2 * margin * (reach + parts.radius));
    squared_cap_.set(part, cap * cap);
    reach_[part] = reach;
    error_[part] = witness.error;
    triangle_[part] = witness.triangle;
  }
  NEARFIELD_INLINE Witness get(int part) const {
    return {{point_.x[part], point_.y[part], point_.z[part]}, error_[part], triangle_[part]};
  }

  /// The squared distance from each part's centre to its witness.
  NEARFIELD_INLINE const Real8& squared() const { return squared_; }

  /// A bit for each part that may need a candidate, given its squared `distance` from each centre.
  /// Moving from the centre to a sample shifts the balance between the witness and a point of the
  /// candidate by at most 2 * half * (how far apart those two are), summed over the axes.
  NEARFIELD_INLINE unsigned may_need(const Real8& distance, const L1Ball& candidate,
                                     const Parts& parts) const {
    const Vec3<Real8> apart = offset_from(candidate.centre, point_);
    Real8 allowed = multiply_add(per_radius_, candidate.radius, limit_);
    allowed = multiply_add(abs(apart.x), 2 * parts.half.x, allowed);
    allowed = multiply_add(abs(apart.y), 2 * parts.half.y, allowed);
    allowed = multiply_add(abs(apart.z), 2 * parts.half.z, allowed);
    // `allowed` covers the square of the candidate's own error only up to this size.
    return at_most(distance, allowed) | (candidate.radius > parts.radius * (2 / margin) ? 0xff : 0);
  }

  /// Whether a part may need a triangle, given its squared `distance` from the part's `corners`.
  /// What loses to the witness at all eight loses everywhere between them.
  NEARFIELD_INLINE bool may_need_at(int part, const Vec3<Real8>& corners, const Real8& distance,
                                    const L1Ball& triangle) const {
    const float error = error_[part] + margin * (reach_[part] + triangle.radius);
    const Real8 to_witness = squared_length(offset_from(get(part).point, corners));
    return least_element(distance - to_witness) <= error * (2 * reach_[part] + error);
  }

  /// A bit for each part whose samples may be within the witness's distance, and within the band,
  /// of a node with this `bound`.
  NEARFIELD_INLINE unsigned may_reach(const Real8& bound) const {
    return at_most(bound, squared_cap_);
  }

 private:
  Vec3<Real8> point_;
  Real8 squared_, limit_, per_radius_, squared_cap_;
  float reach_[8];  // no sample is farther from the witness's triangle
  float error_[8];
  int triangle_[8];
};

}  // namespace nearfield::detail
