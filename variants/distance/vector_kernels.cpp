// Compiled once for each vector path.
#include "variants/distance/vector_kernels.hpp"

#include "kernels/distance/batch_walk.hpp"
#include "kernels/distance/cull_brick.hpp"
#include "kernels/distance/cull_tree.hpp"
#include "kernels/distance/fit.hpp"
#include "kernels/distance/light_block.hpp"
#include "kernels/distance/refining_walk.hpp"
#include "portability/vector_unit.hpp"

namespace nearfield::detail {
namespace {

using Vector = Float8<VectorUnit::OfPath>;
/// The tree and the refinement round as code outside this file does, on every path.
using Unfused = Float8<VectorUnit>;

/// What a `Real` is in each step of culling.
struct CpuReals {
  using Candidates = Floats<WideVectorUnit::Quick, WideVectorUnit::width>;
  using Corners = Float8<VectorUnit::Quick>;
  using Cells = Floats<WideVectorUnit::OfPath, max(WideVectorUnit::width, 8)>;
  using Plane = Floats<WideVectorUnit::OfPath, brick_side * brick_side>;
};

__attribute__((flatten)) void fit(const TreeInProgress& tree, int index) {
  fit_node<Unfused>(tree, index, Warp<1>{0});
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

__attribute__((flatten)) void walk_lone(const Search& search, int i) {
  const Vec3f point = search.point(i);
  FloatPacket<Vector> packet(search, {point.x, point.y, point.z});
  BatchWalk(search, packet).run();
  search.store(i, packet.nearest().squared[0], packet.nearest().id[0]);
}

constexpr Warp<1> lone{0};

template <int Side>
__attribute__((flatten, noinline)) void fill_list(const Search& search, const Share<1>& cube,
                                                  Shortlist<1>& list) {
  TreeScratch<Side, 1> scratch;
  cull_tree<CpuReals::Candidates>(search, cube, lone, scratch, list);
}

__attribute__((flatten, noinline)) bool try_light(const Search& search, const Share<1>& block) {
  LightScratch<1> scratch;
  return search.results.closest != nullptr
             ? answer_if_light<true, CpuReals>(search, block, lone, scratch)
             : answer_if_light<false, CpuReals>(search, block, lone, scratch);
}

template <TriangleBound Bound, bool TrackIds>
__attribute__((flatten, noinline)) void cull_bricks(const Search& search, const Shortlist<1>& list,
                                                    int* seeds) {
  BrickScratch<CpuReals, 1, TrackIds> scratch;
  for (int brick = 0; brick < 8; ++brick) {
    cull_brick<Bound>(search, Share<1>::of_part(list, brick, brick_side), lone, scratch, seeds);
  }
}

template <TriangleBound Bound>
void answer_bricks(const Search& search, const Shortlist<1>& list, int* seeds) {
  search.results.closest != nullptr ? cull_bricks<Bound, true>(search, list, seeds)
                                    : cull_bricks<Bound, false>(search, list, seeds);
}

void cull_block(const Search& search, const Share<1>& block, int* seeds) {
  Shortlist<1> list;
  fill_list<block_side>(search, block, list);
  if (try_light(search, Share<1>::of_whole(list))) return;
  has_long_triangles(search) ? answer_bricks<TriangleBound::exact>(search, list, seeds)
                             : answer_bricks<TriangleBound::by_vertices>(search, list, seeds);
}

void answer_block(const Search& search, const Vec3i& corner, int* seeds) {
  cull_block(search, {corner}, seeds);
}

void answer_region(const Search& search, const Vec3i& corner, int* seeds) {
  Shortlist<1> list;
  fill_list<region_side>(search, {corner}, list);
  for (int part = 0; part < 8; ++part) {
    const auto block = Share<1>::of_part(list, part, block_side);
    if (!within(block.corner, search.samples.window.shape) || try_light(search, block)) continue;
    cull_block(search, block, seeds);
  }
}

__attribute__((flatten)) void refine(const Search& search, int brick) {
  refine_brick<Unfused>(search, brick);
}

}  // namespace

const DistanceKernels DistanceKernels::NEARFIELD_PATH{
    fit, walk_packets, walk_batches, walk_lone, answer_region, answer_block, refine};

}  // namespace nearfield::detail
