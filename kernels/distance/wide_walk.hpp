// Searching the OBB tree with a node in each lane of a warp. The warp has one stack for a few
// packets of samples. Each step takes as many nodes off it as there are lanes, and each lane tests
// its node against the packet that asked for it. So no lane idles while another goes its own way.
//
// A packet is a Float8 of neighbours, which fetch a node once for all eight, or one lone sample.
#pragma once

#include "kernels/distance/obb_tree.hpp"
#include "kernels/distance/search.hpp"
#include "kernels/distance/tuning.hpp"
#include "portability/warp.hpp"

namespace nearfield::detail {

constexpr unsigned most_wide_packets = brick_size / 8;

/// An entry is a packet's number, plus most_wide_packets times a group of siblings or a triangle.
template <int Width>
struct WideStacks {
  static constexpr int roomy = 4 * Width;
  unsigned groups[roomy + (arity - 1) * obb_tree_max_depth];
  unsigned triangles[Width * (1 + tuning::leaf_size)];
};

/// A `Packet` lies in scratch and has `size` samples. All lanes together ask theirs if it wants() a
/// node, or have it measure() a triangle. Lanes that are not `active` have nothing of their own.
template <class Packet, int Width>
class WideWalk {
 public:
  struct Scratch {
    Packet packets[most_wide_packets];
    WideStacks<Width> stacks;
  };

  NEARFIELD_INLINE WideWalk(const Search& search, const Warp<Width>& warp, Scratch& scratch)
      : search_(search), warp_(warp), packets_(scratch.packets), stacks_(scratch.stacks) {}

  NEARFIELD_INLINE void run(int packets) {
    keep(search_.tree.nodes[0].ref, warp_.lane, warp_.lane < packets);
    NEARFIELD_KEEP_ROLLED
    while (groups_ + triangles_ > 0) {
      if (triangles_ >= Width || groups_ == 0) {
        measure_triangles();
      } else {
        test_nodes();
      }
    }
  }

 private:
  NEARFIELD_INLINE void test_nodes() {
    // On a crowded stack it opens one group at a time, for which the rest is sure to be enough.
    const int room = max((WideStacks<Width>::roomy - groups_) / (arity - 1), 1);
    const int opened = min(min(groups_, room), Width / arity);
    groups_ -= opened;
    const unsigned entry = stacks_.groups[groups_ + min(warp_.lane / arity, opened - 1)];
    warp_.sync();
    const unsigned packet = entry % most_wide_packets;
    const bool active = warp_.lane < opened * arity;
    // Siblings lie together, after the root.
    const Node node =
        search_.tree.nodes[1 + entry / most_wide_packets * arity + warp_.lane % arity];
    keep(node.ref, packet, active & packets_[packet].wants(search_, node, warp_, active));
    search_.results.counter.add(warp_, Test::node, opened * arity, Packet::size);
  }

  NEARFIELD_INLINE void measure_triangles() {
    const int count = min(triangles_, Width);
    triangles_ -= count;
    const unsigned entry = stacks_.triangles[triangles_ + min(warp_.lane, count - 1)];
    const auto triangle = static_cast<int>(entry / most_wide_packets);
    packets_[entry % most_wide_packets].measure(search_, triangle, warp_, warp_.lane < count);
    warp_.sync();
    search_.results.counter.add(warp_, Test::triangle, count, Packet::size);
  }

  NEARFIELD_INLINE void keep(const NodeRef& node, unsigned packet, bool wanted) {
    const auto first = static_cast<unsigned>(node.first);
    const bool to_open = wanted & !node.is_leaf();
    const int place = warp_.claim(to_open, groups_);
    if (to_open) stacks_.groups[place] = first / arity * most_wide_packets + packet;

    const int count = wanted ? node.triangles : 0;
    if (warp_.vote(count != 0) != 0) {
      unsigned* own = stacks_.triangles + warp_.claim_many(count, triangles_);
      NEARFIELD_UNROLL
      for (int k = 0; k < tuning::leaf_size; ++k) {
        if (k < count) own[k] = (first + k) * most_wide_packets + packet;
      }
    }
    warp_.sync();
  }

  const Search& search_;
  Warp<Width> warp_;
  Packet* packets_;
  WideStacks<Width>& stacks_;
  int groups_ = 0;
  int triangles_ = 0;
};

}  // namespace nearfield::detail
