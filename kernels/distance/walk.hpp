// Searching the OBB tree for a packet of samples, which opens a node if any of them needs it. The
// packet is a warp with a sample in each lane, or a Float8 on a CPU, or one lone sample.
#pragma once

#include <cstdint>

#include "kernels/distance/nearest.hpp"
#include "kernels/distance/obb_tree.hpp"
#include "kernels/distance/search.hpp"
#include "portability/warp.hpp"

namespace nearfield::detail {

/// The nodes that a packet has put off. All its lanes share one.
struct WalkStack {
  int nodes[(arity - 1) * obb_tree_max_depth];
};

template <class Bound>
struct NodeTest {
  bool wanted;
  Bound bound;  ///< Of siblings, that with the least is opened first.
};

/// A lane's samples, and their answers in float.
template <class Real, bool TrackIds = true>
class FloatPacket {
 public:
  using Lanes = Real;

  NEARFIELD_INLINE FloatPacket(const Search& search, const Vec3<Real>& points)
      : points_(points),
        nearest_(min(search.tolerance.squared_too_far(points), search.squared_reach())),
        too_near_(search.tree.fine_boxes != nullptr ? search.tolerance.squared_too_near(points)
                                                    : Real(-1.0F)),
        to_vertices_(search.to_vertices) {}

  NEARFIELD_INLINE NodeTest<float> test(const ObbTree& tree, int node) const {
    const Real bound = squared_distance(tree.nodes[node], points_);
    return {wants(tree.nodes[node], bound), element(bound, 0)};
  }
  NEARFIELD_INLINE bool wants(const Node& /*node*/, const Real& bound) const {
    return (at_most(bound, nearest_.squared) & searching_) != 0;
  }
  NEARFIELD_INLINE void measure(const ObbTree& tree, NodeRef leaf) {
    for (int t = leaf.first; t < leaf.first + leaf.triangles; ++t) {
      nearest_.offer(squared_distance(tree.triangles[t].triangle, points_, to_vertices_),
                     [&](int) { return tree.triangle_ids[t]; });
    }
    searching_ = ~at_most(nearest_.squared, too_near_);
  }
  /// Some triangle must be strictly nearer, so that its id comes to replace the one that is held.
  NEARFIELD_INLINE void limit_to(const Real& squared) {
    nearest_.squared = min(nearest_.squared, squared);
  }

  NEARFIELD_INLINE const Nearest<Real, TrackIds>& nearest() const { return nearest_; }
  NEARFIELD_INLINE const Vec3<Real>& points() const { return points_; }
  static constexpr int size = elements<Real>;
  static constexpr bool knows_its_reach = false;

 private:
  Vec3<Real> points_;
  Nearest<Real, TrackIds> nearest_;
  Real too_near_;
  bool to_vertices_;
  unsigned searching_ = ~0U;
};

/// A `Packet` has `size` samples. It can test() a node and measure() a leaf.
template <class Packet, int Width>
class Walk {
 public:
  NEARFIELD_INLINE Walk(const ObbTree& tree, Packet& packet, const Warp<Width>& warp,
                        WalkStack& stack)
      : tree_(tree), packet_(packet), warp_(warp), stack_(stack) {}

  NEARFIELD_INLINE TestsMade climb_from(int seed) {
    descend(seed);
    for (int node = seed; node != 0; node = tree_.parents[node]) {
      // Siblings lie together, after the root.
      for (int other = 1; other < arity; ++other) descend(((node - 1) ^ other) + 1);
    }
    return made_;
  }

 private:
  NEARFIELD_INLINE void descend(int top) {
    for (int index = top;; index = pop()) {
      ++made_.nodes;
      // The best distance may have shrunk since this node was put off.
      if (warp_.vote(packet_.test(tree_, index).wanted) != 0) {
        while (index >= 0) index = open(tree_.nodes[index].ref);
      }
      if (waiting_ == 0) return;
    }
  }

  /// Returns the nearest child that is wanted, or -1, and puts off the others.
  NEARFIELD_INLINE int open(const NodeRef node) {
    if (node.is_leaf()) {
      made_.triangles += node.triangles;
      packet_.measure(tree_, node);
      return -1;
    }
    made_.nodes += arity;
    int next = -1;
    decltype(packet_.test(tree_, 0).bound) next_bound = 0;
    for (int child = node.first; child < node.first + arity; ++child) {
      const auto test = packet_.test(tree_, child);
      if (warp_.vote(test.wanted) == 0) continue;
      const auto bound = warp_.from(test.bound, 0);
      const bool nearer = next < 0 || bound < next_bound;
      if (next >= 0) push(nearer ? next : child);
      next = nearer ? child : next;
      next_bound = nearer ? bound : next_bound;
    }
    return next;
  }

  NEARFIELD_INLINE void push(int node) {
    if (warp_.lane == 0) stack_.nodes[waiting_] = node;
    ++waiting_;
  }
  NEARFIELD_INLINE int pop() {
    --waiting_;
    return warp_.from(warp_.lane == 0 ? stack_.nodes[waiting_] : 0, 0);
  }

  const ObbTree& tree_;
  Packet& packet_;
  Warp<Width> warp_;
  WalkStack& stack_;
  int waiting_ = 0;
  TestsMade made_;
};

/// Searches the whole tree, beginning at the node `seed`. If the closest triangle is near that
/// node, most of the others fail their first test.
template <class Packet, int Width>
NEARFIELD_INLINE void walk(const Search& search, Packet& packet, int seed, const Warp<Width>& warp,
                           WalkStack& stack) {
  const TestsMade made = Walk<Packet, Width>(search.tree, packet, warp, stack).climb_from(seed);
  search.results.counter.add(warp, Test::node, made.nodes, Width * Packet::size);
  search.results.counter.add(warp, Test::triangle, made.triangles, Width * Packet::size);
}

/// One sample, alone.
NEARFIELD_INLINE Nearest<float> walk_alone(const Search& search, const Vec3d& position, int seed) {
  WalkStack stack;
  FloatPacket<float> packet(search, search.frame.local(position));
  walk(search, packet, seed, Warp<1>{0}, stack);
  return packet.nearest();
}

/// The leaf that is closest to a sample in the middle of a brick, or the root if none is in reach.
NEARFIELD_INLINE int find_seed(Search search, int brick) {
  search.tree.triangle_ids = search.tree.leaves;
  const int middle = search.samples.on_grid() ? 7 : brick_size / 2;
  const int leaf = walk_alone(search, search.in_brick(brick, middle).position, 0).id[0];
  return leaf == INT_MAX ? 0 : leaf;
}

/// Answers a brick, a packet at a time.
template <class Real, bool TrackIds, int Width>
NEARFIELD_INLINE void walk_brick(const Search& search, int brick, int seed, const Warp<Width>& warp,
                                 WalkStack& stack) {
  constexpr int each = elements<Real>;
  for (int first = warp.lane * each; first < brick_size; first += Width * each) {
    Vec3<Real> point{0.0F, 0.0F, 0.0F};
    std::int64_t offsets[each];
    for (int i = 0; i < each; ++i) {
      const Sample sample = search.in_brick(brick, first + i);
      set_elements(point, i, search.frame.local(sample.position));
      offsets[i] = sample.offset;
    }
    FloatPacket<Real, TrackIds> packet(search, point);
    walk(search, packet, seed, warp, stack);
    const auto& nearest = packet.nearest();
    for (int i = 0; i < each; ++i) {
      if (offsets[i] < 0) continue;
      search.store(offsets[i], element(nearest.squared, i), nearest.id[i]);
    }
  }
}

}  // namespace nearfield::detail
