// The winding number of the caps alone, with a bound on its error. That of an open mesh is the
// shell's, a whole number, less this one.
#pragma once

#include <cstdint>

#include "kernels/sign/cap_rounding.hpp"
#include "kernels/sign/cluster.hpp"
#include "kernels/sign/shell.hpp"
#include "kernels/sign/solid_angle.hpp"
#include "kernels/sign/surplus.hpp"
#include "kernels/sign/walk.hpp"

namespace nearfield::detail {

struct Ball {
  Vec3d centre;
  double radius;
};

struct WindingEstimate {
  double value;      ///< at the ball's centre
  double error;      ///< a bound on how far that is out
  double variation;  ///< a bound on how far the rest of the ball differs from its centre
};

/// Two bounds on the gradient of the caps' solid angle in a ball that meets no cap. The first suits
/// small holes, whose loops nearly cancel from afar; the second large ones.
struct Slopes {
  double by_area = 0;      ///< a patch adds at most 2 area / gap^3
  double by_boundary = 0;  ///< the gradient is the Biot-Savart integral along the loops

  NEARFIELD_INLINE double least() const { return min(by_area, by_boundary); }

  NEARFIELD_INLINE void add(const Cluster& cluster, double inverse_gap) {
    by_area += 2 * cluster.area * inverse_gap * inverse_gap * inverse_gap;
    by_boundary += cluster.boundary * inverse_gap * inverse_gap;
  }

  NEARFIELD_INLINE void add(const Facet& facet, double area, int boundary_sides, const Ball& ball) {
    const double gap =
        length(step_to_triangle(ball.centre, facet.a, facet.b, facet.c)) - ball.radius;
    if (gap <= 0) {
      by_area = by_boundary = INFINITY;
      return;
    }
    const Vec3d corners[] = {facet.a, facet.b, facet.c, facet.a};
    double by_sides = 0;
    for (int i = 0; i < 3; ++i) {
      const double away =
          max(gap, length(step_to_segment(ball.centre, corners[i], corners[i + 1])) - ball.radius);
      // Even an endless line adds no more than 2 / away.
      const double slope = min(length(corners[i + 1] - corners[i]), 2 * away) / (away * away);
      by_sides += slope;
      if ((boundary_sides >> i & 1) != 0) by_boundary += slope;
    }
    by_area += min(by_sides, 2 * area / (gap * gap * gap));
  }
};

struct CapTree {
  /// The error that one cluster may add at the first try, and its factor for each further try.
  static constexpr double first_allowance = 0.01;
  static constexpr double tightening = 1.0 / 8;

  Shell shell;
  TreeShape shape;
  const Cluster* clusters;
  Surplus surplus;
  InsideRule rule;
  double tolerance_share = 1;  ///< how much of the rule's tolerance it may use

  /// Gives up, with a variation over 1/2, where no whole number can serve the ball.
  NEARFIELD_INLINE WindingEstimate estimate(const Ball& ball, double allowance) const {
    const double allowed_angle = allowance * full_solid_angle;
    double angle = 0;
    double error = 0;
    Slopes slopes;
    shape.walk([&](int node) {
      const Cluster& cluster = clusters[node];
      const Vec3d outside =
          max(max(cluster.box.low - ball.centre, Vec3d{}), ball.centre - cluster.box.high);
      const double gap = length(outside) - ball.radius;
      const double square = gap * gap;
      // For a ball the gap must also be typical of the cluster, or the slopes would be too steep.
      if (gap > 0 && 3 * cluster.spread <= allowed_angle * square * square &&
          (ball.radius == 0 || max_component(cluster.box.sides()) <= gap)) {
        const double inverse = 1 / gap;
        angle += cluster.angle_from_afar(ball.centre);
        error += 3 * cluster.spread * (inverse * inverse) * (inverse * inverse);
        if (ball.radius > 0) slopes.add(cluster, inverse);
      } else if (shape.is_leaf(node)) {
        const int cap = shape.item(node);
        const Facet facet = surplus.facet(cap);
        const int boundary_sides = surplus.boundary_sides(cap);
        if (boundary_sides != floor_mark) angle += solid_angle(ball.centre, facet);
        if (ball.radius > 0) slopes.add(facet, cluster.area, boundary_sides, ball);
      } else {
        return Next::descend;
      }
      return slopes.least() * ball.radius > (0.5 + winding_tolerance) * full_solid_angle
                 ? Next::stop
                 : Next::pass;
    });
    const double variation = ball.radius > 0 ? slopes.least() * ball.radius : 0;
    return {angle / full_solid_angle, error / full_solid_angle, variation / full_solid_angle};
  }

  /// Works no harder than the rounding needs. A ball without radius is always settled.
  NEARFIELD_INLINE Rounded rounded(const Ball& ball) const {
    const CapRounding rounding = rounding_at(ball.centre);
    // A ball needs room for its variation, and so does a value near 0 that is rounded down.
    const bool has_room = ball.radius == 0 && !rounding.downward;
    for (double allowance = first_allowance / (has_room ? tightening : 1);;
         allowance *= tightening) {
      const WindingEstimate found = estimate(ball, allowance);
      const double room = rounding.margin(found.value) + rounding.slack() - found.variation;
      if (found.error <= room) return {true, static_cast<int>(rounding.whole(found.value))};
      if (!(room > rounding.slack() / 2))
        return {false, 0};  // smaller balls are the cheaper way on
    }
  }

  /// Settles a ball only if rounded() would give every part of it the same number.
  NEARFIELD_INLINE Rounded rounded_beyond_doubt(const Ball& ball) const {
    const CapRounding rounding = rounding_at(ball.centre);
    const WindingEstimate found = estimate(ball, first_allowance);
    const double room = rounding.margin(found.value) - found.error - found.variation;
    if (!(room > rounding.tolerance())) return {false, 0};
    return {true, static_cast<int>(rounding.whole(found.value))};
  }

  /// How far along a short step the plane of a floor beside it lies, from 0 to 1. Else `otherwise`.
  NEARFIELD_INLINE double share_to_floor(const Vec3d& from, const Vec3d& to,
                                         double otherwise) const {
    double share = otherwise;
    shape.walk([&](int node) {
      const Box<double>& box = clusters[node].box;
      if (max_component(max(box.low - max(from, to), min(from, to) - box.high)) > 0)
        return Next::pass;
      if (!shape.is_leaf(node)) return Next::descend;
      if (surplus.boundary_sides(shape.item(node)) != floor_mark) return Next::pass;
      const Facet floor = surplus.facet(shape.item(node));
      const Vec3d normal = area_normal(floor);
      const double along = dot(floor.a - from, normal) / dot(to - from, normal);
      if (!(along >= 0 && along <= 1)) return Next::pass;
      share = along;
      return Next::stop;
    });
    return share;
  }

  /// From afar a lone sheet's winding number is small on both sides, and so must its errors be.
  NEARFIELD_INLINE CapRounding rounding_at(const Vec3d& point) const {
    if (rule != InsideRule::behind || shape.leaves == 0) return {false, 1, tolerance_share};
    const Cluster& all = clusters[0];
    const double sphere = full_solid_angle * dot(point - all.centre, point - all.centre);
    return {true, all.area < sphere ? all.area / sphere : 1, tolerance_share};
  }
};

}  // namespace nearfield::detail
