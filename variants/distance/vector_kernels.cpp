// Compiled once for each vector path.
#include "variants/distance/vector_kernels.hpp"

#include "kernels/distance/batch_walk.hpp"
#include "kernels/distance/cull_brick.hpp"
#include "kernels/distance/fit.hpp"
#include "kernels/distance/refining_walk.hpp"
#include "portability/vector_unit.hpp"

namespace nearfield::detail {
namespace {

using Vector = Float8<VectorUnit>;

__attribute__((flatten)) void fit(const TreeInProgress& tree, int index) {
  fit_node<Vector>(tree, index, Warp<1>{0});
}

__attribute__((flatten)) void walk_packets(const Search& search, int brick, int seed,
                                           WalkStack& stack) {
  if (search.results.closest != nullptr) {
    walk_brick<Vector, true>(search, brick, seed, Warp<1>{0}, stack);
  } else {
    walk_brick<Vector, false>(search, brick, seed, Warp<1>{0}, stack);
  }
}

__attribute__((flatten)) void walk_batches(const Search& search, int brick, int seed) {
  if (search.results.closest != nullptr) {
    walk_brick_in_batches<Vector, true>(search, brick, seed);
  } else {
    walk_brick_in_batches<Vector, false>(search, brick, seed);
  }
}

__attribute__((flatten)) void cull(const Search& search, int block, int* seeds) {
  const Warp<1> lone{0};
  Shortlist<1> list;
  BlockScratch<Vector::Quick, 1> block_scratch;
  cull_block(search, block, lone, block_scratch, list);
  BrickScratch<Vector, 1, true> with_ids;
  BrickScratch<Vector, 1, false> without_ids;
  for (int brick = 0; brick < 8; ++brick) {
    if (search.results.closest != nullptr) {
      cull_brick(search, list, block, brick, lone, with_ids, seeds);
    } else {
      cull_brick(search, list, block, brick, lone, without_ids, seeds);
    }
  }
}

__attribute__((flatten)) void refine(const Search& search, int brick) {
  refine_brick<Vector>(search, brick);
}

}  // namespace

const DistanceKernels DistanceKernels::NEARFIELD_PATH{fit, walk_packets, walk_batches, cull,
                                                      refine};

}  // namespace nearfield::detail
