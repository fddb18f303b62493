// What a wide walk searches for: first the answers in float, and then the triangles that their
// refinement needs. Many lanes work on one packet at a time, so they change it atomically.
#pragma once

#include <climits>

#include "kernels/distance/refinement.hpp"
#include "kernels/distance/wide_walk.hpp"

namespace nearfield::detail {

template <class Real, bool TrackIds>
class NearestPacket {
 public:
  static constexpr int size = elements<Real>;

  /// The nearer the node `seed` is, the fewer nodes are opened.
  NEARFIELD_INLINE void set(int i, const Search& search, const Vec3d& position, int seed) {
    const ObbTree& tree = search.tree;
    const Vec3f point = search.frame.local(position);
    const Triangle& near = tree.triangles[tree.nodes[seed].central_triangle].triangle;
    const float farthest = min(search.tolerance.squared_too_far(point), search.squared_reach());
    set_elements(points_, i, point);
    limits_.of[i] = bit_cast<unsigned>(min(farthest, squared_distance(near, point)));
    if (TrackIds) closest_[i] = ~0ULL << 32 | INT_MAX;
  }

  template <int Width>
  NEARFIELD_INLINE bool wants(const Search& search, const Node& node, const Warp<Width>& warp,
                              bool active) {
    const Vec3<Real> points = points_;
    // Many nodes are opened before any leaf is reached, so each helps to lower the limits.
    const Real upper_bound = squared_upper_bound(search.tree, node, points);
    const Real bound = squared_distance(node, points);
    Real limits = lower(upper_bound, warp, active);
    if (search.tree.fine_boxes != nullptr)
      limits = search.tolerance.unless_too_near(limits, points);
    return least_element(bound - limits) <= 0;
  }

  template <int Width>
  NEARFIELD_INLINE void measure(const Search& search, int t, const Warp<Width>& warp, bool active) {
    const ObbTree& tree = search.tree;
    const Real squared =
        squared_distance(tree.triangles[t].triangle, Vec3<Real>(points_), search.to_vertices);
    const unsigned least = at_most(squared, lower(squared, warp, active));
    if (!TrackIds || !active || least == 0) return;
    const unsigned id = tree.triangle_ids[t];
    NEARFIELD_UNROLL
    for (int i = 0; i < size; ++i) {
      const unsigned long long bits = bit_cast<unsigned>(element(squared, i));
      if ((least >> i & 1) != 0) lower_atomically(closest_[i], bits << 32 | id);
    }
  }

  NEARFIELD_INLINE float squared(int i) const { return bit_cast<float>(limits_.of[i]); }
  NEARFIELD_INLINE int id(int i) const { return TrackIds ? closest_[i] & INT_MAX : 0; }

 private:
  /// The bits of floats that are not negative, which atomics can order as integers.
  struct alignas(Real) Limits {
    unsigned of[size];
  };

  /// Returns the limits once all lanes have lowered them.
  template <int Width>
  NEARFIELD_INLINE Real lower(const Real& squared, const Warp<Width>& warp, bool active) {
    const Real before = limits();
    if (warp.vote(active & (least_element(squared - before) < 0)) == 0) return before;
    warp.sync();
    NEARFIELD_UNROLL
    for (int i = 0; i < size; ++i) {
      if (active & (element(squared, i) < element(before, i))) {
        lower_atomically(limits_.of[i], bit_cast<unsigned>(element(squared, i)));
      }
    }
    warp.sync();
    return limits();
  }

  NEARFIELD_INLINE Real limits() const {
    const Limits bits = limits_;
    Real values = 0.0F;
    NEARFIELD_UNROLL
    for (int i = 0; i < size; ++i) set_element(values, i, bit_cast<float>(bits.of[i]));
    return values;
  }

  Vec3<Real> points_;
  Limits limits_;  // No sample's squared distance is greater. In the end they are equal.
  unsigned long long closest_[size];  // a squared distance above a triangle's id
};

/// Lists for each of eight samples the triangles that the first search of its Refinement wants.
class SuspectsPacket {
 public:
  static constexpr int size = 8;

  NEARFIELD_INLINE void set(int i, const Refinement<float>& refinement) {
    const bool searches = !refinement.is_empty() && !refinement.has_far_sample();
    set_elements(points_, i, refinement.points());
    reach_.set(i, refinement.reach());
    trusted_size_.set(i, searches ? refinement.trusted_size() : INFINITY);
    counts_[i] = 0;
  }

  template <int Width>
  NEARFIELD_INLINE bool wants(const Search& /*search*/, const Node& node,
                              const Warp<Width>& /*warp*/, bool /*active*/) const {
    const Real bound = squared_distance(node, Vec3<Real>(points_));
    return least_element(excess(bound, 2 * node.ball.radius)) <= 0;
  }

  template <int Width>
  NEARFIELD_INLINE void measure(const Search& search, int t, const Warp<Width>& /*warp*/,
                                bool active) {
    const ObbTree& tree = search.tree;
    const Triangle triangle = tree.triangles[t].triangle;
    const Real squared = squared_distance(triangle, Vec3<Real>(points_));
    unsigned wanted = active ? at_most(excess(squared, size_of(triangle)), 0.0F) : 0;
    while (wanted != 0) {
      const int i = highest_bit(wanted);
      wanted ^= 1U << i;
      if (const int place = increment_atomically(counts_[i]); place < room) suspects_[i][place] = t;
    }
  }

  /// False if the list does not settle the sample, which then needs a walk of its own.
  NEARFIELD_INLINE bool refine(int i, const ObbTree& tree, Refinement<float>& refinement) const {
    const int count = counts_[i];
    if (refinement.has_far_sample() || count > room) return false;
    if (count == 0) return true;
    // A triangle that was passed over as trusted might compete with these.
    if (refinement.trusted_size() > 0) return false;
    NEARFIELD_KEEP_ROLLED
    for (int k = 0; k < count; ++k) {
      const int t = suspects_[i][k];
      refinement.offer(tree.triangles[t].triangle, tree.triangle_ids[t]);
    }
    refinement.end_search();
    return refinement.is_empty();
  }

 private:
  using Real = Float8<OneFloat>;
  static constexpr int room = 8;

  /// Positive where Refinement::wants() says no.
  NEARFIELD_INLINE Real excess(const Real& bound, float size) const {
    const Real reach = Real(reach_) + error_per_size * size;
    return max(bound - reach * reach, Real(trusted_size_) - size);
  }

  Vec3<Real> points_;
  Real reach_, trusted_size_;
  int counts_[size];
  int suspects_[size][room];
};

}  // namespace nearfield::detail
