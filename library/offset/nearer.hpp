// Lowering distances to those of a second mesh. That is usually small, so only the samples around
// it are asked.
#pragma once

#include <cstdint>

#include "library/offset/scans.hpp"
#include "variants/distance/solver.hpp"

namespace nearfield::detail {

/// The last rounds of placing vertices have so few points that sorting them would take longest.
template <class Exec>
void answer_any(const Solver& solver, const Samples& samples, const Results& results) {
  if (!BackendTraits<Exec>::is_gpu && !samples.on_grid() && samples.count() <= 256) {
    solver.answer_few(samples, results);
  } else {
    solver.answer(samples, results);
  }
}

/// For blocks or points. `box` holds the mesh of that `solver`.
template <class Exec>
void lower_to(const Exec& exec, const Solver& solver, const Box<double>& box,
              const Samples& samples, const Results& results) {
  const int group_size = samples.on_grid() ? block_size : 1;
  const Array<int, Exec> groups = indices_where(
      "nearfield::offset::around", exec, samples.count() / group_size, KOKKOS_LAMBDA(int group) {
        const Vec3d low = samples.position(group * group_size);
        const Vec3d high = samples.position((group + 1) * group_size - 1);
        return max_component(max(low - box.high, box.low - high)) <= results.band;
      });
  const int count = groups.extent_int(0);
  if (count == 0) return;

  const bool on_grid = samples.on_grid();
  const auto blocks = uninitialized<Vec3i, Exec>("nearfield::offset::blocks", on_grid ? count : 0);
  const auto points = uninitialized<Vec3d, Exec>("nearfield::offset::points", on_grid ? 0 : count);
  Kokkos::parallel_for(
      "nearfield::offset::gather", range(exec, count), KOKKOS_LAMBDA(int i) {
        if (on_grid) {
          blocks(i) = samples.blocks[groups(i)];
        } else {
          points(i) = samples.points[groups(i)];
        }
      });
  Samples around = on_grid ? Samples::of_blocks(samples.grid, blocks.data(), count)
                           : Samples::list(points.data(), count);
  around.grid = samples.grid;
  const auto others = uninitialized<float, Exec>("nearfield::offset::others", around.count());
  answer_any<Exec>(solver, around, {others.data(), nullptr, nullptr, nullptr, results.band});
  Kokkos::parallel_for(
      "nearfield::offset::lower", range(exec, around.count()), KOKKOS_LAMBDA(int i) {
        float& distance = results.distance[groups(i / group_size) * group_size + i % group_size];
        distance = min(distance, others(i));
      });
  exec.fence();  // the work arrays end here
}

}  // namespace nearfield::detail
