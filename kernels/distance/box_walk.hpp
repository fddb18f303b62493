// The textbook search: down a binary tree of axis-aligned boxes, nearer child first.
#pragma once

#include "kernels/distance/counter.hpp"
#include "kernels/distance/nearest.hpp"
#include "kernels/distance/refinement.hpp"
#include "kernels/distance/triangle.hpp"
#include "kernels/geometry/box.hpp"
#include "kernels/tree/binary_tree.hpp"

namespace nearfield::detail {

/// Grown by the margin, and rounded outward.
NEARFIELD_INLINE Box<float> box_around(const Corners& corners) {
  Box<float> box{min(corners.a, min(corners.b, corners.c)),
                 max(corners.a, max(corners.b, corners.c))};
  const float farthest = max_component(max(box.high, box.low * -1.0F));
  const float pad = margin * max_component(box.sides()) + 0x1p-23F * farthest;
  return {box.low - Vec3f{pad, pad, pad}, box.high + Vec3f{pad, pad, pad}};
}

/// Never more than the computed squared distance to a triangle in the box.
NEARFIELD_INLINE float squared_bound(const Box<float>& box, const Vec3f& point) {
  const Vec3f gap = max(box.low - point, point - box.high);
  return squared_length<float>({positive_part(gap.x), positive_part(gap.y), positive_part(gap.z)}) *
         (1 - margin);
}

struct AabbTree {
  int leaves;
  const Children* children;
  const Box<float>* boxes;
  const Triangle* triangles;
  const int* triangle_ids;  ///< each triangle's place in the mesh
};

NEARFIELD_INLINE TestsMade search(const AabbTree& tree, const Vec3f& point, bool to_vertices,
                                  Nearest<float>& nearest) {
  struct Visit {
    int node;
    float bound;
  };
  Visit later[binary_tree_max_depth];
  int waiting = 0;
  Visit now{0, 0};
  TestsMade made;
  while (true) {
    if (const int leaf = now.node - (tree.leaves - 1); leaf >= 0) {
      ++made.triangles;
      nearest.offer(squared_distance(tree.triangles[leaf], point, to_vertices),
                    [&](int) { return tree.triangle_ids[leaf]; });
    } else {
      made.nodes += 2;
      const Children children = tree.children[now.node];
      const Visit left{children.left, squared_bound(tree.boxes[children.left], point)};
      const Visit right{children.right, squared_bound(tree.boxes[children.right], point)};
      now = left.bound <= right.bound ? left : right;
      const Visit other = left.bound <= right.bound ? right : left;
      if (other.bound <= nearest.squared) later[waiting++] = other;
      if (now.bound <= nearest.squared) continue;
    }
    do {
      if (waiting == 0) return made;
      now = later[--waiting];
    } while (now.bound > nearest.squared);
  }
}

/// The same search for a refinement.
NEARFIELD_INLINE void offer_triangles(const AabbTree& tree, Refinement<float>& refinement,
                                      const Counter& counter) {
  const auto bound = [&](int node) { return squared_bound(tree.boxes[node], refinement.points()); };
  int later[binary_tree_max_depth];
  later[0] = 0;
  TestsMade made;
  for (int waiting = 1; waiting > 0;) {
    const int node = later[--waiting];
    ++made.nodes;
    if (refinement.wants(bound(node), manhattan_length(tree.boxes[node].sides())) == 0) continue;
    if (const int leaf = node - (tree.leaves - 1); leaf >= 0) {
      ++made.triangles;
      refinement.offer(tree.triangles[leaf], tree.triangle_ids[leaf]);
    } else {
      made.nodes += 2;
      const Children children = tree.children[node];
      const bool left_first = bound(children.left) <= bound(children.right);
      later[waiting++] = left_first ? children.right : children.left;
      later[waiting++] = left_first ? children.left : children.right;
    }
  }
  counter.add(Test::box, made.nodes);
  counter.add(Test::triangle, made.triangles);
}

}  // namespace nearfield::detail
