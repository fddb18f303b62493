// How far some points are from a level, for checking an offset.
#pragma once

#include <cmath>

#include "kernels/offset/accuracy.hpp"
#include "kernels/sign/cap_tree.hpp"
#include "library/offset/sampled_level.hpp"

namespace nearfield::detail {

/// The largest, in cells. A signed distance can jump, as in a hole that is smaller than a cell. So
/// a point also counts as on the level if that lies between places just beside it, and wherever
/// the winding number is so near halfway that either sign is right.
template <class Exec>
double largest_error(const Exec& exec, const Level& level, const Array<const Vec3d, Exec>& points) {
  constexpr int probes = 7;
  const int count = points.extent_int(0);
  const auto places = uninitialized<Vec3d, Exec>("nearfield::offset::probes", probes * count);
  Kokkos::parallel_for(
      "nearfield::offset::star", range(exec, places.size()), KOKKOS_LAMBDA(int i) {
        places(i) = points(i / probes);
        if (const int arm = i % probes - 1; arm >= 0) {
          places(i)[arm / 2] += (arm % 2 == 0 ? -1 : 1) * vertex_tolerance * level.spacing();
        }
      });
  const auto distances = uninitialized<float, Exec>("nearfield::offset::probed", probes * count);
  measure(exec, level, Samples::list(places.data(), places.extent_int(0)), distances.data());
  const CapTree caps = level.signer != nullptr ? level.signer->caps() : CapTree{};

  // The winding number of a wild soup can exceed 1/2 far outside its box, where the grid cuts it
  // off.
  const Vec3i border{Level::border, Level::border, Level::border};
  const Vec3d low = level.grid.position(border);
  const Vec3d high = level.grid.position(level.grid.shape - border - Vec3i{1, 1, 1});

  double largest = 0;
  Kokkos::parallel_reduce(
      "nearfield::offset::error", range(exec, count),
      KOKKOS_LAMBDA(int point, double& most) {
        int inside = 0;
        for (int i = 0; i < probes; ++i) inside += distances(probes * point + i) < level.by ? 1 : 0;
        const double error = abs(level.value(distances(probes * point)));
        // The caps' winding number differs from the mesh's by a whole number and a sign.
        const double winding = caps.estimate({points(point), 0}, 1e-4).value;
        const bool undecided = abs(winding - ::floor(winding) - 0.5) <= winding_tolerance;
        const bool is_cut = max_component(max(low - points(point), points(point) - high)) > 0;
        const bool at_jump = undecided || inside % probes != 0 || is_cut;
        if (error <= vertex_tolerance || !at_jump) most = max(most, error);
      },
      Kokkos::Max<double>(largest));
  return max(largest, 0.0);
}

}  // namespace nearfield::detail
