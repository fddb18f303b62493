// Closes the holes of a mesh with triangles. This runs on the host: following a boundary loop is
// sequential, and the loops are short beside the mesh.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/geometry/vec3.hpp"

namespace nearfield::detail {

/// A side that the caps must have, to cancel one of the mesh's.
struct BoundaryEdge {
  int order;  ///< puts the edges in a sequence that depends on the mesh alone
  int from;
  int to;
};

struct Caps {
  std::vector<Vec3i> triangles;
  std::vector<std::uint8_t>
      boundary_sides;          ///< bit i is set if the side from corner i is a BoundaryEdge
  std::vector<int> hole_ends;  ///< where the triangles of each hole end
};

/// As many edges must leave each vertex as reach it. A cap may cut through itself or the mesh.
Caps cap_holes(std::vector<BoundaryEdge> edges, std::size_t vertex_count);

}  // namespace nearfield::detail
