#include "library/sign/trimming.hpp"

#include <utility>

namespace nearfield::detail {
namespace {

/// What is left of a convex polygon where height_of() is not negative (Sutherland and Hodgman).
template <class HeightOf>
std::vector<Vec3d> cut_polygon(const std::vector<Vec3d>& polygon, const HeightOf& height_of) {
  std::vector<Vec3d> left;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d& from = polygon[i];
    const Vec3d& to = polygon[(i + 1) % polygon.size()];
    const double before = height_of(from);
    const double after = height_of(to);
    if (before >= 0) left.push_back(from);
    if (min(before, after) < 0 && max(before, after) > 0)
      left.push_back(from + (to - from) * (before / (before - after)));
  }
  return left;
}

}  // namespace

WallLoop::WallLoop(std::vector<Vec3d> loop, const Vec3d& up)
    : loop_(std::move(loop)), boxes_(loop_.size()) {
  for (std::size_t i = 2; i < loop_.size(); ++i)
    axis_ = axis_ + area_normal({loop_[0], loop_[i - 1], loop_[i]});
  if (length(axis_) == 0) return;
  axis_ = axis_ * ((dot(axis_, up) < 0 ? -1 : 1) / length(axis_));
  east_ = cross(axis_, abs(axis_.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  north_ = cross(axis_, east_);
  bound(0, loop_.size() - 1);
}

Vec3d WallLoop::from_above(const Vec3d& point) const {
  return {dot(point - loop_[0], east_), dot(point - loop_[0], north_), 0};
}

Box<double> WallLoop::bound(std::size_t first, std::size_t last) {
  if (last - first < 2) {
    const Vec3d from = from_above(loop_[first]);
    const Vec3d to = from_above(loop_[last]);
    return {min(from, to), max(from, to)};
  }
  const std::size_t middle = (first + last) / 2;
  boxes_[middle] = bound(first, middle);
  boxes_[middle].include(bound(middle, last));
  return boxes_[middle];
}

void WallLoop::clip(const Facet& face, std::vector<Facet>& pieces) const {
  const Facet shadow{from_above(face.a), from_above(face.b), from_above(face.c)};
  clip(face, shadow.box(), 0, loop_.size() - 1, pieces);
}

void WallLoop::clip(const Facet& face, const Box<double>& shadow, std::size_t first,
                    std::size_t last, std::vector<Facet>& pieces) const {
  if (last - first < 2) return;
  const std::size_t middle = (first + last) / 2;
  const Box<double>& box = boxes_[middle];
  if (max_component(max(box.low - shadow.high, shadow.low - box.high)) > 0) return;
  clip(face, shadow, first, middle, pieces);
  clip(face, shadow, middle, last, pieces);

  const Vec3d corners[] = {loop_[first], loop_[middle], loop_[last], loop_[first]};
  const double area = dot(area_normal({corners[0], corners[1], corners[2]}), axis_);
  if (area == 0) return;
  std::vector<Vec3d> polygon{face.a, face.b, face.c};
  for (int i = 0; i < 3; ++i) {
    const Vec3d inward = cross(axis_, corners[i + 1] - corners[i]) * (area > 0 ? 1.0 : -1.0);
    polygon = cut_polygon(polygon, [&](const Vec3d& p) { return dot(p - corners[i], inward); });
  }
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    pieces.push_back(area > 0 ? Facet{polygon[0], polygon[i - 1], polygon[i]}
                              : Facet{polygon[0], polygon[i], polygon[i - 1]});
  }
}

Overhang find_overhang(const std::vector<Facet>& roof, const std::vector<const WallLoop*>& walls) {
  Overhang overhang;
  double area = 0;
  double area_beyond = 0;
  std::vector<Facet> within;
  for (const Facet& face : roof) {
    const Vec3d normal = area_normal(face);
    if (length(normal) == 0) continue;
    within.clear();
    for (const WallLoop* loop : walls) {
      if (dot(normal, loop->axis()) < -0.1 * length(normal)) return {};  // it curls under
      loop->clip(face, within);
    }
    double beyond = 1;
    for (const Facet& piece : within)
      beyond -= dot(area_normal(piece), normal) / dot(normal, normal);
    area += length(normal);
    area_beyond += beyond * length(normal);

    constexpr double rounding = 1e-9;
    if (beyond < rounding) continue;
    overhang.faces += 1;
    overhang.pieces.push_back(face);
    if (beyond > 1 - rounding) continue;
    for (const Facet& piece : within) overhang.pieces.push_back({piece.a, piece.c, piece.b});
  }
  // Less is a crack. More is a shell of its own, such as a car's body over its wheel arches.
  const bool are_eaves = area_beyond > 0.01 * area && area_beyond < 0.8 * area;
  return are_eaves || walls.empty() ? overhang : Overhang{};
}

}  // namespace nearfield::detail
