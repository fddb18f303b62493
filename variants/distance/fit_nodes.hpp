// The boxes of the OBB tree. Most depend on their triangles alone, so that few launches fit all.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/distance/fit.hpp"
#include "variants/distance/split_levels.hpp"
#include "variants/distance/vector_kernels.hpp"

namespace nearfield::detail {

/// Fits those nodes from `begin` to `end` that have from `least` to `most` triangles. On a GPU each
/// gets a warp. Large nodes lie together, so all are dealt out like cards.
template <class Exec>
void fit_some(const Exec& exec, const TreeInProgress& tree, int begin, int end, int least,
              int most) {
  const std::string label = "nearfield::obb_tree::fit";
  const auto is_chosen = KOKKOS_LAMBDA(int node) {
    return node < end && least <= tree.runs[node].count && tree.runs[node].count <= most;
  };
  if constexpr (BackendTraits<Exec>::is_gpu) {
    const int warps = std::min(end - begin, 1 << 14);
    for_each_warp<char>(
        label, exec, warps,
        KOKKOS_LAMBDA(int rank, const WarpOf<Exec>& warp, char& /*no_scratch*/) {
          for (int first = begin + rank; first < end; first += warps * warp.width) {
            for (std::uint64_t chosen = warp.vote(is_chosen(first + warps * warp.lane));
                 chosen != 0; chosen &= chosen - 1) {
              const int lane = count_bits(~chosen & (chosen - 1));
              fit_node<Float8<OneFloat>>(tree, first + warps * lane, warp);
            }
          }
        });
  } else {
    const auto fit_node = vector_kernels<DistanceKernels>().fit_node;
    const int hands = 4 * exec.concurrency();
    const int run = std::clamp((end - begin) / (64 * hands), 1, 256);
    Kokkos::parallel_for(label, uneven_range(exec, hands, 1), [=](int hand) {
      for (int first = begin + hand * run; first < end; first += hands * run) {
        for (int node = first; node < first + run; ++node) {
          if (is_chosen(node)) fit_node(tree, node);
        }
      }
    });
  }
}

template <class Exec>
void fit_nodes(const Exec& exec, const TreeInProgress& tree, const std::vector<TreeLevel>& levels) {
  const int nodes = levels.back().end();
  constexpr int most_for_a_thread = BackendTraits<Exec>::is_gpu ? 32 : 0;
  if (most_for_a_thread != 0) {
    Kokkos::parallel_for(
        "nearfield::obb_tree::fit_small", range(exec, nodes), KOKKOS_LAMBDA(int node) {
          if (tree.runs[node].count > most_for_a_thread) return;
          fit_node<Float8<OneFloat>>(tree, node, Warp<1>{0});
        });
  }
  fit_some(exec, tree, 0, nodes, most_for_a_thread + 1, tree.most_fitted_exactly);

  int past = 0;
  while (levels[past].large != 0) ++past;
  for (; past > 0; past -= tree.levels_down) {
    fit_some(exec, tree, levels[std::max(past - tree.levels_down, 0)].begin, levels[past].begin,
             tree.most_fitted_exactly + 1, INT_MAX);
  }
}

}  // namespace nearfield::detail
