// What a repaired mesh encloses, asked about one point at a time.
#pragma once

#include "kernels/sign/cap_tree.hpp"
#include "kernels/sign/shadow_tree.hpp"

namespace nearfield::detail {

struct Solid {
  CapTree caps;
  ShadowTree faces;

  NEARFIELD_INLINE const Shell& shell() const { return caps.shell; }

  /// The steps along a whole row sum to 0. So either side of the point tells the winding number,
  /// and this takes the side that leads away from the middle of the mesh.
  NEARFIELD_INLINE int shell_winding(const Vec3d& point) const {
    const bool before = point.x < faces.origin.x;
    int steps = 0;
    faces.for_each_run(point, before ? -INFINITY : point.x, before ? point.x : INFINITY,
                       [&](const FaceRun& run) { steps += steps_in(run, point, before); });
    return before ? steps : -steps;
  }

  NEARFIELD_INLINE bool contains(const Vec3d& point) const {
    return is_inside(caps.rule, shell_winding(point) - caps.rounded({point, 0}).value);
  }

 private:
  NEARFIELD_INLINE bool may_cross(int face, const Vec3d& point) const {
    if (shell().pieces(face) == 1) return !plainly_misses(point, shell().facet(face));
    const Box<double> box = shell().box(face);
    const Vec3d outside = max(box.low - point, point - box.high);
    return max(outside.y, outside.z) <= 0;
  }

  /// Of the crossings up to `point`, or else of those past it.
  NEARFIELD_INLINE int steps_in(const FaceRun& run, const Vec3d& point, bool before) const {
    // All faces are screened first, so that no load waits for a branch.
    unsigned met = 0;
    for (int i = 0; i < run.count; ++i) met |= (may_cross(run.first + i, point) ? 1U : 0U) << i;
    int steps = 0;
    for (; met != 0; met ^= 1U << highest_bit(met)) {
      const int face = run.first + highest_bit(met);
      for (int piece = 0; piece < shell().pieces(face); ++piece) {
        const Crossing crossing = rough_crossing(point, shell().piece(face, piece));
        if ((crossing.x <= point.x) == before) steps += shell().weight(face) * crossing.step;
      }
    }
    return steps;
  }
};

}  // namespace nearfield::detail
