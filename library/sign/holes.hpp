// Closes the holes of a mesh with triangles. This runs on the host: following a boundary loop is
// sequential, and the loops are short beside the mesh.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/geometry/vec3.hpp"

namespace nearfield::detail {

/// A side that the caps must have, to cancel one of the mesh's.
struct BoundaryEdge {
  int sheet;
  int side;  ///< the first of the mesh's sides along it
  int from;
  int to;
  bool on_ground = false;
};

struct BoundaryLoops {
  std::vector<BoundaryEdge> edges;  ///< loop after loop, each in its order
  std::vector<int> ends;            ///< where each loop ends
};

/// As many edges must leave each vertex as reach it. Where loops touch, each keeps to the ground,
/// or else to its sheet.
BoundaryLoops follow_loops(std::vector<BoundaryEdge> edges, std::size_t vertex_count);

struct Caps {
  std::vector<Vec3i> triangles;
  /// Bit i is set if the side from corner i is a BoundaryEdge.
  std::vector<std::uint8_t> boundary_sides;
  std::vector<int> hole_ends;  ///< where the triangles of each hole end
};

/// A cap may cut through itself or the mesh.
Caps cap_holes(const BoundaryLoops& loops);

}  // namespace nearfield::detail
