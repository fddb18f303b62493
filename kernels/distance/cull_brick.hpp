// The fine step of culling: from a block's shortlist down to the triangles that each cell of a
// brick needs, and from those to the answers.
#pragma once

#include <cstdint>

#include "kernels/distance/batch_culler.hpp"
#include "kernels/distance/cell_answers.hpp"
#include "kernels/distance/shortlist.hpp"

namespace nearfield::detail {

/// In place of a seed: the brick has its answers.
constexpr int answered = -1;

/// Whether bricks need TriangleBound::exact. The vertices of a long sliver say little of its
/// middle.
NEARFIELD_INLINE bool has_long_triangles(const Search& search) {
  const double spacing = search.frame.local_length(max_component(search.samples.grid.spacing));
  return search.tolerance.largest_triangle > 2 * region_side * spacing;
}

template <class Reals, int Width, bool TrackIds>
struct BrickScratch {
  using Sizes = tuning::Lists<Width>;

  Witnesses witnesses;
  Cube<brick_side> cube;
  CellAnswers<typename Reals::Cells, Width, TrackIds> answers;
  int queue[Sizes::queue];  ///< a ring of the nodes that wait to be opened: the first child of each
  int triangles[Sizes::triangles + tuning::leaf_size];
  unsigned pairs[8 * Sizes::batch + Width];  ///< 8 * a triangle + a group of cells
};

template <TriangleBound Bound, class Reals, int Width, bool TrackIds>
class BrickCull {
 public:
  NEARFIELD_INLINE BrickCull(const Search& search, const Witness& witness, const Warp<Width>& warp,
                             BrickScratch<Reals, Width, TrackIds>& scratch)
      : search_(search),
        warp_(warp),
        scratch_(scratch),
        culler_(search, scratch.cube.parts(), witness, warp, scratch.witnesses) {}

  /// Gathers triangles until it has a batch, and measures that. Returns false if the brick needs
  /// more nodes than the queue holds.
  NEARFIELD_INLINE bool search(const Share<Width>& brick) {
    const Shortlist<Width>& list = *brick.list;
    const int leaves = list.leaves;
    list.for_each(leaves, list.length, warp_,
                  [&](const auto& entry) { enqueue(entry.ref, brick.has(entry)); });

    for (int taken = 0;;) {
      const bool gathered = taken == leaves && head_ == tail_;
      if (gathered || triangles_ >= Sizes::batch) {
        const bool last = gathered && triangles_ <= Sizes::batch;
        if (triangles_ > 0) cull_batch();
        measure_pairs(last);
        if (last) return true;
      } else if (taken < leaves) {
        const int end = min(taken + Sizes::node_batch, leaves);
        list.for_each(taken, end, warp_, [&](const auto& entry) {
          append_triangles(entry.ref, brick.has(entry), warp_, scratch_.triangles, triangles_);
        });
        taken = end;
      } else if (!open_nodes()) {
        return false;
      }
    }
  }

 private:
  using Sizes = tuning::Lists<Width>;
  static constexpr int wrap = Sizes::queue - 1;
  static_assert(Sizes::queue >= Sizes::shortlist);

  /// A CPU writes in any case, which is cheaper than guessing a branch wrong.
  NEARFIELD_INLINE void enqueue(const NodeRef& node, bool needed) {
    const int place = warp_.claim(needed, tail_) & wrap;
    if (needed || Width == 1) scratch_.queue[place] = node.first;
  }

  /// Without normal cones: where there are any, few nodes are left to a brick, and a GPU has no
  /// registers to spare.
  NEARFIELD_INLINE bool open_nodes() {
    const int opened = min(tail_ - head_, Sizes::node_batch / arity);
    if (tail_ - head_ + opened * arity >= Sizes::queue) return false;
    culler_.template cull_nodes<arity, false>(
        opened, [&](int i) { return scratch_.queue[(head_ + i) & wrap]; },
        [&](const NodeRef& node, unsigned cells) {
          enqueue(node, (cells != 0) & !node.is_leaf());
          append_triangles(node, cells != 0, warp_, scratch_.triangles, triangles_);
        });
    head_ += opened;
    return true;
  }

  /// Culls the last triangles for each cell.
  NEARFIELD_INLINE void cull_batch() {
    const int count = min(triangles_, int{Sizes::batch});
    triangles_ -= count;
    const int* batch = scratch_.triangles + triangles_;
    culler_.template cull_triangles<Bound>(batch, count, [&](int i, unsigned needed) {
      const unsigned cells = scratch_.answers.groups_of(needed);
      const int place = warp_.claim_many(count_bits(cells), pairs_);
      append_bits<Width>(cells, 8U * batch[i], scratch_.pairs + place);
    });
  }

  /// Each pair goes to one lane, which measures all eight samples of the cell. Pairs that would
  /// leave lanes idle wait for more, unless they are the `last`.
  NEARFIELD_INLINE void measure_pairs(bool last) {
    const int waiting = last ? 0 : pairs_ & (Width - 1);
    search_.results.counter.add(warp_, Test::cell_triangle, pairs_ - waiting,
                                elements<typename Reals::Cells>);
    search_.to_vertices ? measure_from<true>(waiting) : measure_from<false>(waiting);
    pairs_ = waiting;
    warp_.sync();
  }

  template <bool IsVertex>
  NEARFIELD_INLINE void measure_from(int first) {
    NEARFIELD_KEEP_ROLLED
    for (int p = first + warp_.lane; p < pairs_; p += Width) {
      const unsigned pair = scratch_.pairs[p];
      scratch_.answers.template offer<IsVertex>(search_.tree, pair / 8, pair % 8, scratch_.cube,
                                                warp_);
    }
  }

  const Search& search_;
  Warp<Width> warp_;
  BrickScratch<Reals, Width, TrackIds>& scratch_;
  BatchCuller<typename Reals::Candidates, Width> culler_;
  int head_ = 0;
  int tail_ = 0;
  int triangles_ = 0;
  int pairs_ = 0;
};

/// Answers a `brick`. If it needs too many nodes for that, its
/// seed becomes a leaf near it.
template <TriangleBound Bound, bool TrackIds, class Reals, int Width>
NEARFIELD_INLINE void cull_brick(const Search& search, const Share<Width>& brick,
                                 const Warp<Width>& warp,
                                 BrickScratch<Reals, Width, TrackIds>& scratch, int* seeds) {
  const Window& window = search.samples.window;
  const Vec3i corner = brick.corner;
  if (!within(corner, window.shape)) return;

  scratch.cube.place(search, corner, warp);
  scratch.answers.clear(search.squared_reach(), scratch.cube, warp);
  BrickCull<Bound, Reals, Width, TrackIds> cull(search, brick.witness(), warp, scratch);
  if (cull.search(brick)) {
    scratch.answers.store(search, corner, warp);
  } else if (warp.lane == 0) {
    const Vec3i place{corner.x / brick_side, corner.y / brick_side, corner.z / brick_side};
    seeds[cubes_of(window, brick_side).offset(place)] =
        search.tree.leaves[scratch.witnesses.get(0).triangle];
  }
}

}  // namespace nearfield::detail
