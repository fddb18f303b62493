// Every size that affects the speed of the tree variants and none of their answers.
// analysis/sweep.py tries other values, by defining these macros.
#pragma once

#ifndef NEARFIELD_LEAF_SIZE
#define NEARFIELD_LEAF_SIZE 8
#endif
#ifndef NEARFIELD_GPU_BATCH_PER_LANE
#define NEARFIELD_GPU_BATCH_PER_LANE 4
#endif
#ifndef NEARFIELD_GPU_BLOCK_LEAVES
#define NEARFIELD_GPU_BLOCK_LEAVES 512
#endif
#ifndef NEARFIELD_GPU_BRICK_TRIANGLES
#define NEARFIELD_GPU_BRICK_TRIANGLES 1024
#endif
#ifndef NEARFIELD_GPU_TEAM_WARPS
#define NEARFIELD_GPU_TEAM_WARPS 1
#endif
#ifndef NEARFIELD_GPU_RESIDENT_TEAMS
#define NEARFIELD_GPU_RESIDENT_TEAMS 16
#endif

namespace nearfield::detail::tuning {

/// The most triangles in a leaf.
constexpr int leaf_size = NEARFIELD_LEAF_SIZE;

/// The launch shape of the culling kernel on a GPU.
constexpr int team_warps = NEARFIELD_GPU_TEAM_WARPS;
constexpr int resident_teams = NEARFIELD_GPU_RESIDENT_TEAMS;

/// The lengths of its lists, for a warp of `Width` lanes.
template <int Width>
struct Lists {
  /// Candidates that are measured together before any is culled.
  static constexpr int batch = Width == 1 ? 256 : Width * NEARFIELD_GPU_BATCH_PER_LANE;
  /// Past these, walking the tree for each packet of samples is quicker than culling.
  static constexpr int block_leaves = Width == 1 ? 1024 : NEARFIELD_GPU_BLOCK_LEAVES;
  static constexpr int brick_triangles = Width == 1 ? 2048 : NEARFIELD_GPU_BRICK_TRIANGLES;
};

}  // namespace nearfield::detail::tuning
