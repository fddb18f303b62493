// Refining answers in the OBB tree.
#pragma once

#include "kernels/distance/batch_walk.hpp"
#include "kernels/distance/refinement.hpp"
#include "kernels/distance/walk.hpp"

namespace nearfield::detail {

/// A Walk's packet for the usual refinement, which tests nodes in float.
template <class Real>
struct RefiningPacket {
  using Lanes = Real;
  static constexpr int size = elements<Real>;
  static constexpr bool knows_its_reach = true;
  Refinement<Real>& refinement;

  NEARFIELD_INLINE const Vec3<Real>& points() const { return refinement.points(); }
  NEARFIELD_INLINE bool wants(const Node& node, const Real& bound) const {
    return refinement.wants(bound, 2 * node.ball.radius) != 0;
  }
  NEARFIELD_INLINE NodeTest<float> test(const ObbTree& tree, int index) const {
    const Node& node = tree.nodes[index];
    const Real bound = squared_distance(node, refinement.points());
    return {wants(node, bound), least_element(bound)};
  }
  NEARFIELD_INLINE void measure(const ObbTree& tree, NodeRef leaf) const {
    for (int t = leaf.first; t < leaf.first + leaf.triangles; ++t) {
      refinement.offer(tree.triangles[t].triangle, tree.triangle_ids[t]);
    }
  }
};

/// Never more than the distance in double precision from `point` to a triangle below a node. It is
/// tight from afar, and where the tree has fine boxes.
NEARFIELD_INLINE double fine_bound(const ObbTree& tree, int index, const Vec3d& point) {
  const Node& node = tree.nodes[index];
  const OrientedBox<float>& box = node.box;
  const Vec3d offset = point - vec_cast<double>(node.ball.centre);
  const auto toward_point = [&](const Vec3f& axis, float half) {
    return half * abs(dot(vec_cast<double>(axis), offset));
  };
  // How far the box reaches toward the point, and the corners as they were read beyond that.
  const double apart = max(length(offset), 1e-100);
  const double extent = (toward_point(box.u, box.half.x) + toward_point(box.v, box.half.y) +
                         toward_point(third_axis(box.u, box.v), box.half.z)) /
                        apart;
  const double rounded_away = float_epsilon * manhattan_length(node.ball.centre) + 0x1p-140;
  double bound = apart - extent - rounded_away;
  if (tree.fine_boxes != nullptr) {
    const Box<double>& fine = tree.fine_boxes[index];
    bound = max(bound, length(max(max(fine.low - point, point - fine.high), Vec3d{})));
  }
  return bound - 0x1p-48 * (max_norm(point) + apart + node.ball.radius);
}

/// The packet for one sample to which floats make too many nodes look alike.
struct FinePacket : RefiningPacket<float> {
  const Frame& frame;
  Vec3d point;  ///< in the frame

  NEARFIELD_INLINE NodeTest<double> test(const ObbTree& tree, int index) const {
    const double bound = fine_bound(tree, index, point);
    return {bound <= frame.local_length(refinement.distance(0)) &&
                RefiningPacket::test(tree, index).wanted,
            bound};
  }
};

/// The i-th sample of a brick, alone.
NEARFIELD_INLINE void refine_alone(const Search& search, int brick, int i) {
  const Sample sample = search.in_brick(brick, i);
  if (sample.offset < 0) return;
  Refinement<float> refinement(search);
  refinement.add(0, sample.offset, sample.position);
  WalkStack stack;
  refinement.run([&] {
    if (refinement.has_far_sample() || search.tree.fine_boxes != nullptr) {
      FinePacket packet{{refinement}, search.frame, search.frame.unrounded(sample.position)};
      walk(search, packet, 0, Warp<1>{0}, stack);
    } else {
      RefiningPacket<float> packet{refinement};
      walk(search, packet, 0, Warp<1>{0}, stack);
    }
  });
}

/// All of a brick, in packets of eight.
template <class Real8>
NEARFIELD_INLINE void refine_brick(const Search& search, int brick) {
  for (int first = 0; first < brick_size; first += 8) {
    Refinement<Real8> refinement(search);
    for (int i = 0; i < 8; ++i) {
      const Sample sample = search.in_brick(brick, first + i);
      if (sample.offset >= 0) refinement.add(i, sample.offset, sample.position);
    }
    if (refinement.is_empty()) continue;
    if (refinement.has_far_sample() || search.tree.fine_boxes != nullptr) {
      for (int i = 0; i < 8; ++i) refine_alone(search, brick, first + i);
      continue;
    }
    RefiningPacket<Real8> packet{refinement};
    refinement.run([&] { BatchWalk(search, packet).run(); });
  }
}

}  // namespace nearfield::detail
