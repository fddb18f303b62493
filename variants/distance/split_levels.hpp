// The shape of the OBB tree, level by level from the top. The levels' sizes stay in the backend's
// memory, so that the host need not wait for one kernel before it launches the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/distance/fit.hpp"
#include "kernels/distance/split.hpp"
#include "portability/arena.hpp"
#include "portability/loops.hpp"

namespace nearfield::detail {

/// The nodes of one depth, which lie together.
struct TreeLevel {
  int begin, count;
  int large;  ///< how many of them are too large to be fitted exactly

  NEARFIELD_INLINE int end() const { return begin + count; }
};

/// Makes the level after `level`, which has at most `most` nodes.
template <class Exec>
void split_level(const Exec& exec, const std::uint64_t* keys, KeyRange* runs, TreeLevel* level,
                 std::int64_t most) {
  // A warp takes places for the children of a whole chunk at once.
  constexpr int chunk = BackendTraits<Exec>::is_gpu ? BackendTraits<Exec>::warp_width : 64;
  const auto warps = static_cast<int>(std::min<std::int64_t>(
      divide_up<std::int64_t>(most, chunk), BackendTraits<Exec>::is_gpu ? 4096 : 256));
  for_each_warp<char>(
      "nearfield::obb_tree::split", exec, warps,
      KOKKOS_LAMBDA(int rank, const WarpOf<Exec>& warp, char& /*no_scratch*/) {
        const int begin = level->begin;
        const int past = level->end();
        if (rank == 0 && warp.lane == 0) level[1].begin = past;
        for (int first = begin + rank * chunk; first < past; first += warps * chunk) {
          const auto size = [&](int node) { return node < past ? runs[node].count : 0; };
          int inner = 0;
          int large = 0;
          for (int node = first + warp.lane; node < first + chunk; node += warp.width) {
            warp.claim(size(node) > tuning::leaf_size, inner);
            warp.claim(size(node) > TreeInProgress::most_fitted_exactly, large);
          }
          int taken = 0;
          if (warp.lane == 0) {
            taken = Kokkos::atomic_fetch_add(&level[1].count, arity * inner) / arity;
            if (large != 0) Kokkos::atomic_add(&level->large, large);
          }
          taken = warp.from(taken, 0);
          for (int node = first + warp.lane; node < first + chunk; node += warp.width) {
            const bool is_inner = size(node) > tuning::leaf_size;
            const int children = past + arity * warp.claim(is_inner, taken);
            if (!is_inner) continue;
            runs[node].children = children;
            split_range(keys, KeyRange(runs[node]), node, runs + children);
          }
        }
      });
}

/// Fills `runs` with the nodes over the sorted `keys`, and returns their levels.
template <class Exec>
std::vector<TreeLevel> split_levels(const Exec& exec, const Array<std::uint64_t, Exec>& keys,
                                    const Array<KeyRange, Exec>& runs, Arena<Exec>& arena) {
  constexpr int slots = obb_tree_max_depth + 3;
  const auto levels = arena.template take<TreeLevel>("nearfield::obb_tree::levels", slots);
  const auto count = static_cast<int>(keys.size());
  Kokkos::parallel_for(
      "nearfield::obb_tree::root", range(exec, slots), KOKKOS_LAMBDA(int depth) {
        levels(depth) = {0, depth == 0 ? 1 : 0, 0};
        if (depth == 0) runs(0) = {0, count, 0, 0};
      });

  std::vector<TreeLevel> known(slots);
  // The host first looks when a tree that is not too lopsided has ended.
  int look_at = highest_bit(count) * 3 / 4 + 3;
  std::int64_t most = 1;
  for (int depth = 0;; look_at = std::min(look_at + 4, slots - 1)) {
    for (; depth < look_at; ++depth, most = std::min<std::int64_t>(most * arity, count)) {
      split_level(exec, keys.data(), runs.data(), levels.data() + depth, most);
    }
    copy_to_host(exec, levels, known.data());
    if (known[depth].count == 0) break;
  }
  while (known.back().count == 0) known.pop_back();
  return known;
}

}  // namespace nearfield::detail
