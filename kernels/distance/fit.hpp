// Fitting a node's box to what lies below it.
#pragma once

#include "kernels/distance/obb_tree.hpp"
#include "kernels/distance/split.hpp"
#include "portability/warp.hpp"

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
  return unit_vector(m.x.x >= max(m.y.y, m.z.z) ? m.x : m.y.y >= m.z.z ? m.y : m.z, {1, 0, 0});
}

/// For wide loads, and for stores that leave no gaps.
struct alignas(16) PaddedCorners : Corners {
  Vec3f padding{};
};

/// A tree whose boxes are being fitted.
struct TreeInProgress {
  /// A node of up to so many triangles is fitted to their corners.
  static constexpr int most_fitted_exactly = 1024;
  /// A larger one is fitted to the boxes so many levels below it, which is almost as tight.
  static constexpr int levels_down = 4;

  const KeyRange* runs;
  const PaddedCorners* corners;
  Node* nodes;

  /// Shares out among the lanes some pieces whose hull holds a node.
  template <int Width, class OnPoint, class OnBox>
  NEARFIELD_INLINE void visit_pieces(const KeyRange& run, const Warp<Width>& warp,
                                     const OnPoint& on_point, const OnBox& on_box) const {
    if (run.count <= most_fitted_exactly) {
      for (int t = run.first + warp.lane; t < run.first + run.count; t += Width) {
        const PaddedCorners own = corners[t];
        on_point(own.a);
        on_point(own.b);
        on_point(own.c);
      }
      return;
    }
    // Each digit of a path picks a child.
    static_assert(arity == 4);
    for (unsigned path = warp.lane; path < 1U << 2 * levels_down; path += Width) {
      int index = run.children + path % arity;
      unsigned rest = path / arity;
      for (int level = 1; level < levels_down && runs[index].children != 0; ++level) {
        index = runs[index].children + rest % arity;
        rest /= arity;
      }
      if (rest != 0) continue;  // Of all paths through a leaf, one is enough.
      const Node node = nodes[index];
      const OrientedBox<float>& box = node.box;
      const Vec3f w = third_axis(box.u, box.v);
      on_box(node.ball.centre, Vec3<Vec3f>{box.u * box.half.x, box.v * box.half.y, w * box.half.z});
    }
  }
};

/// Joins the values of all lanes, and gives each of them the same result.
template <int Width, class T, class Join>
NEARFIELD_INLINE T over_lanes(const Warp<Width>& warp, T value, const Join& join) {
  NEARFIELD_UNROLL
  for (int step = 1; step < Width; step *= 2)
    value = join(value, warp.from(value, warp.lane ^ step));
  return value;
}

/// How points scatter about their mean.
class Scatter {
 public:
  NEARFIELD_INLINE void add_point(const Vec3f& point) {
    count_ += 1;
    sum_ = sum_ + vec_cast<double>(point);
    add_arm(point);
  }
  /// Widens the last point by plus and minus `arm`.
  NEARFIELD_INLINE void add_arm(const Vec3f& arm) {
    const Vec3d a = vec_cast<double>(arm);
    squares_ = squares_ + Vec3d{a.x * a.x, a.y * a.y, a.z * a.z};
    products_ = products_ + Vec3d{a.y * a.z, a.z * a.x, a.x * a.y};
  }
  template <int Width>
  NEARFIELD_INLINE void join_lanes(const Warp<Width>& warp) {
    const auto total = [&](double own) {
      return over_lanes(warp, own, [](double a, double b) { return a + b; });
    };
    const auto totals = [&](const Vec3d& own) {
      return Vec3d{total(own.x), total(own.y), total(own.z)};
    };
    count_ = total(count_);
    sum_ = totals(sum_);
    squares_ = totals(squares_);
    products_ = totals(products_);
  }
  NEARFIELD_INLINE Symmetric matrix() const {
    const Vec3d mean = sum_ * (1 / count_);
    const Symmetric sums{{squares_.x, products_.z, products_.y},
                         {products_.z, squares_.y, products_.x},
                         {products_.y, products_.x, squares_.z}};
    return sums - Symmetric{sum_ * mean.x, sum_ * mean.y, sum_ * mean.z};
  }

 private:
  double count_ = 0;
  Vec3d sum_{}, squares_{}, products_{};
};

/// Makes a node, with all lanes. The axes come from how its pieces scatter, not from normals, so
/// they serve for soups, slivers and bare vertices too.
template <class Real8, int Width>
NEARFIELD_INLINE void fit_node(const TreeInProgress& tree, int index, const Warp<Width>& warp) {
  const KeyRange run = tree.runs[index];
  const int central_triangle = run.first + run.count / 2;
  // Measured from a point of the node, rounding errors shrink with its size.
  const Vec3f origin = tree.corners[central_triangle].a;

  Scatter scatter;
  tree.visit_pieces(
      run, warp, [&](const Vec3f& point) { scatter.add_point(point - origin); },
      [&](const Vec3f& centre, const Vec3<Vec3f>& arms) {
        scatter.add_point(centre - origin);
        scatter.add_arm(arms.x);
        scatter.add_arm(arms.y);
        scatter.add_arm(arms.z);
      });
  scatter.join_lanes(warp);
  const Symmetric m = scatter.matrix();
  const Vec3d longest = main_direction(m);
  // The adjugate has the same eigenvectors in the reverse order.
  const Vec3d thinnest = main_direction({cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)});
  const Vec3f u = vec_cast<float>(longest);
  const Vec3f v = vec_cast<float>(perpendicular(longest, thinnest));
  const Vec3f w = third_axis(u, v);

  // The extents along the box's three axes, and along the four normals of an L1 ball's faces.
  const Vec3f list[8] = {u, v, w, {}, {1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}};
  Vec3<Real8> directions{0.0F, 0.0F, 0.0F};
  NEARFIELD_UNROLL
  for (int i = 0; i < 8; ++i) set_elements(directions, i, list[i]);
  Real8 low = INFINITY;
  Real8 high = -INFINITY;
  const auto include = [&](const Real8& least, const Real8& most) {
    low = min(low, least);
    high = max(high, most);
  };
  tree.visit_pieces(
      run, warp,
      [&](const Vec3f& point) {
        const Real8 place = along(point - origin, directions);
        include(place, place);
      },
      [&](const Vec3f& centre, const Vec3<Vec3f>& arms) {
        const Real8 place = along(centre - origin, directions);
        const Real8 reach = abs(along(arms.x, directions)) + abs(along(arms.y, directions)) +
                            abs(along(arms.z, directions));
        include(place - reach, place + reach);
      });
  NEARFIELD_UNROLL
  for (int i = 0; i < 8 && Width > 1; ++i) {
    low.set(i, over_lanes(warp, low[i], [](float a, float b) { return min(a, b); }));
    high.set(i, over_lanes(warp, high[i], [](float a, float b) { return max(a, b); }));
  }

  const Real8 middle = (low + high) * 0.5F;
  const Vec3f centre = origin + (u * middle[0] + v * middle[1] + w * middle[2]);
  const Real8 rounded_middle = along(centre - origin, directions);
  const Real8 half = max(high - rounded_middle, rounded_middle - low);
  const float radius = max(max(half[4], half[5]), max(half[6], half[7]));
  const float pad = margin * radius;
  const Vec3f padded{half[0] + pad, half[1] + pad, half[2] + pad};
  const NodeRef ref = run.children == 0 ? NodeRef{run.first, run.count} : NodeRef{run.children, 0};
  const Node node{{centre, radius + pad}, {u, v, padded}, central_triangle, ref};
  if (warp.lane == 0) store_in_packs(node, tree.nodes + index);
}

NEARFIELD_INLINE L1Ball l1_ball_around(const Corners& t) {
  const Vec3f centre = (min(t.a, min(t.b, t.c)) + max(t.a, max(t.b, t.c))) * 0.5F;
  const float radius =
      max_component<float>({manhattan_length(t.a - centre), manhattan_length(t.b - centre),
                            manhattan_length(t.c - centre)});
  return {centre, radius * (1 + margin)};
}

}  // namespace nearfield::detail
