// Searching the OBB tree with a node in each lane of a warp. The warp has one stack for a few
// packets of samples. Each step takes as many nodes off it as there are lanes, and each lane tests
// its node against the packet that asked for it. So no lane idles while another goes its own way.
//
// A packet is a Float8 of neighbours, which fetch a node once for all eight, or one lone sample.
#pragma once

#include <climits>
#include <cstdint>

#include "kernels/distance/obb_tree.hpp"
#include "kernels/distance/search.hpp"
#include "kernels/distance/tuning.hpp"
#include "portability/warp.hpp"

namespace nearfield::detail {

template <class Real, int Width>
struct WideScratch {
  static constexpr int most_packets = 8;

  /// The bits of floats that are not negative, which atomics can order as integers.
  struct alignas(Real) Limits {
    unsigned of[elements<Real>];
  };
  struct Packet {
    Vec3<Real> points;
    Limits limits;  ///< No sample's squared distance is greater. In the end they are equal.
    unsigned long long closest[elements<Real>];  ///< a squared distance above a triangle's id
  } packets[most_packets];

  // An entry is a packet's number, plus most_packets times a group of siblings or a triangle.
  static constexpr int roomy = 4 * Width;
  unsigned groups[roomy + (arity - 1) * obb_tree_max_depth];
  unsigned triangles[Width * (1 + tuning::leaf_size)];
};

template <class Real, bool TrackIds, int Width>
class WideWalk {
 public:
  using Scratch = WideScratch<Real, Width>;
  static constexpr int each = elements<Real>;

  NEARFIELD_INLINE WideWalk(const Search& search, const Warp<Width>& warp, Scratch& scratch)
      : search_(search), tree_(search.tree), warp_(warp), scratch_(scratch) {}

  /// For one lane to call. The nearer the node `seed` is, the fewer nodes are opened.
  NEARFIELD_INLINE void set_sample(int i, const Vec3d& position, int seed) {
    const Vec3f point = search_.frame.local(position);
    const Triangle& near = tree_.triangles[tree_.nodes[seed].central_triangle].triangle;
    const float limit = min(min(search_.tolerance.squared_too_far(point), search_.squared_reach()),
                            squared_distance(near, point));
    Packet& packet = scratch_.packets[i / each];
    set_elements(packet.points, i % each, point);
    packet.limits.of[i % each] = bit_cast<unsigned>(limit);
    if (TrackIds) packet.closest[i % each] = ~0ULL << 32 | INT_MAX;
  }

  NEARFIELD_INLINE void run(int packets) {
    keep(tree_.nodes[0].ref, warp_.lane, warp_.lane < packets);
    NEARFIELD_KEEP_ROLLED
    while (groups_ + triangles_ > 0) {
      if (triangles_ >= Width || groups_ == 0) {
        measure_triangles();
      } else {
        test_nodes();
      }
    }
  }

  NEARFIELD_INLINE float squared(int i) const {
    return bit_cast<float>(scratch_.packets[i / each].limits.of[i % each]);
  }
  NEARFIELD_INLINE int id(int i) const {
    return TrackIds ? static_cast<int>(scratch_.packets[i / each].closest[i % each] & INT_MAX) : 0;
  }

 private:
  using Packet = typename Scratch::Packet;
  static constexpr unsigned most_packets = Scratch::most_packets;

  NEARFIELD_INLINE void test_nodes() {
    // On a crowded stack it opens one group at a time, for which the rest is sure to be enough.
    const int room = max((Scratch::roomy - groups_) / (arity - 1), 1);
    const int opened = min(min(groups_, room), Width / arity);
    groups_ -= opened;
    const unsigned entry = scratch_.groups[groups_ + min(warp_.lane / arity, opened - 1)];
    const bool active = warp_.lane < opened * arity;
    // Siblings lie together, after the root.
    const Node node = tree_.nodes[1 + entry / most_packets * arity + warp_.lane % arity];
    const Vec3f apex = tree_.triangles[node.central_triangle].triangle.apex;
    Packet& packet = scratch_.packets[entry % most_packets];
    const Vec3<Real> points = packet.points;
    const Real bound = squared_distance(node, points);

    // Many nodes are opened before any leaf is reached, so each offers a corner as an upper bound.
    const Real to_apex = squared_length(offset_from(apex, points));
    const Real limits =
        lower(packet, multiply_add(to_apex, 1 + 4 * margin, least_length * least_length), active);
    Real excess = bound - limits;
    if (tree_.fine_boxes != nullptr) {
      // A sample that is sure to be refined stops here.
      excess = by_sign(search_.tolerance.squared_too_near(points) - limits, excess, 1.0F);
    }
    keep(node.ref, entry % most_packets, active & (least_element(excess) <= 0));
    search_.results.counter.add(warp_, Test::node, opened * arity, each);
  }

  NEARFIELD_INLINE void measure_triangles() {
    const int count = min(triangles_, Width);
    triangles_ -= count;
    const unsigned entry = scratch_.triangles[triangles_ + min(warp_.lane, count - 1)];
    const bool active = warp_.lane < count;
    Packet& packet = scratch_.packets[entry % most_packets];
    const Triangle triangle = tree_.triangles[entry / most_packets].triangle;
    const Real squared = squared_distance(triangle, Vec3<Real>(packet.points));
    const unsigned least = at_most(squared, lower(packet, squared, active));
    if (TrackIds && active && least != 0) {
      const unsigned id = tree_.triangle_ids[entry / most_packets];
      NEARFIELD_UNROLL
      for (int i = 0; i < each; ++i) {
        const unsigned long long bits = bit_cast<unsigned>(element(squared, i));
        if ((least >> i & 1) != 0) lower_atomically(packet.closest[i], bits << 32 | id);
      }
    }
    warp_.sync();
    search_.results.counter.add(warp_, Test::triangle, count, each);
  }

  /// Returns the packet's limits once all lanes have lowered them.
  NEARFIELD_INLINE Real lower(Packet& packet, const Real& squared, bool active) {
    const Real before = limits_of(packet);
    if (warp_.vote(active & (least_element(squared - before) < 0)) == 0) return before;
    warp_.sync();
    NEARFIELD_UNROLL
    for (int i = 0; i < each; ++i) {
      if (active & (element(squared, i) < element(before, i))) {
        lower_atomically(packet.limits.of[i], bit_cast<unsigned>(element(squared, i)));
      }
    }
    warp_.sync();
    return limits_of(packet);
  }

  NEARFIELD_INLINE static Real limits_of(const Packet& packet) {
    const typename Scratch::Limits bits = packet.limits;
    Real limits = 0.0F;
    NEARFIELD_UNROLL
    for (int i = 0; i < each; ++i) set_element(limits, i, bit_cast<float>(bits.of[i]));
    return limits;
  }

  NEARFIELD_INLINE void keep(const NodeRef& node, unsigned packet, bool wanted) {
    const bool to_open = wanted & !node.is_leaf();
    const int place = warp_.claim(to_open, groups_);
    if (to_open) scratch_.groups[place] = unsigned(node.first) / arity * most_packets + packet;

    const int count = wanted ? node.triangles : 0;
    if (warp_.vote(count != 0) != 0) {
      unsigned* own = scratch_.triangles + warp_.claim_many(count, triangles_);
      NEARFIELD_UNROLL
      for (int k = 0; k < tuning::leaf_size; ++k) {
        if (k < count) own[k] = (node.first + k) * most_packets + packet;
      }
    }
    warp_.sync();
  }

  const Search& search_;
  const ObbTree& tree_;
  Warp<Width> warp_;
  Scratch& scratch_;
  int groups_ = 0;
  int triangles_ = 0;
};

}  // namespace nearfield::detail
