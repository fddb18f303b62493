// Fitting normal cones: first to the triangles around each vertex, then to leaves and their
// parents.
#pragma once

#include <cstdint>

#include "kernels/distance/frame.hpp"
#include "kernels/distance/obb_tree.hpp"
#include "kernels/geometry/facet.hpp"
#include "kernels/scramble.hpp"

namespace nearfield::detail {

/// The triangles around a vertex.
struct alignas(16) VertexStar {
  /// Their unit normals lie in the box with this centre and these half sides.
  Vec3f normal, spread;
  /// A third of the least height of the vertex over an opposite side. From a point that is mostly
  /// the vertex's, by its weights, no step so long leaves the star. It is 0 for an unusable star.
  float step;
};

/// Corner 3 t + k is the k-th of the mesh's triangle t. Those at one vertex form a chain.
struct CornerChains {
  static constexpr int end = -1;

  Facets mesh;
  const int* names;  ///< for each vertex, the first at its position; null if that is itself
  int* firsts;       ///< for each vertex
  int* next;         ///< for each corner

  NEARFIELD_INLINE int vertex_at(int triangle, int k) const {
    const int vertex = (&mesh.triangles[triangle].x)[k];
    return names != nullptr ? names[vertex] : vertex;
  }

  /// A star is unusable if it does not close around its vertex, or has slivers.
  NEARFIELD_INLINE VertexStar star_of(int vertex, const Frame& frame) const {
    const Vec3f centre = frame.local(mesh.vertices[vertex]);
    Box<float> normals;
    float step = NormalCone::best_step;
    float squared_size = 0;
    // In a closed star, each neighbour follows the vertex in one triangle and precedes it in
    // another.
    std::uint64_t unmatched = 0;
    int room = 32;  // A thread would take too long over the hub of a fan.
    for (int corner = firsts[vertex]; corner != end; corner = next[corner]) {
      const int after = vertex_at(corner / 3, (corner + 1) % 3);
      const int before = vertex_at(corner / 3, (corner + 2) % 3);
      unmatched += scramble(after) - scramble(before);
      const Vec3f a = frame.local(mesh.vertices[after]) - centre;
      const Vec3f b = frame.local(mesh.vertices[before]) - centre;
      const Vec3f normal = third_axis(a, b);
      const float squared_area = squared_length(normal);
      if (--room < 0 || !(squared_area > NormalCone::least_area * NormalCone::least_area))
        return {};
      const float squared_base = squared_length(b - a);
      normals.include(normal * (1 / ::sqrtf(squared_area)));
      step = min(step, ::sqrtf(squared_area / squared_base) * 0.333F);
      squared_size = max(squared_size, max(squared_length(a), squared_base));
    }
    const float longest = NormalCone::most_steps * step;
    if (unmatched != 0 || squared_size > longest * longest) return {};
    constexpr float error = NormalCone::normal_error;
    return {normals.centre(), normals.sides() * 0.5F + Vec3f{error, error, error}, step};
  }
};

/// A node's cone while it is being fitted.
class ConeFit {
 public:
  NEARFIELD_INLINE explicit ConeFit(const OrientedBox<float>& box)
      : u_(box.u), v_(box.v), w_(third_axis(box.u, box.v)) {}

  NEARFIELD_INLINE void include(const VertexStar& star) {
    if (star.step == 0) is_open_ = true;
    if (is_open_) return;
    include_normals(star.normal, [&](const Vec3f& axis) {
      return dot(Vec3f{abs(axis.x), abs(axis.y), abs(axis.z)}, star.spread);
    });
    include_steps(star.step, 1 / star.step);
  }

  NEARFIELD_INLINE void include(const OrientedBox<float>& box, const NormalCone& leaf) {
    if (leaf.is_open()) is_open_ = true;
    if (is_open_) return;
    include_normals(box.v, [&](const Vec3f& axis) {
      return leaf.cone.slope_u * abs(dot(axis, box.u)) +
             leaf.cone.slope_w * abs(dot(axis, third_axis(box.u, box.v))) + margin;
    });
    include_steps(leaf.cone.longest_step, leaf.cone.per_shortest_step);
  }

  NEARFIELD_INLINE bool is_open() const { return is_open_; }
  NEARFIELD_INLINE NormalCone cone() const {
    return is_open_ ? NormalCone::open() : NormalCone{cone_};
  }

 private:
  /// They differ from `normal` by at most spread_along(axis), along any axis.
  template <class SpreadAlong>
  NEARFIELD_INLINE void include_normals(const Vec3f& normal, const SpreadAlong& spread_along) {
    const float upright = abs(dot(normal, v_)) - spread_along(v_);
    // Where the surface folds over, it is no graph over the box's plane.
    if (upright < 0.25F) is_open_ = true;
    const float per_upright = 1 / max(upright, 0.25F);
    cone_.slope_u = max(cone_.slope_u, (abs(dot(normal, u_)) + spread_along(u_)) * per_upright);
    cone_.slope_w = max(cone_.slope_w, (abs(dot(normal, w_)) + spread_along(w_)) * per_upright);
  }

  NEARFIELD_INLINE void include_steps(float longest, float per_shortest) {
    cone_.longest_step = max(cone_.longest_step, longest);
    cone_.per_shortest_step = max(cone_.per_shortest_step, per_shortest);
  }

  Vec3f u_, v_, w_;
  ConeOf<float> cone_{};
  bool is_open_ = false;
};

NEARFIELD_INLINE NormalCone fit_leaf_cone(const ObbTree& tree, const Node& leaf,
                                          const CornerChains& chains, const VertexStar* stars) {
  ConeFit fit(leaf.box);
  for (int t = leaf.ref.first; t < leaf.ref.first + leaf.ref.triangles; ++t) {
    for (int k = 0; k < 3; ++k)
      fit.include(VertexStar(stars[chains.vertex_at(tree.triangle_ids[t], k)]));
  }
  return fit.cone();
}

/// From the cones of the leaves below it.
NEARFIELD_INLINE NormalCone fit_parent_cone(const ObbTree& tree, const Node& node,
                                            const NormalCone* cones) {
  NodeRef first = node.ref;
  NodeRef last = node.ref;
  while (!first.is_leaf()) first = tree.nodes[first.first].ref;
  while (!last.is_leaf()) last = tree.nodes[last.first + arity - 1].ref;
  // The cones of larger nodes would cull little that the witnesses do not.
  constexpr int most_triangles = 256;
  if (last.first - first.first > most_triangles) return NormalCone::open();

  ConeFit fit(node.box);
  for (int t = first.first; t <= last.first && !fit.is_open();) {
    const Node& leaf = tree.nodes[tree.leaves[t]];
    fit.include(leaf.box, cones[tree.leaves[t]]);
    t += leaf.ref.triangles;
  }
  return fit.cone();
}

}  // namespace nearfield::detail
