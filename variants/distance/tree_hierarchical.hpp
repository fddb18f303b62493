// Rung 7: a warp culls the tree once for a whole block of samples, and hands ever shorter lists
// down to its bricks and cells (kernels/distance/cull.hpp). Where a list would grow too long, as
// deep inside a round shape, the brick is left to the packets of rung 6. So are loose points, which
// have no blocks.
#pragma once

#include <nearfield/kernels/distance/cull.hpp>
#include <nearfield/variants/distance/tree_team.hpp>

namespace nearfield::detail {

template <class Exec, bool Named>
void cull_blocks(const Exec& exec, const Search& search, int* seeds) {
  const std::string label = "nearfield::distance::cull";
  const std::int64_t blocks = cubes_of(search.samples.window, block_side).size();
  if constexpr (Backend<Exec>::is_gpu) {
    using Block = BlockSearch<Octet<OneFloat>, Backend<Exec>::warp_width, Named>;
    for_each_warp<typename Block::Scratch, tuning::team_warps, tuning::resident_teams>(
        label, exec, blocks,
        KOKKOS_LAMBDA(std::int64_t block, const WarpOf<Exec>& warp,
                      typename Block::Scratch& scratch) {
          Block(search, block, warp, scratch).run(seeds);
        });
  } else {
    const auto cull_block = vector_path().cull_block;
    Kokkos::parallel_for(label, uneven_range(exec, blocks, 8),
                         [=](std::int64_t block) { cull_block(search, block, seeds); });
  }
}

template <class Exec>
struct TreeHierarchical {
  using Structure = TightTreeArrays<Exec>;
  static double cost(int /*triangles*/) { return 25; }

  static void answer(const Exec& exec, const Structure& arrays, const Samples& samples,
                     const Results& results) {
    if (samples.points != nullptr) return TreeTeam<Exec>::answer(exec, arrays, samples, results);

    const Search search{arrays.tree(), samples, results};
    const std::int64_t bricks = samples.bricks();
    const auto both = uninitialized<int, Exec>("nearfield::distance::seeds", 2 * bricks);
    int* const seeds = both.data();
    int* const left_over = seeds + bricks;
    if (results.closest != nullptr) {
      cull_blocks<Exec, true>(exec, search, seeds);
    } else {
      cull_blocks<Exec, false>(exec, search, seeds);
    }

    int count = 0;
    Kokkos::parallel_scan(
        "nearfield::distance::left_over", range(exec, bricks),
        KOKKOS_LAMBDA(std::int64_t brick, int& before, bool final) {
          if (seeds[brick] == answered) return;
          if (final) left_over[before] = static_cast<int>(brick);
          ++before;
        },
        count);
    COUNT(deferred, count);
    walk_packets(exec, search, seeds, left_over, count);
  }
};

}  // namespace nearfield::detail
