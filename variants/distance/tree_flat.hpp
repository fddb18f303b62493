// Rung 5: still a sample to a thread, but in a tree of tight boxes, in the order of bricks so that
// neighbouring threads go the same way, and climbing from a leaf that is known to be near.
#pragma once

#include <nearfield/variants/distance/build_tight_tree.hpp>
#include <nearfield/variants/distance/make_solver.hpp>
#include <nearfield/variants/distance/seeded_bricks.hpp>

namespace nearfield::detail {

template <class Exec>
struct TreeFlat {
  using Structure = TightTreeArrays<Exec>;
  static double cost(int triangles) { return std::min(triangles, 500); }

  static void answer(const Exec& exec, const Structure& arrays, const Samples& samples,
                     const Results& results) {
    const auto bricks = SeededBricks<Exec>::find(exec, {arrays.tree(), samples, results});
    const Search search = bricks.search;
    const auto seeds = bricks.seeds;
    Kokkos::parallel_for(
        "nearfield::distance::tree_flat", uneven_range(exec, samples.bricks() * brick_size),
        KOKKOS_LAMBDA(std::int64_t i) {
          const std::int64_t brick = i / brick_size;
          const Sample sample = search.samples.in_brick(brick, static_cast<int>(i % brick_size));
          if (sample.offset < 0) return;
          const Nearest<float> nearest = walk_alone(search.tree, sample.position, seeds(brick),
                                                    search.results.squared_reach());
          search.results.store(sample.offset, nearest.squared, nearest.name[0]);
        });
    exec.fence();  // `bricks` ends here
  }
};

}  // namespace nearfield::detail
