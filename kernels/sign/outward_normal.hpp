// The direction in which a signed field grows, at a point of its surface.
#pragma once

#include "kernels/geometry/closest_point.hpp"
#include "kernels/sign/solid.hpp"

namespace nearfield::detail {

NEARFIELD_INLINE double longest_side(const Facet& facet) {
  return max_component(facet.box().sides());
}

/// `face` if it has area. Else the closest one that has and passes through `point`, or -1.
NEARFIELD_INLINE int face_with_area(const Solid& solid, const Vec3d& point, int face) {
  const Facet given = solid.shell().facet(face);
  if (has_area(given.a, given.b, given.c)) return face;

  int best = -1;
  double best_gap = INFINITY;
  solid.faces.for_each_run(point, -INFINITY, INFINITY, [&](const FaceRun& run) {
    const int end = min(run.first + run.count, solid.shell().triangle_count);
    for (int other = run.first; other < end; ++other) {
      const Facet facet = solid.shell().facet(other);
      if (!has_area(facet.a, facet.b, facet.c)) continue;
      const double gap = length(step_to_triangle(point, facet.a, facet.b, facet.c));
      const bool is_better = gap < best_gap || (gap == best_gap && other < best);
      if (is_better && gap <= 1e-6 * longest_side(facet)) {
        best = other;
        best_gap = gap;
      }
    }
  });
  return best;
}

/// A face's own order of corners does not tell: the mesh may be inside out, and under the parity
/// rule a shell within a shell bounds a cavity. So this looks which side of the face is inside.
NEARFIELD_INLINE Vec3d outward_normal(const Solid& solid, const Vec3d& point, int closest) {
  const int face = face_with_area(solid, point, closest);
  if (face < 0) return {};
  const Facet facet = solid.shell().facet(face);
  const Vec3d area = area_normal(facet);
  if (length(area) == 0) return {};
  const Vec3d normal = area * ((solid.shell().weight(face) < 0 ? -1 : 1) / length(area));

  // Look from a little way into the face, clear of its neighbours, and just beyond rounding.
  const Vec3d to_centroid = ((facet.a - point) + (facet.b - point) + (facet.c - point)) * (1.0 / 3);
  const Vec3d foot =
      point + step_to_triangle(point, facet.a, facet.b, facet.c) + to_centroid * 0x1p-8;
  const double height = 0x1p-26 * longest_side(facet) + 0x1p-49 * max_norm(point);
  int inside_ahead = 0;
  for (int way = -1; way <= 1; way += 2) {
    if (solid.contains(foot + normal * (way * height))) inside_ahead += way;
  }
  return inside_ahead > 0 ? Vec3d{} - normal : normal;
}

}  // namespace nearfield::detail
