// The kernels that use a CPU's vector registers. vector_kernels.cpp is compiled once for each
// instruction set, and the program picks a copy when it runs, so that a build from a login node
// suits any compute node.
#pragma once

#include <nearfield/kernels/distance/walk.hpp>
#include <vector>

namespace nearfield::detail {

struct VectorPath {
  const char* name;
  Node (*fit_box)(const Node* nodes, const Corners* corners, Node bare);
  void (*walk_brick)(const Search& search, int brick, int seed, WalkStack& stack);
  void (*cull_block)(const Search& search, int block, int* seeds);
};

/// Those that this CPU can run, the fastest last. All give the same bytes.
std::vector<const VectorPath*> usable_vector_paths();

/// The fastest, unless the environment variable NEARFIELD_VECTOR_PATH names another usable one.
const VectorPath& vector_path();

}  // namespace nearfield::detail
