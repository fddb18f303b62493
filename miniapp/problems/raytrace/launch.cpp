#include "miniapp/problems/raytrace/launch.hpp"

#include "miniapp/backends/dispatch.hpp"
#include "variants/raytrace/build_tree.hpp"
#include "variants/raytrace/variants.hpp"

namespace nearfield::app {

std::vector<Variant> raytrace_variants() {
  return describe_variants(raytrace::variants<detail::ReferenceSpace>());
}

std::shared_ptr<void> build_scene_tree(const Backend& backend, const raytrace::Shapes& shapes,
                                       raytrace::Scene& scene) {
  std::shared_ptr<void> owner;
  with_space(backend, [&](auto tag) {
    using Exec = typename decltype(tag)::type;
    const auto tree =
        std::make_shared<raytrace::SceneTree<Exec>>(raytrace::build_tree(Exec(), shapes));
    scene.branches = tree->branches.data();
    scene.primitives = tree->primitives.data();
    owner = tree;
  });
  return owner;
}

void render_picture(Run& run, const raytrace::Shot& shot) {
  with_space(run.backend, [&](auto tag) {
    using Exec = typename decltype(tag)::type;
    const auto variant = raytrace::variants<Exec>()[run.variant];
    run.time(Phase::kernel, [&] { run.findings.team = variant.run(Exec(), shot, run.team); });
  });
}

void render_sample(const Backend& backend, const raytrace::Scene& scene,
                   const raytrace::PixelRuns& runs, raytrace::Pixel* pixels,
                   raytrace::Tests* tests) {
  with_space(backend, [&](auto tag) {
    raytrace::render_runs(typename decltype(tag)::type(), scene, runs, pixels, tests);
  });
}

}  // namespace nearfield::app
