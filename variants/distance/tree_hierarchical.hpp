// Rung 7: cull the tree once for a whole block of samples, and hand ever shorter lists down to its
// bricks and their cells. A brick whose lists would grow too long, as under a mesh far finer than
// the grid, walks the tree as in the rungs below. So do loose points, which have no blocks.
#pragma once

#include <cstdint>

#include "kernels/distance/cull_brick.hpp"
#include "variants/distance/loose_points.hpp"
#include "variants/distance/make_solver.hpp"

namespace nearfield::detail {

/// A warp to each block, and then a warp to each brick. As one kernel they would not fit the
/// instruction cache.
template <bool TrackIds, class Exec>
void cull_on_gpu(const Exec& exec, const Search& search, int blocks, int* seeds) {
  using List = Shortlist<BackendTraits<Exec>::warp_width>;
  using ForBlock = BlockScratch<Float8<OneFloat>, BackendTraits<Exec>::warp_width>;
  using ForBrick = BrickScratch<Float8<OneFloat>, BackendTraits<Exec>::warp_width, TrackIds>;
  // Blocks take turns, so that their lists need less than a byte for each sample.
  const auto affordable = static_cast<int>(search.samples.count() / sizeof(List) * 7 / 8);
  const int most_at_once = std::clamp(affordable, 1 << 12, 1 << 16);
  const auto lists =
      uninitialized<List, Exec>("nearfield::distance::shortlists", std::min(blocks, most_at_once));
  for (int first = 0; first < blocks; first += most_at_once) {
    const int count = std::min(blocks - first, most_at_once);
    for_each_warp<ForBlock, tuning::team_warps, tuning::resident_threads>(
        "nearfield::distance::cull_blocks", exec, count,
        KOKKOS_LAMBDA(int i, const WarpOf<Exec>& warp, ForBlock& scratch) {
          cull_block(search, first + i, warp, scratch, lists(i));
        });
    for_each_warp<ForBrick, tuning::team_warps, tuning::resident_threads>(
        "nearfield::distance::cull_bricks", exec, 8 * count,
        KOKKOS_LAMBDA(int i, const WarpOf<Exec>& warp, ForBrick& scratch) {
          cull_brick(search, lists(i / 8), first + i / 8, i % 8, warp, scratch, seeds);
        });
  }
  exec.fence();  // `lists` ends here
}

template <class Exec>
void cull(const Exec& exec, const Search& search, int* seeds) {
  const auto blocks = static_cast<int>(cubes_of(search.samples.window, block_side).size());
  if constexpr (!BackendTraits<Exec>::is_gpu) {
    const auto cull_block = vector_kernels<DistanceKernels>().cull_block;
    Kokkos::parallel_for("nearfield::distance::cull", uneven_range(exec, blocks, 8),
                         [=](int block) { cull_block(search, block, seeds); });
  } else if (search.results.closest != nullptr) {
    cull_on_gpu<true>(exec, search, blocks, seeds);
  } else {
    cull_on_gpu<false>(exec, search, blocks, seeds);
  }
}

template <class Exec>
struct TreeHierarchical {
  using Structure = ObbTreeArrays<Exec>;
  static double cost(int /*triangles*/) { return 25; }

  static void answer(const Exec& exec, const Structure& arrays, const Query& query) {
    if (!query.samples.on_grid()) return answer_points(exec, arrays, query);

    const Search search{query, arrays.view()};
    const std::int64_t bricks = search.bricks();
    const auto both = uninitialized<int, Exec>("nearfield::distance::seeds", 2 * bricks);
    int* const seeds = both.data();
    int* const left_over = seeds + bricks;
    cull(exec, search, seeds);

    int count = 0;
    Kokkos::parallel_scan(
        "nearfield::distance::left_over", range(exec, bricks),
        KOKKOS_LAMBDA(std::int64_t brick, int& before, bool final) {
          if (seeds[brick] == answered) return;
          if (final) left_over[before] = static_cast<int>(brick);
          ++before;
        },
        count);
    walk_best(exec, search, seeds, left_over, count);
  }
};

}  // namespace nearfield::detail
