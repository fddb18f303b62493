// Fitting a node's box to what lies below it.
#pragma once

#include <nearfield/kernels/box.hpp>
#include <nearfield/kernels/distance/tight_tree.hpp>

namespace nearfield::detail {

/// A symmetric 3 x 3 matrix, by rows.
using Symmetric = Vec3<Vec3d>;

/// Roughly the eigenvector of the greatest eigenvalue: powers of the matrix stretch all else away.
NEARFIELD_INLINE Vec3d main_direction(Symmetric m) {
  const double trace = m.x.x + m.y.y + m.z.z;
  if (!(trace > 1e-290)) return {1, 0, 0};
  m = {m.x * (1 / trace), m.y * (1 / trace), m.z * (1 / trace)};
  for (int squarings = 0; squarings < 3; ++squarings) {
    const double xy = dot(m.x, m.y);
    const double xz = dot(m.x, m.z);
    const double yz = dot(m.y, m.z);
    m = {{dot(m.x, m.x), xy, xz}, {xy, dot(m.y, m.y), yz}, {xz, yz, dot(m.z, m.z)}};
  }
  return unit_vector(m.x.x >= greater(m.y.y, m.z.z) ? m.x : m.y.y >= m.z.z ? m.y : m.z, {1, 0, 0});
}

/// Calls visit(point - origin) for points whose hull holds the node: the corners of the boxes
/// `Depth` levels down, or of the triangles in a leaf above that. Two levels are almost as tight as
/// all the triangles, and bound the work for any node.
template <int Depth, class Visit>
NEARFIELD_INLINE void visit_hull(const Node* nodes, const Corners* corners, const Node& node,
                                 const Vec3f& origin, const Visit& visit) {
  if constexpr (Depth == 0) {
    const Vec3f centre = node.diamond.centre - origin;
    const Vec3f u = node.u * node.half.x;
    const Vec3f v = node.v * node.half.y;
    const Vec3f w = third_axis(node.u, node.v) * node.half.z;
    NEARFIELD_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      const auto sign = [&](int bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
      visit(centre + u * sign(1) + v * sign(2) + w * sign(4));
    }
  } else if (node.contents.is_leaf()) {
    for (int t = node.contents.first; t < node.contents.first + node.contents.triangles; ++t) {
      visit(corners[t].a - origin);
      visit(corners[t].b - origin);
      visit(corners[t].c - origin);
    }
  } else {
    for (int child = 0; child < arity; ++child) {
      visit_hull<Depth - 1>(nodes, corners, nodes[node.contents.first + child], origin, visit);
    }
  }
}

/// Gives `node` its box. The nodes below must have theirs. The axes come from the spread of the
/// points, not from normals, so they serve for soups, slivers and bare vertices too.
NEARFIELD_INLINE Node fit_box(const Node* nodes, const Corners* corners, Node node) {
  const auto each_point = [&](const Vec3f& origin, const auto& visit) {
    visit_hull<2>(nodes, corners, node, origin, visit);
  };
  const Vec3f origin = corners[node.typical].a;

  double count = 0;
  Vec3d sum{};
  Symmetric products{};
  each_point(origin, [&](const Vec3f& offset) {
    const Vec3d p = vec_cast<double>(offset);
    count += 1;
    sum = sum + p;
    products = products + Symmetric{p * p.x, p * p.y, p * p.z};
  });
  const Vec3d mean = sum * (1 / count);
  const Symmetric m = products - Symmetric{sum * mean.x, sum * mean.y, sum * mean.z};
  const Vec3d longest = main_direction(m);
  // The adjugate has the same eigenvectors in the reverse order.
  const Vec3d thinnest = main_direction({cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)});
  const Vec3f u = vec_cast<float>(longest);
  const Vec3f v = vec_cast<float>(perpendicular(longest, thinnest));
  const Vec3f w = third_axis(u, v);
  const auto in_box = [&](const Vec3f& p) { return Vec3f{along(u, p), along(v, p), along(w, p)}; };

  Box<float> extent;
  each_point(origin, [&](const Vec3f& offset) { extent.include(in_box(offset)); });
  const Vec3f middle = extent.centre();
  const Vec3f centre = origin + (u * middle.x + v * middle.y + w * middle.z);

  // Measured again, from the centre as it was rounded.
  Vec3f half{};
  float spread = 0;
  each_point(centre, [&](const Vec3f& offset) {
    half = greater(half, greater(in_box(offset), in_box(offset) * -1.0F));
    spread = greater(spread, manhattan_length(offset));
  });
  const float pad = margin * spread;
  node.diamond = {centre, spread + pad};
  node.u = u;
  node.v = v;
  node.half = half + Vec3f{pad, pad, pad};
  return node;
}

NEARFIELD_INLINE Diamond diamond_around(const Corners& t) {
  const Vec3f centre = (lesser(t.a, lesser(t.b, t.c)) + greater(t.a, greater(t.b, t.c))) * 0.5F;
  const float spread =
      largest<float>({manhattan_length(t.a - centre), manhattan_length(t.b - centre),
                      manhattan_length(t.c - centre)});
  return {centre, spread * (1 + margin)};
}

}  // namespace nearfield::detail
