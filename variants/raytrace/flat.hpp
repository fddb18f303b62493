// A pixel to a thread, in the order of the rows, with the stack in the thread's own memory.
#pragma once

#include <nearfield/variants/loops.hpp>
#include <nearfield/variants/raytrace/shot.hpp>

namespace nearfield::detail::raytrace {

/// Stores the runs' pixels together, and each one's `tests` unless that is null.
template <class Exec>
void render_runs(const Exec& exec, const Shot& shot, const PixelRuns& runs, Tests* tests) {
  Kokkos::parallel_for(
      "nearfield::raytrace::flat", uneven_range(exec, runs.size()), KOKKOS_LAMBDA(int i) {
        const int pixel = runs[i];
        const int width = shot.scene.width;
        PlainStack stack;
        Tests made;
        shot.pixels[i] = render_pixel(shot.scene, pixel % width, pixel / width, stack, made);
        if (tests != nullptr) tests[i] = made;
      });
}

template <class Exec>
void render_flat(const Exec& exec, const Shot& shot) {
  render_runs(exec, shot, {1, shot.scene.width * shot.scene.height, 0}, nullptr);
}

}  // namespace nearfield::detail::raytrace
