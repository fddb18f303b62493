// Ear clipping. An ear is a convex corner whose triangle holds no other corner; every simple
// polygon has one, and cutting it off leaves a simple polygon.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <nearfield/miniapp/formats/polygon.hpp>
#include <utility>

namespace nearfield::app {
namespace {

using detail::Vec3d;
using detail::Vec3i;
using Point = std::array<double, 2>;
using Triangle = std::array<Point, 3>;

/// 1 if a, b, c turn left, -1 if right, and 0 if rounding cannot tell.
int turn(const Point& a, const Point& b, const Point& c) {
  const double left = (b[0] - a[0]) * (c[1] - a[1]);
  const double right = (b[1] - a[1]) * (c[0] - a[0]);
  const double doubt = 1e-12 * (std::abs(left) + std::abs(right));
  return left - right > doubt ? 1 : right - left > doubt ? -1 : 0;
}

/// Drops the axis that a polygon faces most, in such a way that it runs anticlockwise.
class Projection {
 public:
  Projection(const std::vector<Vec3d>& vertices, const Vec3i* fan, std::size_t count)
      : origin_(vertices[fan->x]) {
    double reach = 0;
    for (std::size_t t = 0; t < count; ++t) {
      const Vec3d side = vertices[fan[t].y] - origin_;
      reach = std::max({reach, std::abs(side.x), std::abs(side.y), std::abs(side.z)});
    }
    // A power of two keeps products in range and rounds nothing.
    if (std::isnormal(reach)) scale_ = std::ldexp(1.0, -std::ilogb(reach));
    Vec3d normal{};
    for (std::size_t t = 0; t < count; ++t) {
      normal = normal + cross(local(vertices[fan[t].y]), local(vertices[fan[t].z]));
    }
    int facing = 0;
    for (int axis = 1; axis < 3; ++axis) {
      if (std::abs(normal[axis]) > std::abs(normal[facing])) facing = axis;
    }
    across_ = (facing + 1) % 3;
    up_ = (facing + 2) % 3;
    if (normal[facing] < 0) std::swap(across_, up_);
  }

  Point operator()(const Vec3d& vertex) const {
    const Vec3d point = local(vertex);
    return {point[across_], point[up_]};
  }

 private:
  Vec3d local(const Vec3d& vertex) const { return (vertex - origin_) * scale_; }

  Vec3d origin_;
  double scale_ = 1;
  int across_ = 0;
  int up_ = 1;
};

class EarClipper {
 public:
  struct Corner {
    int vertex = 0;
    Point point{};
    std::size_t before = 0;
    std::size_t after = 0;
    bool clipped = false;
    std::size_t ticket = 0;  // Which of its entries in the queue counts.
  };

  explicit EarClipper(std::vector<Corner> corners) : corners_(std::move(corners)) {
    const std::size_t count = corners_.size();
    for (std::size_t c = 0; c < count; ++c) {
      corners_[c].before = (c + count - 1) % count;
      corners_[c].after = (c + 1) % count;
    }
  }

  bool split(Vec3i* triangles) {
    std::size_t left = corners_.size();
    std::size_t survivor = 0;
    const auto clip = [&](std::size_t c) {
      Corner& ear = corners_[c];
      *triangles++ = {corners_[ear.before].vertex, ear.vertex, corners_[ear.after].vertex};
      corners_[ear.before].after = ear.after;
      corners_[ear.after].before = ear.before;
      ear.clipped = true;
      survivor = ear.after;
      --left;
    };

    // In a simple polygon a cut changes only whether its two neighbours are ears, so one round
    // does. An outline that touches itself, as round a hole, may take more.
    constexpr int most_rounds = 8;
    for (int round = 0; round < most_rounds && left > 2; ++round) {
      start_round();
      for (; !queue_.empty() && left > 2; queue_.pop_front()) {
        const auto [c, ticket] = queue_.front();
        if (ticket != corners_[c].ticket || !is_ear(c)) continue;
        clip(c);
        // To the back of the queue: going round keeps triangles small instead of fanning out.
        enqueue(corners_[c].before);
        enqueue(corners_[c].after);
      }
    }
    bool proper = true;
    while (left > 2) {
      proper = proper && turn_at(survivor) == 0;
      clip(survivor);
    }
    return proper;
  }

 private:
  Triangle triangle_at(std::size_t c) const {
    const Corner& corner = corners_[c];
    return {corners_[corner.before].point, corner.point, corners_[corner.after].point};
  }

  int turn_at(std::size_t c) const {
    const auto [before, tip, after] = triangle_at(c);
    return turn(before, tip, after);
  }

  void enqueue(std::size_t c) { queue_.emplace_back(c, ++corners_[c].ticket); }

  void start_round() {
    obstacles_.clear();
    for (std::size_t c = 0; c < corners_.size(); ++c) {
      if (corners_[c].clipped) continue;
      enqueue(c);
      // If a triangle holds any corner, it holds one that is not convex.
      if (turn_at(c) <= 0) obstacles_.push_back({c, {}, {}});
    }
    build_tree(0, obstacles_.size());
  }

  bool is_ear(std::size_t c) const {
    const Triangle ear = triangle_at(c);
    const auto& [before, tip, after] = ear;
    const int side = turn(before, tip, after);
    if (side != 0) return side > 0 && !holds_obstacle(ear, 0, obstacles_.size());
    // A repeated corner or a spike of no width can go. A corner on a straight edge stays, so that
    // the neighbouring face still meets this one edge to edge.
    const double onward =
        (tip[0] - before[0]) * (after[0] - tip[0]) + (tip[1] - before[1]) * (after[1] - tip[1]);
    return onward <= 0;
  }

  // The obstacles form a k-d tree, so that a coastline of a million corners is not quadratic. The
  // middle of each range is its root, and holds its box.
  struct Obstacle {
    std::size_t corner;
    Point low;
    Point high;
  };

  void build_tree(std::size_t first, std::size_t last) {
    if (first == last) return;
    Point low = corners_[obstacles_[first].corner].point;
    Point high = low;
    for (std::size_t o = first; o < last; ++o) {
      const Point& point = corners_[obstacles_[o].corner].point;
      low = {std::min(low[0], point[0]), std::min(low[1], point[1])};
      high = {std::max(high[0], point[0]), std::max(high[1], point[1])};
    }
    const int axis = high[0] - low[0] > high[1] - low[1] ? 0 : 1;
    const std::size_t middle = (first + last) / 2;
    Obstacle* all = obstacles_.data();
    std::nth_element(all + first, all + middle, all + last, [&](const auto& a, const auto& b) {
      return corners_[a.corner].point[axis] < corners_[b.corner].point[axis];
    });
    all[middle].low = low;
    all[middle].high = high;
    build_tree(first, middle);
    build_tree(middle + 1, last);
  }

  static bool overlaps(const Triangle& ear, const Point& low, const Point& high) {
    for (int axis = 0; axis < 2; ++axis) {
      const auto [least, most] = std::minmax({ear[0][axis], ear[1][axis], ear[2][axis]});
      if (most < low[axis] || least > high[axis]) return false;
    }
    for (int edge = 0; edge < 3; ++edge) {
      const Point& a = ear[edge];
      const Point& b = ear[(edge + 1) % 3];
      const Point innermost{b[1] > a[1] ? low[0] : high[0], b[0] > a[0] ? high[1] : low[1]};
      if (turn(a, b, innermost) < 0) return false;
    }
    return true;
  }

  bool holds_obstacle(const Triangle& ear, std::size_t first, std::size_t last) const {
    if (first == last) return false;
    const std::size_t middle = (first + last) / 2;
    const Obstacle& root = obstacles_[middle];
    if (root.low == root.high && is_corner_of(ear, root.low)) return false;
    if (!overlaps(ear, root.low, root.high)) return false;
    const Corner& corner = corners_[root.corner];
    return (!corner.clipped && !is_corner_of(ear, corner.point) &&
            overlaps(ear, corner.point, corner.point)) ||
           holds_obstacle(ear, first, middle) || holds_obstacle(ear, middle + 1, last);
  }

  /// By position: the bridge to a hole passes through its two ends twice.
  static bool is_corner_of(const Triangle& ear, const Point& point) {
    return point == ear[0] || point == ear[1] || point == ear[2];
  }

  std::vector<Corner> corners_;
  std::vector<Obstacle> obstacles_;
  std::deque<std::pair<std::size_t, std::size_t>> queue_;  // Corners to try, with their tickets.
};

}  // namespace

bool split_polygon(const std::vector<Vec3d>& vertices, Vec3i* fan, std::size_t count) {
  const Projection project(vertices, fan, count);
  const bool fan_is_proper = std::all_of(fan, fan + count, [&](const Vec3i& t) {
    return turn(project(vertices[t.x]), project(vertices[t.y]), project(vertices[t.z])) > 0;
  });
  if (fan_is_proper) return true;

  std::vector<EarClipper::Corner> corners(count + 2);
  for (std::size_t c = 0; c < corners.size(); ++c) {
    const int vertex = c < 2 ? (*fan)[static_cast<int>(c)] : fan[c - 2].z;
    const Point point = project(vertices[vertex]);
    if (!std::isfinite(point[0]) || !std::isfinite(point[1])) return false;
    corners[c] = {vertex, point};
  }
  return EarClipper(std::move(corners)).split(fan);
}

}  // namespace nearfield::app
