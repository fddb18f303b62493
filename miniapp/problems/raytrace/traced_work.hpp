// The flops and bytes of a picture, from the tests that lone rays make in a sample of it. A packet
// makes more tests and fewer loads, but is credited with the same. Shading is not counted.
#pragma once

#include <cstdint>

#include "miniapp/problems/raytrace/launch.hpp"
#include "miniapp/runner/run.hpp"

namespace nearfield::app {

class TracedWork {
 public:
  /// Counts, in a pass that is not timed.
  TracedWork(const raytrace::Scene& scene, const Backend& backend)
      : pixels_(scene.width * scene.height) {
    const raytrace::PixelRuns runs = raytrace::sample_of(scene.width * scene.height);
    const ToolsRegion region("count");
    Run untimed{backend, 0, Verify::off, false, {}};
    const auto pixels = untimed.output<raytrace::Pixel>("nearfield::raytrace::sample", runs.size());
    const auto tests = untimed.output<raytrace::Tests>("nearfield::raytrace::tests", runs.size());
    render_sample(backend, scene, runs, pixels.data(), tests.data());
    backend.fence();

    Buffer<raytrace::Tests> staging;
    const Buffer<raytrace::Tests> each = untimed.download(tests, staging);
    raytrace::Tests sum;
    for (int i = 0; i < runs.size(); ++i) sum.add(each[i]);
    boxes_ = static_cast<double>(sum.boxes) / runs.size();
    primitives_ = static_cast<double>(sum.primitives) / runs.size();
  }

  void credit(Run& run) const {
    Findings& findings = run.findings;
    findings.flops =
        pixels_ * (raytrace::box_flops * boxes_ + raytrace::triangle_flops * primitives_);
    findings.bytes =
        pixels_ * (sizeof(raytrace::Branch) * boxes_ + sizeof(raytrace::Primitive) * primitives_ +
                   sizeof(raytrace::Pixel));
    if (run.counts) findings.counts = {{"node_tests", boxes_}, {"triangle_tests", primitives_}};
  }

 private:
  double pixels_;
  double boxes_ = 0, primitives_ = 0;  ///< the mean tests of a pixel
};

}  // namespace nearfield::app
