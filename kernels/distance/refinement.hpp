// Making answers exact where floats are too coarse. Floats still pick the few triangles that could
// be closest, and only those are measured in double precision, as they were read.
#pragma once

#include <cstdint>

#include "kernels/distance/query.hpp"
#include "kernels/distance/triangle.hpp"

namespace nearfield::detail {

/// For one sample or eight, whose answers in float are stored already.
///
/// A first search looks for triangles that could be closest and whose rounding error is more than
/// is allowed. If there is none, the answer stands. Otherwise it becomes the least distance in
/// double precision over all triangles, which may take a second search. Neither outcome depends on
/// the order of the triangles, so all variants agree.
template <class Real>
class Refinement {
 public:
  NEARFIELD_INLINE explicit Refinement(const Query& query) : query_(query) {}

  /// Makes the sample that is stored at `offset` the i-th, if its answer is in doubt.
  NEARFIELD_INLINE void add(int i, std::int64_t offset, const Vec3d& position) {
    const Tolerance& tolerance = query_.tolerance;
    const Vec3f point = query_.frame.local(position);
    const float distance = query_.stored_distance(offset);
    if (!tolerance.doubts(point, distance)) return;

    Lane& lane = lanes_[i];
    lane = {offset, position, ::sqrtf(squared_length(point)), tolerance.allowed_error(distance)};
    set_elements(points_, i, point);
    active_ |= 1U << i;
    if (tolerance.is_far(point, distance)) {
      far_ |= 1U << i;
      trust_nothing(i);
      set_limit(i, distance * (1 + 0x1p-6F));  // The search in float may have given up.
    } else {
      set_element(trusted_size_, i, tolerance.trusted_size(lane.from_origin, distance));
      // With this to spare, the first search is mostly the last.
      set_limit(i, multiply_add(rounding_error(lane.from_origin, distance), 2, distance));
    }
  }

  NEARFIELD_INLINE bool is_empty() const { return active_ == 0; }
  NEARFIELD_INLINE bool has_far_sample() const { return far_ != 0; }
  NEARFIELD_INLINE const Vec3<Real>& points() const { return points_; }
  NEARFIELD_INLINE const Real& reach() const { return reach_; }
  NEARFIELD_INLINE const Real& trusted_size() const { return trusted_size_; }
  /// The least distance in double precision so far, in the mesh's units.
  NEARFIELD_INLINE double distance(int i) const { return lanes_[i].distance; }

  /// search() must offer() every triangle, but may skip groups that it finds are not wanted.
  template <class Search>
  NEARFIELD_INLINE void run(const Search& search) {
    NEARFIELD_KEEP_ROLLED
    while (active_ != 0) {
      search();
      end_search();
    }
  }
  NEARFIELD_INLINE void end_search() {
    for (int i = 0; i < elements<Real>; ++i) {
      if (has(active_, i)) conclude(i);
    }
  }

  /// A bit for each sample that needs a group of triangles. None of those is larger than `size`,
  /// or has a computed squared distance below `bound`.
  NEARFIELD_INLINE unsigned wants(const Real& bound, float size) {
    const Real reach = reach_ + error_per_size * size;
    const unsigned near = at_most(bound, reach * reach) & active_;
    const unsigned doubted = at_most(trusted_size_, size);
    passed_over_ |= near & ~doubted;
    return near & doubted;
  }

  NEARFIELD_INLINE void offer(const Triangle& triangle, int id) {
    const Real squared = squared_distance(triangle, points_);
    const unsigned wanted = wants(squared, size_of(triangle));
    if (wanted == 0) return;
    const Real from_apex = squared_length(offset_from(triangle.apex, points_));
    for (int i = 0; i < elements<Real>; ++i) {
      if (!has(wanted, i)) continue;
      const Lane& lane = lanes_[i];
      const float error =
          rounding_error(lane.from_origin, ::sqrtf(element(from_apex, i)), triangle);
      if (::sqrtf(element(squared, i)) - error > lane.limit) continue;
      if (error <= lane.allowed_error) {
        passed_over_ |= 1U << i;
      } else if (id != lane.id) {
        measure(i, id);
      }
    }
  }

 private:
  struct Lane {
    std::int64_t offset;
    Vec3d position;
    float from_origin;
    float allowed_error;
    float limit = 0;  ///< Triangles that are truly farther do not matter.
    int id = -1;
    double distance = INFINITY;
  };

  NEARFIELD_INLINE static bool has(unsigned bits, int i) { return (bits >> i & 1) != 0; }

  /// In the frame, and rounded up.
  NEARFIELD_INLINE float local(double distance) const {
    return static_cast<float>(query_.frame.local_length(distance)) * (1 + 2 * float_epsilon);
  }

  NEARFIELD_INLINE void trust_nothing(int i) {
    lanes_[i].allowed_error = 0;
    set_element(trusted_size_, i, 0);
  }

  NEARFIELD_INLINE void set_limit(int i, float limit) {
    lanes_[i].limit = limit;
    set_element(reach_, i, (limit + rounding_error(lanes_[i].from_origin, 0)) * (1 + margin));
  }

  NEARFIELD_INLINE void measure(int i, int id) {
    Lane& lane = lanes_[i];
    const Facet facet = query_.mesh[id];
    const double distance = length(step_to_triangle(lane.position, facet.a, facet.b, facet.c));
    if (distance > lane.distance || (distance == lane.distance && id > lane.id)) return;
    lane.distance = distance;
    lane.id = id;
    set_limit(i, min(lane.limit, local(distance)));
  }

  /// Ends a sample's refinement, or prepares its second search.
  NEARFIELD_INLINE void conclude(int i) {
    const Lane& lane = lanes_[i];
    if (lane.id >= 0 && (has(passed_over_, i) || local(lane.distance) > lane.limit)) {
      passed_over_ &= ~(1U << i);
      trust_nothing(i);
      set_limit(i, local(lane.distance));
      return;
    }
    if (lane.id >= 0) query_.store_length(lane.offset, static_cast<float>(lane.distance), lane.id);
    active_ &= ~(1U << i);
  }

  const Query& query_;
  Vec3<Real> points_{0.0F, 0.0F, 0.0F};
  Real reach_ = 0.0F;  // the limit, and the error of a triangle without size
  Real trusted_size_ = 0.0F;
  Lane lanes_[elements<Real>] = {};
  // A bit for each sample:
  unsigned active_ = 0;
  unsigned far_ = 0;
  unsigned passed_over_ = 0;  // A trusted triangle could be closest.
};

/// Triangles in the mesh's order, without a tree.
struct TriangleSpan {
  const Triangle* triangles;
  int count;
};

NEARFIELD_INLINE void offer_triangles(const TriangleSpan& all, Refinement<float>& refinement,
                                      const Counter& counter) {
  for (int t = 0; t < all.count; ++t) refinement.offer(all.triangles[t], t);
  counter.add(Test::triangle, all.count);
}

}  // namespace nearfield::detail
