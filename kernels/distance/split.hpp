// The shape of the OBB tree: how a run of sorted triangles is shared among a node's children.
#pragma once

#include <cstdint>

#include "kernels/distance/obb_tree.hpp"
#include "kernels/distance/tuning.hpp"
#include "kernels/tree/morton.hpp"

namespace nearfield::detail {

/// A node before it has a box.
struct alignas(16) KeyRange {
  int first, count, children, parent;
};

/// Cuts the longest part of a run of sorted keys where its highest bit changes, until there are
/// `arity` parts.
NEARFIELD_INLINE void split_range(const std::uint64_t* keys, const KeyRange& run, int node,
                                  KeyRange* parts) {
  static_assert(tuning::leaf_size >= arity - 1);
  int ends[arity + 1] = {run.first, run.first + run.count};
  for (int made = 1; made < arity; ++made) {
    int longest = 0;
    for (int p = 1; p < made; ++p) {
      if (ends[p + 1] - ends[p] > ends[longest + 1] - ends[longest]) longest = p;
    }
    for (int p = made; p > longest; --p) ends[p + 1] = ends[p];
    ends[longest + 1] = morton_split(keys, ends[longest], ends[longest + 2] - 1);
  }
  for (int p = 0; p < arity; ++p) parts[p] = {ends[p], ends[p + 1] - ends[p], 0, node};
}

}  // namespace nearfield::detail
