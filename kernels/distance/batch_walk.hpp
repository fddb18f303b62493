// The wide walk as a CPU takes it, for one packet of eight samples. Where a warp has lanes, this
// has a loop over a batch of nodes. Its steps do not branch or wait for one another, and what the
// next batch needs is fetched meanwhile.
#pragma once

#include <cstdint>

#include "kernels/distance/tuning.hpp"
#include "kernels/distance/walk.hpp"

namespace nearfield::detail {

/// The packet is one of Walk's. It also gives its points(), and says if it wants() a node. Many
/// nodes are opened before any leaf is reached, so each sets it a limit, unless it
/// `knows_its_reach`.
template <class Packet>
class BatchWalk {
  using Real = typename Packet::Lanes;

 public:
  NEARFIELD_INLINE BatchWalk(const Search& search, Packet& packet)
      : tree_(search.tree), counter_(search.results.counter), packet_(packet) {}

  NEARFIELD_INLINE void run() {
    keep(tree_.nodes[0].ref, true);
    while (groups_ + triangles_ > 0) {
      measure_triangles();
      test_nodes();
    }
  }

  /// The first of the last leaves that it measured: a seed for the next packet.
  NEARFIELD_INLINE int near_triangle() const { return near_triangle_; }

 private:
  static constexpr int batch = 8;  // groups of siblings
  static constexpr int roomy = 16 * batch;

  NEARFIELD_INLINE void test_nodes() {
    const int opened = min(min(groups_, max((roomy - groups_) / (arity - 1), 1)), int{batch});
    groups_ -= opened;
    counter_.add(Test::node, opened * arity, Packet::size);
    const Vec3<Real> points = packet_.points();

    const Node* passed[batch * arity];
    Real bounds[batch * arity];
    int count = 0;
    for (int g = 0; g < opened; ++g) {
      const Node* siblings = tree_.nodes + stack_[groups_ + g];
      for (int k = 0; k < arity; ++k) {
        passed[count] = siblings + k;
        bounds[count] = squared_distance(siblings[k], points);
        count += packet_.wants(siblings[k], bounds[count]) ? 1 : 0;
      }
    }
    for (int i = 0; i < count; ++i) {
      fetch_below(passed[i]->ref);
      if constexpr (!Packet::knows_its_reach) packet_.limit_to(upper_bound(*passed[i], points));
    }
    for (int i = 0; i < count; ++i) {
      keep(passed[i]->ref, Packet::knows_its_reach || packet_.wants(*passed[i], bounds[i]));
    }
  }

  /// A corner says little of the middle of a sliver, so in a slender node it is a whole triangle's.
  NEARFIELD_INLINE Real upper_bound(const Node& node, const Vec3<Real>& points) const {
    if (node.box.half.x < 16 * node.box.half.z) return squared_upper_bound(tree_, node, points);
    if (node.ref.is_leaf()) return INFINITY;  // Its triangles come next in any case.
    counter_.add(Test::triangle, 1, Packet::size);
    return just_above(squared_distance(tree_.triangles[node.central_triangle].triangle, points));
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
    counter_.add(Test::triangle, triangles_, Packet::size);
    for (int i = 0; i < triangles_; ++i) packet_.measure(tree_, {waiting_[i], 1});
    near_triangle_ = triangles_ != 0 ? waiting_[0] : near_triangle_;
    triangles_ = 0;
  }

  ObbTree tree_;
  Counter counter_;
  Packet& packet_;
  int near_triangle_ = 0;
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
    FloatPacket<Real8, TrackIds> packet(search, points[first / 8]);
    packet.measure(search.tree, {seed, 1});
    BatchWalk walk(search, packet);
    walk.run();
    seed = walk.near_triangle();
    for (int i = 0; i < 8; ++i) {
      if (offsets[first + i] < 0) continue;
      search.store(offsets[first + i], packet.nearest().squared[i], packet.nearest().id[i]);
    }
  }
}

}  // namespace nearfield::detail
