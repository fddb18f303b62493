// The coarse steps of culling: from the tree to a shortlist of nodes for a region of 16^3 samples,
// and from that to one for each of its blocks of 8^3.
#pragma once

#include <cstdint>

#include "kernels/distance/batch_culler.hpp"
#include "kernels/distance/shortlist.hpp"

namespace nearfield::detail {

template <int Side, int Width>
struct TreeScratch {
  Witnesses witnesses;
  Cube<Side> cube;
  // A ring of the nodes that wait to be opened: the first child of each, and its parts.
  int queue[2 * Shortlist<Width>::capacity];
  std::uint8_t queued_for[2 * Shortlist<Width>::capacity];
};

/// Queues the nodes of a `share`, and returns how many.
template <int Width>
NEARFIELD_INLINE int inherit_nodes(const ObbTree& tree, const Share<Width>& share,
                                   const Warp<Width>& warp, int* queue) {
  if (share.list == nullptr) {
    if (warp.lane == 0) queue[0] = 0;
    warp.sync();
    return 1;
  }
  int count = 0;
  share.list->for_each(0, share.list->length, warp, [&](const auto& entry) {
    const bool needed = share.has(entry);
    const int place = warp.claim(needed, count);
    if (needed || Width == 1)
      queue[place] = entry.ref.is_leaf() ? entry.ref.first : ~entry.ref.first;
  });
  // A list says what its nodes hold. In a loop of their own, the loads of the nodes overlap.
  for (int i = warp.lane; i < count; i += Width) {
    queue[i] = *(queue[i] >= 0 ? &tree.leaves[queue[i]] : &tree.parents[~queue[i]]);
  }
  warp.sync();
  return count;
}

/// Fills the `list` of a cube.
template <class Real, int Side, int Width>
NEARFIELD_INLINE void cull_tree(const Search& search, const Share<Width>& share,
                                const Warp<Width>& warp, TreeScratch<Side, Width>& scratch,
                                Shortlist<Width>& list) {
  constexpr int capacity = Shortlist<Width>::capacity;
  constexpr int wrap = 2 * capacity - 1;
  scratch.cube.place(search, share.corner, warp);
  const Parts parts = scratch.cube.parts();
  const Witness first_witness =
      share.list != nullptr ? share.witness() : witness_on(search.tree, 0, parts.low);
  BatchCuller<Real, Width> culler(search, parts, first_witness, warp, scratch.witnesses);

  int leaves = 0;
  int head = 0;
  int tail = inherit_nodes(search.tree, share, warp, scratch.queue);
  const auto keep = [&](const NodeRef& node, unsigned marks) {
    const bool to_list = (marks != 0) & node.is_leaf();
    const bool to_open = (marks != 0) & !node.is_leaf();
    const int listed = warp.claim(to_list, leaves);
    const int queued = warp.claim(to_open, tail) & wrap;
    // A CPU writes in any case, which is cheaper than guessing a branch wrong.
    if (to_list || Width == 1) list.set(listed, node, marks);
    if (to_open || Width == 1) {
      scratch.queue[queued] = node.first;
      scratch.queued_for[queued] = marks;
    }
  };

  // Level by level, for as long as the list is sure to hold all that is kept. An entry of the queue
  // stands for one node on the first level, and for `arity` siblings after that.
  for (int shift = 0; head < tail; shift = arity_bits) {
    const int room = capacity - 1 - leaves - (tail - head);
    const int opened = shift == 0 ? tail : min(tail - head, room / (arity - 1));
    if (opened < min(tail - head, tuning::fewest_opened)) break;
    const auto first_of = [&](int i) { return scratch.queue[(head + i) & wrap]; };
    shift == 0 ? culler.template cull_nodes<1, true>(opened, first_of, keep)
               : culler.template cull_nodes<arity, true>(opened, first_of, keep);
    head += opened;
  }

  NEARFIELD_KEEP_ROLLED
  for (int i = head + warp.lane; i < tail; i += Width) {
    list.set(leaves + i - head, {scratch.queue[i & wrap], 0}, scratch.queued_for[i & wrap]);
  }
  for (int own = warp.lane; own < 8; own += Width) list.witnesses[own] = scratch.witnesses.get(own);
  if (warp.lane == 0) {
    list.corner = share.corner;
    list.leaves = leaves;
    list.length = leaves + tail - head;
  }
}

}  // namespace nearfield::detail
