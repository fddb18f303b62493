// The short way, for a block that needs few triangles, as most do. It culls them for its bricks,
// first from their centres and then from their corners. So few are left that a brick simply
// measures them all.
#pragma once

#include <cstdint>

#include "kernels/distance/batch_culler.hpp"
#include "kernels/distance/brick_answers.hpp"
#include "kernels/distance/shortlist.hpp"

namespace nearfield::detail {

template <int Width>
struct LightScratch {
  using Sizes = tuning::Lists<Width>;

  Witnesses witnesses;
  Cube<block_side> cube;
  int triangles[Sizes::light + Width * tuning::leaf_size];
  unsigned pairs[8 * Sizes::batch + Sizes::light];  ///< 8 * (a triangle's place) + a brick
  // The places of the triangles that each brick needs.
  int counts[8];
  std::uint8_t needed[8][Sizes::light];
  static_assert(Sizes::light <= 256);
};

/// Gathers the triangles of a `share`. Returns how many, or -1 if they are too many or if some
/// lie in nodes that were not opened.
template <int Width>
NEARFIELD_INLINE int gather_triangles(const Share<Width>& share, int most, const Warp<Width>& warp,
                                      int* triangles) {
  const Shortlist<Width>& list = *share.list;
  const int leaves = list.leaves;
  bool unopened = false;
  list.for_each(leaves, list.length, warp,
                [&](const auto& entry) { unopened |= share.has(entry); });
  if (warp.vote(unopened) != 0) return -1;

  int count = 0;
  list.for_each(0, leaves, warp, [&](const auto& entry) {
    if (count > most) return;
    append_triangles(entry.ref, share.has(entry), warp, triangles, count);
  });
  return count <= most ? count : -1;
}

/// Adds to `needed` those of the first `count` pairs that pass the corner rule.
template <class Real8, int Width>
NEARFIELD_INLINE void judge_by_corners(const Search& search, int count, const Warp<Width>& warp,
                                       LightScratch<Width>& scratch) {
  search.results.counter.add(warp, Test::corner_triangle, count, 8);
  NEARFIELD_KEEP_ROLLED
  for (int p = warp.lane; p < count; p += Width) {
    const unsigned place = scratch.pairs[p] / 8;
    const int brick = scratch.pairs[p] % 8;
    const BoundedTriangle& own = search.tree.triangles[scratch.triangles[place]];
    const Vec3<Real8> corners = scratch.cube.template corners<Real8>(brick);
    const bool needed = scratch.witnesses.may_need_at(
        brick, corners, squared_distance(own.triangle, corners, search.to_vertices),
        L1Ball(own.ball));
    if constexpr (Width == 1) {
      scratch.needed[brick][scratch.counts[brick]] = place;
      scratch.counts[brick] += needed ? 1 : 0;
    } else if (needed) {
      scratch.needed[brick][increment_atomically(scratch.counts[brick])] = place;
    }
  }
  warp.sync();
}

/// Fills `needed`, for `count` triangles.
template <class Reals, int Width>
NEARFIELD_INLINE void cull_for_bricks(const Search& search, const Witness& first_witness, int count,
                                      const Warp<Width>& warp, LightScratch<Width>& scratch) {
  using Sizes = tuning::Lists<Width>;
  BatchCuller<typename Reals::Candidates, Width> culler(search, scratch.cube.parts(), first_witness,
                                                        warp, scratch.witnesses);
  int pairs = 0;
  for (int first = 0; first < count; first += Sizes::batch) {
    culler.template cull_triangles<TriangleBound::exact>(
        scratch.triangles + first, min(count - first, int{Sizes::batch}),
        [&](int i, unsigned bricks) {
          const int place = warp.claim_many(count_bits(bricks), pairs);
          append_bits<Width>(bricks, 8 * (first + i), scratch.pairs + place);
        });
    // As late as may be, when the witnesses are best.
    if (first + Sizes::batch < count && pairs <= Sizes::light) continue;
    judge_by_corners<typename Reals::Corners>(search, pairs, warp, scratch);
    pairs = 0;
  }
}

/// Answers a `block`, unless it has too many candidates.
template <bool TrackIds, class Reals, int Width>
NEARFIELD_INLINE bool answer_if_light(const Search& search, const Share<Width>& block,
                                      const Warp<Width>& warp, LightScratch<Width>& scratch) {
  const Vec3i corner = block.corner;
  // What passes the cones mostly passes the later rules too, and then a brick must measure it.
  const int most = search.tree.cones != nullptr ? tuning::Lists<Width>::light_with_cones
                                                : tuning::Lists<Width>::light;
  const int count = gather_triangles(block, most, warp, scratch.triangles);
  if (count < 0) return false;

  for (int brick = warp.lane; brick < 8; brick += Width) scratch.counts[brick] = 0;
  scratch.cube.place(search, corner, warp);
  if (count > 0) cull_for_bricks<Reals>(search, block.witness(), count, warp, scratch);

  using Answers = BrickAnswers<typename Reals::Plane, TrackIds>;
  const float squared_reach = search.squared_reach();
  NEARFIELD_KEEP_ROLLED
  for (int brick = warp.lane / Answers::lanes; brick < 8; brick += Width / Answers::lanes) {
    const Vec3i first = octant(brick) * brick_side;
    if (!within(corner + first, search.samples.window.shape)) continue;
    const int lane = warp.lane % Answers::lanes;
    const int needed = scratch.counts[brick];
    if (lane == 0) search.results.counter.add(Test::brick_triangle, needed, brick_size);

    Answers answers(scratch.cube, first, squared_reach, lane);
    NEARFIELD_KEEP_ROLLED
    for (int k = 0; k < needed; ++k) {
      const int t = scratch.triangles[scratch.needed[brick][k]];
      search.to_vertices ? answers.template offer<true>(search.tree, t)
                         : answers.template offer<false>(search.tree, t);
    }
    answers.store(search, corner + first);
  }
  return true;
}

}  // namespace nearfield::detail
