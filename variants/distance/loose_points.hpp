// How the default variant answers samples that it cannot cull together: loose points, and the
// bricks of a grid whose lists would grow too long. A GPU walks wide, and a CPU in packets.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/distance/wide_walk.hpp"
#include "variants/distance/tree_flat.hpp"
#include "variants/distance/tree_team.hpp"

namespace nearfield::detail {

/// From so many points on, sorting them into packets saves a GPU more time than it takes.
constexpr int least_large_batch = 160'000;

/// A list to which the lanes of many warps append.
struct SharedList {
  int* items = nullptr;
  int* count = nullptr;

  template <int Width>
  NEARFIELD_INLINE void append(const Warp<Width>& warp, bool yes, int item) const {
    const std::uint64_t votes = warp.vote(yes);
    if (votes == 0) return;
    const int first = warp.lane == 0 ? Kokkos::atomic_fetch_add(count, warp.count(votes)) : 0;
    const int place = warp.from(first, 0) + warp.rank(votes);
    if (yes) items[place] = item;
  }
};

/// A whole warp to each of `count` samples. It calls take(i, squared, id) in one lane.
template <class Exec, class PositionOf, class Take>
void walk_wide_singly(const std::string& label, const Exec& exec, const Search& search,
                      std::int64_t count, const PositionOf& position_of, const Take& take) {
  using Walk = WideWalk<float, true, BackendTraits<Exec>::warp_width>;
  for_each_warp<typename Walk::Scratch, 2>(
      label, exec, count,
      KOKKOS_LAMBDA(int i, const WarpOf<Exec>& warp, typename Walk::Scratch& scratch) {
        Walk walk(search, warp, scratch);
        if (warp.lane == 0) walk.set_sample(0, position_of(i), 0);
        walk.run(1);
        if (warp.lane == 0) take(i, walk.squared(0), walk.id(0));
      });
}

/// Answers the bricks in `list`, or all of them if that is null. If `doubted` has room, it gets the
/// points that need refining.
template <bool TrackIds, class Exec>
void walk_wide(const Exec& exec, const Search& search, const int* seeds, const int* list,
               std::int64_t count, const SharedList& doubted) {
  using Walk = WideWalk<Float8<OneFloat>, TrackIds, BackendTraits<Exec>::warp_width>;
  // Few bricks are shared among more warps, which waste more lanes but fill the GPU.
  int shares = 1;
  while (shares < 8 && count * shares < 1 << 16) shares *= 2;
  const int size = brick_size / shares;
  for_each_warp<typename Walk::Scratch, 2, 640>(
      "nearfield::distance::wide", exec, count * shares,
      KOKKOS_LAMBDA(int share, const WarpOf<Exec>& warp, typename Walk::Scratch& scratch) {
        const int brick = list != nullptr ? list[share / shares] : share / shares;
        const int begin = share % shares * size;
        Walk walk(search, warp, scratch);
        for (int i = warp.lane; i < size; i += warp.width) {
          walk.set_sample(i, search.in_brick(brick, begin + i).position, seeds[brick]);
        }
        walk.run(size / 8);
        for (int i = warp.lane; i - warp.lane < size; i += warp.width) {
          const std::int64_t offset = i < size ? search.in_brick(brick, begin + i).offset : -1;
          if (offset >= 0) search.store(offset, walk.squared(i), walk.id(i));
          if (doubted.items == nullptr) continue;
          doubted.append(warp, offset >= 0 && search.doubts(offset), static_cast<int>(offset));
        }
      });
}

template <class Exec>
void walk_best(const Exec& exec, const Search& search, const int* seeds, const int* list,
               std::int64_t count, const SharedList& doubted = {}) {
  if constexpr (!BackendTraits<Exec>::is_gpu) {
    walk_packets(exec, search, seeds, list, count);
  } else if (search.results.closest != nullptr) {
    walk_wide<true>(exec, search, seeds, list, count, doubted);
  } else {
    walk_wide<false>(exec, search, seeds, list, count, doubted);
  }
  exec.fence();  // the caller's arrays may end now
}

/// Two launches, and no sort, allocation or waiting.
template <class Exec>
void answer_small_batch(const Exec& exec, const Search& search) {
  walk_wide_singly(
      "nearfield::distance::small_batch", exec, search, search.samples.count(),
      KOKKOS_LAMBDA(int i) { return search.samples.points[i]; },
      KOKKOS_LAMBDA(int i, float squared, int id) { search.store(i, squared, id); });
  refine_singly(exec, search);
}

template <class Exec>
void answer_large_batch(const Exec& exec, Search search) {
  const auto count = static_cast<int>(search.samples.count());
  const std::int64_t bricks = search.bricks();
  Arena<Exec> arena("nearfield::distance::points", count * morton_order_bytes + 4 * bricks);
  const Vec3d* points = search.samples.points;
  const KeyedValues<Exec> order = sort_points(
      exec, count, KOKKOS_LAMBDA(std::int64_t i) { return points[i]; }, arena);
  search.point_order = order.values.data();

  const auto seeds = arena.template take<int>("nearfield::distance::seeds", bricks);
  // The keys have served, and make room for the list.
  int* const spare = reinterpret_cast<int*>(order.keys.data());
  const SharedList doubted{spare + 1, spare};
  Search for_leaves = search;
  for_leaves.tree.triangle_ids = search.tree.leaves;
  walk_wide_singly(
      "nearfield::distance::seeds", exec, for_leaves, bricks,
      KOKKOS_LAMBDA(int brick) { return search.in_brick(brick, brick_size / 2).position; },
      KOKKOS_LAMBDA(int brick, float /*squared*/, int leaf) {
        seeds(brick) = leaf == INT_MAX ? 0 : leaf;
        if (brick == 0) *doubted.count = 0;
      });
  walk_best(exec, search, seeds.data(), nullptr, bricks, doubted);

  int doubts = 0;
  copy_to_host(exec, Array<int, Exec>(doubted.count, 1), &doubts);
  search.samples = Samples::list(points, doubts);
  search.point_order = doubted.items;
  refine_singly(exec, search);
  exec.fence();  // `arena` ends here
}

/// Refinement included.
template <class Exec>
void answer_points(const Exec& exec, const ObbTreeArrays<Exec>& arrays, const Query& query) {
  const Search search{query, arrays.view()};
  if constexpr (!BackendTraits<Exec>::is_gpu) {
    TreeTeam<Exec>::answer(exec, arrays, query);
    refine(exec, search.tree, query);
  } else if (query.samples.count() < least_large_batch) {
    answer_small_batch(exec, search);
  } else {
    answer_large_batch(exec, search);
  }
}

template <class Exec>
struct TreeHierarchical;
template <class Exec>
constexpr bool refines_its_points<TreeHierarchical<Exec>> = true;

}  // namespace nearfield::detail
