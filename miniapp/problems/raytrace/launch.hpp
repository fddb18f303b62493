// The raytrace variants, for code that does not include Kokkos.
#pragma once

#include <memory>
#include <vector>

#include "kernels/raytrace/fit.hpp"
#include "miniapp/backends/backend.hpp"
#include "miniapp/runner/run.hpp"
#include "variants/raytrace/shot.hpp"

namespace nearfield::app {

namespace raytrace = detail::raytrace;

std::vector<Variant> raytrace_variants();

/// Builds the tree and points `scene` at it. It lasts as long as what is returned.
std::shared_ptr<void> build_scene_tree(const Backend& backend, const raytrace::Shapes& shapes,
                                       raytrace::Scene& scene);

/// Runs `run.variant`, timed as Phase::kernel.
void render_picture(Run& run, const raytrace::Shot& shot);

/// Some pixels by the first variant, stored together; and their `tests` unless that is null.
void render_sample(const Backend& backend, const raytrace::Scene& scene,
                   const raytrace::PixelRuns& runs, raytrace::Pixel* pixels,
                   raytrace::Tests* tests);

}  // namespace nearfield::app
