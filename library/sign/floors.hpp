// Finding the holes that a ground sheet closes, as under a building without a floor.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/sign/cap_tree.hpp"
#include "kernels/sign/ray_tree.hpp"
#include "library/sign/holes.hpp"
#include "library/sign/loops.hpp"

namespace nearfield::detail {

/// Whether a short step through a cap meets the ground, and no face that counts. If it met one, the
/// cap might only be the back of a flat patch. A sheet is ground if its setting is opaque.
NEARFIELD_INLINE bool lies_on_ground(const Facet& cap, int number, const RayTree& tree,
                                     const RayTargets& targets) {
  const Vec3d area = area_normal(cap);
  if (length(area) == 0) return false;
  const Vec3d normal = area * (1 / length(area));
  const ProbeRay slanted = SheetProbe{0, number, 0}.ray(cap, normal, 0, false);
  const Vec3d half_step = (normal + slanted.direction * 0.01) * (0.02 * ::sqrt(length(area)));
  const ProbeRay step{slanted.origin - half_step, half_step * 2.0};

  bool meets_ground = false;
  bool meets_skin = false;
  tree.for_each_in_step(Warp<1>{0}, targets, step, [&](int face, int /*way*/) {
    meets_ground = meets_ground || targets.settings[targets.sheet_of[face]].opaque;
    meets_skin = targets.weights[face] != 0;
    return !meets_skin;
  });
  return meets_ground && !meets_skin;
}

/// Makes floors of the caps of each hole that has nine tenths of its area on the ground.
template <class Exec>
void lay_floors(const Exec& exec, const RayTree& tree, const RayTargets& targets, Caps& caps) {
  const auto triangles = upload("nearfield::repair::floors", exec, caps.triangles);
  const auto count = static_cast<int>(triangles.size());
  const auto votes = uninitialized<double, Exec>("nearfield::repair::floor_votes", count);
  Kokkos::parallel_for(
      "nearfield::repair::floors", uneven_range(exec, count), KOKKOS_LAMBDA(int number) {
        const Facet cap = facet_of(targets.vertices, triangles(number));
        votes(number) =
            length(area_normal(cap)) * (lies_on_ground(cap, number, tree, targets) ? 1 : -9);
      });
  const std::vector<double> found = download(exec, votes, 0, count);
  int first = 0;
  for (const int end : caps.hole_ends) {
    double balance = 0;
    for (int cap = first; cap < end; ++cap) balance += found[cap];
    if (balance > 0) std::fill_n(caps.boundary_sides.begin() + first, end - first, floor_mark);
    first = end;
  }
}

}  // namespace nearfield::detail
