// The sizes of the tree variants that are worth tuning for a machine. None affects an answer.
// analysis/sweep.py tries other values, by defining these macros.
#pragma once

#ifndef NEARFIELD_LEAF_SIZE
#define NEARFIELD_LEAF_SIZE 4
#endif
#ifndef NEARFIELD_CPU_SHORTLIST
#define NEARFIELD_CPU_SHORTLIST 1024
#endif
#ifndef NEARFIELD_GPU_SHORTLIST
#define NEARFIELD_GPU_SHORTLIST 256
#endif
#ifndef NEARFIELD_CPU_LIGHT
#define NEARFIELD_CPU_LIGHT 256
#endif
#ifndef NEARFIELD_GPU_LIGHT
#define NEARFIELD_GPU_LIGHT 256
#endif
#ifndef NEARFIELD_GPU_QUEUE
#define NEARFIELD_GPU_QUEUE 256
#endif
#ifndef NEARFIELD_GPU_TEAM_WARPS
#define NEARFIELD_GPU_TEAM_WARPS 2
#endif
#ifndef NEARFIELD_GPU_RESIDENT_WARPS
#define NEARFIELD_GPU_RESIDENT_WARPS 28
#endif

namespace nearfield::detail::tuning {

/// The most triangles in a leaf.
constexpr int leaf_size = NEARFIELD_LEAF_SIZE;

/// The culling kernels' teams on a GPU, and the threads that an NVIDIA multiprocessor has registers
/// for: at most 1,024. More hide more latency, but leave each lane fewer registers.
constexpr int team_warps = NEARFIELD_GPU_TEAM_WARPS;
constexpr int resident_threads = 32 * NEARFIELD_GPU_RESIDENT_WARPS;

/// A candidate may become a witness if it seems nearer by this share of a part's squared radius.
constexpr float least_gain = 0.0625F;
/// A list that has room to open only fewer nodes than this counts as full.
constexpr int fewest_opened = 16;
/// A tree gets normal cones if it has so many triangles, and a grid so many samples for each.
constexpr int fewest_for_cones = 1 << 15;
constexpr int samples_for_cones = 4;
/// No list holds a level of more nodes: a power of two.
constexpr int longest_batch = 4096;

/// The lengths of the lists, for a warp of `Width` lanes.
template <int Width>
struct Lists {
  /// The most nodes that a region hands to its blocks, or a block to its bricks: a power of two.
  static constexpr int shortlist = Width == 1 ? NEARFIELD_CPU_SHORTLIST : NEARFIELD_GPU_SHORTLIST;
  /// Triangles that are measured together before any is culled: one for each lane of a warp.
  static constexpr int batch = Width == 1 ? 256 : Width;
  /// The same for a brick's nodes.
  static constexpr int node_batch = Width == 1 ? 256 : 64;
  /// The most triangles of a light block: at most 256.
  static constexpr int light = Width == 1 ? NEARFIELD_CPU_LIGHT : NEARFIELD_GPU_LIGHT;
  /// The same in a tree with normal cones.
  static constexpr int light_with_cones = Width == 1 ? light : light / 2;
  /// Groups of nodes that a brick can hold, a power of two. Past it, the brick walks the tree.
  static constexpr int queue = Width == 1 ? 2 * shortlist : NEARFIELD_GPU_QUEUE;
  /// Triangles that can wait for their turn in a brick.
  static constexpr int triangles = node_batch * leaf_size + batch;
};

}  // namespace nearfield::detail::tuning
