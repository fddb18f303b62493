// A tree whose boxes turn with the surface. Seen from afar, a wide patch of surface lies at almost
// one distance, and an axis-aligned box around any tilted piece of it sticks out toward the sample.
// A box that lies flat on its piece does not, so a search opens far fewer.
#pragma once

#include "kernels/distance/normal_cone.hpp"
#include "kernels/distance/oriented_box.hpp"
#include "kernels/distance/triangle.hpp"
#include "kernels/geometry/box.hpp"

namespace nearfield::detail {

constexpr int arity_bits = 2;
constexpr int arity = 1 << arity_bits;
/// A level takes two of the 64 bits of a key and the 29 of its place, or one and half the
/// triangles.
constexpr int obb_tree_max_depth = 61;

/// What a node holds: a run of triangles, or `arity` nodes that lie together.
struct NodeRef {
  int first;
  int triangles;  ///< 0 for nodes

  NEARFIELD_INLINE bool is_leaf() const { return triangles != 0; }
};

struct alignas(16) Node {
  L1Ball ball;  ///< its centre is the box's too
  OrientedBox<float> box;
  int central_triangle;  ///< a triangle below, near the centre
  NodeRef ref;
};

/// Never more than the computed squared distance to a triangle below the node.
template <class Real>
NEARFIELD_INLINE Real squared_distance(const Node& node, const Vec3<Real>& point) {
  return squared_distance(node.box, offset_from(node.ball.centre, point));
}

struct BoundedTriangle {
  Triangle triangle;
  L1Ball ball;
};

/// The root is node 0.
struct ObbTree {
  const Node* nodes;
  const int* parents;
  // For each triangle:
  const BoundedTriangle* triangles;
  const int* leaves;
  const int* triangle_ids;  ///< its place in the mesh
  /// For each node, around its triangles before they were rounded. Null unless the mesh has a part
  /// so fine, and so far from the origin, that floats cannot tell its triangles apart.
  const Box<double>* fine_boxes = nullptr;
  /// For each node. Null unless the mesh is smooth, and a large grid has been asked for.
  const NormalCone* cones = nullptr;
};

template <class Real>
NEARFIELD_INLINE Real just_above(const Real& squared) {
  return multiply_add(squared, 1 + 4 * margin, least_length * least_length);
}

/// More than the computed squared distance to the nearest triangle below the node: it is that to a
/// corner of one of them.
template <class Real>
NEARFIELD_INLINE Real squared_upper_bound(const ObbTree& tree, const Node& node,
                                          const Vec3<Real>& point) {
  const Vec3f apex = tree.triangles[node.central_triangle].triangle.apex;
  return just_above(squared_length(offset_from(apex, point)));
}

}  // namespace nearfield::detail
