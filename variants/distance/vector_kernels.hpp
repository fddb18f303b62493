// The kernels of `distance` that use a CPU's vector registers.
#pragma once

#include "kernels/distance/fit.hpp"
#include "kernels/distance/walk.hpp"
#include "portability/vector_path.hpp"

namespace nearfield::detail {

struct DistanceKernels {
  void (*fit_node)(const TreeInProgress& tree, int index);
  void (*walk_brick)(const Search& search, int brick, int seed, WalkStack& stack);
  void (*walk_in_batches)(const Search& search, int brick, int seed);
  void (*walk_point)(const Search& search, int point);
  void (*cull_region)(const Search& search, const Vec3i& corner, int* seeds);
  void (*cull_block)(const Search& search, const Vec3i& corner, int* seeds);
  void (*refine_brick)(const Search& search, int brick);

  static const DistanceKernels portable, avx2, avx512;
};

}  // namespace nearfield::detail
