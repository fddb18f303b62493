// The wide walk as a CPU takes it, for one packet of eight samples. Where a warp has lanes, this
// has a loop over a batch of nodes. Its steps do not branch or wait for one another, and what the
// next batch needs is fetched meanwhile.
#pragma once

#include <cstdint>

#include "kernels/distance/nearest.hpp"
#include "kernels/distance/search.hpp"
#include "kernels/distance/tuning.hpp"

namespace nearfield::detail {

template <class Real8, bool TrackIds>
class BatchWalk {
 public:
  /// The nearer the triangle `seed` is, the fewer nodes are opened.
  NEARFIELD_INLINE BatchWalk(const Search& search, const Vec3<Real8>& points, int seed)
      : search_(search),
        tree_(search.tree),
        points_(points),
        nearest_(min(search.tolerance.squared_too_far(points), search.squared_reach())),
        limits_(min(nearest_.squared, squared_distance(tree_.triangles[seed].triangle, points))),
        near_triangle_(seed) {
    keep(tree_.nodes[0].ref, true);
    while (groups_ + triangles_ > 0) {
      measure_triangles();
      test_nodes();
    }
  }

  NEARFIELD_INLINE float squared(int i) const { return limits_[i]; }
  NEARFIELD_INLINE int id(int i) const { return nearest_.id[i]; }
  /// A seed for the next packet.
  NEARFIELD_INLINE int near_triangle() const { return near_triangle_; }

 private:
  static constexpr int batch = 8;  // groups of siblings
  static constexpr int roomy = 16 * batch;

  NEARFIELD_INLINE void test_nodes() {
    const int opened = min(min(groups_, max((roomy - groups_) / (arity - 1), 1)), int{batch});
    groups_ -= opened;
    search_.results.counter.add(Test::node, opened * arity, 8);
    const Vec3<Real8> points = points_;
    Real8 limits = limits_;

    const Node* passed[batch * arity];
    Real8 bounds[batch * arity];
    int count = 0;
    for (int g = 0; g < opened; ++g) {
      const Node* siblings = tree_.nodes + stack_[groups_ + g];
      for (int k = 0; k < arity; ++k) {
        const Real8 bound = squared_distance(siblings[k], points);
        passed[count] = siblings + k;
        bounds[count] = bound;
        count += at_most(bound, limits) != 0 ? 1 : 0;
      }
    }
    for (int i = 0; i < count; ++i) {
      fetch_below(passed[i]->ref);
      limits = min(limits, squared_upper_bound(tree_, *passed[i], points));
    }
    limits_ = limits;
    if (tree_.fine_boxes != nullptr) limits = search_.tolerance.unless_too_near(limits, points);
    for (int i = 0; i < count; ++i) keep(passed[i]->ref, at_most(bounds[i], limits) != 0);
  }

  NEARFIELD_INLINE void fetch_below(const NodeRef& node) const {
    const void* below = node.is_leaf() ? static_cast<const void*>(tree_.triangles + node.first)
                                       : tree_.nodes + node.first;
    for (int line = 0; line < 4; ++line) prefetch(static_cast<const char*>(below) + 64 * line);
  }

  /// It writes in any case, which is cheaper than guessing a branch wrong.
  NEARFIELD_INLINE void keep(const NodeRef node, bool wanted) {
    stack_[groups_] = node.first;
    groups_ += wanted & !node.is_leaf();
    for (int k = 0; k < tuning::leaf_size; ++k) waiting_[triangles_ + k] = node.first + k;
    triangles_ += wanted * node.triangles;
  }

  NEARFIELD_INLINE void measure_triangles() {
    search_.results.counter.add(Test::triangle, triangles_, 8);
    for (int i = 0; i < triangles_; ++i) {
      const int t = waiting_[i];
      const Real8 squared =
          squared_distance(tree_.triangles[t].triangle, points_, search_.to_vertices);
      const bool improves = at_most(squared, limits_) != 0;
      near_triangle_ = improves ? t : near_triangle_;
      limits_ = min(limits_, squared);
      if (TrackIds && improves) nearest_.offer(squared, [&](int) { return tree_.triangle_ids[t]; });
    }
    triangles_ = 0;
  }

  const Search& search_;
  const ObbTree& tree_;
  Vec3<Real8> points_;
  Nearest<Real8, TrackIds> nearest_;
  Real8 limits_;  // No sample's squared distance is greater. In the end they are equal.
  int near_triangle_;
  int groups_ = 0;
  int triangles_ = 0;
  int stack_[roomy + (arity - 1) * obb_tree_max_depth + 1];  // the first of each group
  int waiting_[(batch * arity + 1) * tuning::leaf_size];
};

/// Answers a brick, a packet at a time. The nearer the node `near` is, the better.
template <class Real8, bool TrackIds>
NEARFIELD_INLINE void walk_brick_in_batches(const Search& search, int brick, int near) {
  Vec3<Real8> points[brick_size / 8];
  std::int64_t offsets[brick_size];
  for (int i = 0; i < brick_size; ++i) {
    const Sample sample = search.in_brick(brick, i);
    set_elements(points[i / 8], i % 8, search.frame.local(sample.position));
    offsets[i] = sample.offset;
  }
  int seed = search.tree.nodes[near].central_triangle;
  for (int first = 0; first < brick_size; first += 8) {
    const BatchWalk<Real8, TrackIds> walk(search, points[first / 8], seed);
    seed = walk.near_triangle();
    for (int i = 0; i < 8; ++i) {
      if (offsets[first + i] < 0) continue;
      search.store(offsets[first + i], walk.squared(i), walk.id(i));
    }
  }
}

}  // namespace nearfield::detail
