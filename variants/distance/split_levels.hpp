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

/// The nodes over sorted keys, as they are being made.
struct Splitter {
  static constexpr int most_levels = obb_tree_max_depth + 3;

  const std::uint64_t* keys;
  KeyRange* runs;
  TreeLevel* levels;

  /// What the warp of this `rank` does to make the level below `depth`. It takes places for the
  /// children of a whole chunk of nodes at once.
  template <int Width>
  NEARFIELD_INLINE void split(int depth, int rank, int warps, const Warp<Width>& warp) const {
    constexpr int chunk = Width == 1 ? 64 : Width;
    TreeLevel& below = levels[depth + 1];
    const int past = levels[depth].end();
    const auto size = [&](int node) { return node < past ? runs[node].count : 0; };
    if (rank == 0 && warp.lane == 0) below.begin = past;
    for (int first = levels[depth].begin + rank * chunk; first < past; first += warps * chunk) {
      int inner = 0;
      int large = 0;
      for (int node = first + warp.lane; node < first + chunk; node += Width) {
        warp.claim(size(node) > tuning::leaf_size, inner);
        warp.claim(size(node) > TreeInProgress::most_fitted_exactly, large);
      }
      int taken = 0;
      if (warp.lane == 0) {
        taken = Kokkos::atomic_fetch_add(&below.count, arity * inner) / arity;
        if (large != 0) Kokkos::atomic_add(&levels[depth].large, large);
      }
      taken = warp.from(taken, 0);
      for (int node = first + warp.lane; node < first + chunk; node += Width) {
        const bool is_inner = size(node) > tuning::leaf_size;
        const int children = past + arity * warp.claim(is_inner, taken);
        if (!is_inner) continue;
        runs[node].children = children;
        split_range(keys, KeyRange(runs[node]), node, runs + children);
      }
    }
  }
};

/// One team makes the root and the levels down to the depth `last`, with a barrier between them.
template <class Exec>
void split_top(const Exec& exec, const Splitter& splitter, int count, int last) {
  constexpr int width = BackendTraits<Exec>::warp_width;
  constexpr int warps = BackendTraits<Exec>::is_gpu ? 1024 / width : 1;
  using Policy = Kokkos::TeamPolicy<Exec, TeamBounds<Exec, warps * width>>;
  Kokkos::parallel_for(
      "nearfield::obb_tree::split_top", Policy(exec, 1, warps, width),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, width), [&](int lane) {
          const int rank = team.team_rank();
          for (int d = rank * width + lane; d < Splitter::most_levels; d += warps * width) {
            splitter.levels[d] = {0, d == 0 ? 1 : 0, 0};
            if (d == 0) splitter.runs[0] = {0, count, 0, 0};
          }
          for (int depth = 0; depth < last; ++depth) {
            team.team_barrier();
            if (splitter.levels[depth].count == 0) break;
            splitter.split(depth, rank, warps, Warp<width>{lane});
          }
        });
      });
}

template <class Exec>
void split_level(const Exec& exec, const Splitter& splitter, int count, int depth) {
  const int warps = std::min(divide_up(count, 256), BackendTraits<Exec>::is_gpu ? 4096 : 256);
  for_each_warp<char>(
      "nearfield::obb_tree::split", exec, warps,
      KOKKOS_LAMBDA(int rank, const WarpOf<Exec>& warp, char& /*no_scratch*/) {
        splitter.split(depth, rank, warps, warp);
      });
}

/// Fills `runs` with the nodes over the sorted `keys`, and returns their levels.
template <class Exec>
std::vector<TreeLevel> split_levels(const Exec& exec, const Array<std::uint64_t, Exec>& keys,
                                    const Array<KeyRange, Exec>& runs, Arena<Exec>& arena) {
  constexpr int deepest = Splitter::most_levels - 1;
  const auto levels = arena.template take<TreeLevel>("nearfield::obb_tree::levels", deepest + 1);
  const Splitter splitter{keys.data(), runs.data(), levels.data()};
  const auto count = static_cast<int>(keys.size());
  // While a level has only a thousand nodes or so, a launch would take longer than its work.
  int depth = count <= 1 << 15 ? deepest : 6;
  split_top(exec, splitter, count, depth);

  std::vector<TreeLevel> known;
  // The host first looks when a tree that is not too lopsided has ended.
  for (int look_at = highest_bit(count) * 3 / 4 + 3;; look_at = std::min(depth + 4, deepest)) {
    for (; depth < look_at; ++depth) split_level(exec, splitter, count, depth);
    known = download(exec, levels, 0, deepest + 1);
    if (known[depth].count == 0) break;
  }
  while (known.back().count == 0) known.pop_back();
  return known;
}

}  // namespace nearfield::detail
