#include <algorithm>
#include <nearfield/miniapp/bad_input.hpp>
#include <nearfield/miniapp/cli/extent.hpp>
#include <nearfield/miniapp/console/text.hpp>
#include <nearfield/miniapp/formats/png_planes.hpp>
#include <nearfield/miniapp/formats/strings.hpp>
#include <nearfield/miniapp/raytrace/engine.hpp>
#include <nearfield/miniapp/raytrace/problem.hpp>
#include <nearfield/miniapp/raytrace/stage.hpp>

namespace nearfield::app {
namespace {

using raytrace::Pixel;
using raytrace::PixelRuns;
using raytrace::Tests;

/// Pixel numbers then fit in an int.
constexpr int longest_side = 1 << 15;
constexpr const char* default_output = "output.png";

/// A stage in the memory of a run's backend, with its tree.
class LoadedScene {
 public:
  LoadedScene(const Stage& stage, Run& run) {
    static_cast<raytrace::Setting&>(scene_) = stage.setting;
    const auto load = [&](const std::string& name, const auto& list) {
      const auto buffer = run.upload("nearfield::raytrace::" + name, borrow(list));
      owners_.emplace_back(nullptr, [buffer](void*) {});
      return buffer.data();
    };
    const auto triangles = static_cast<int>(stage.triangles.size());
    const raytrace::Shapes shapes{load("vertices", stage.vertices),
                                  load("triangles", stage.triangles),
                                  load("triangle_materials", stage.triangle_materials),
                                  load("spheres", stage.spheres),
                                  triangles,
                                  triangles + static_cast<int>(stage.spheres.size())};
    scene_.materials = load("materials", stage.materials);
    scene_.planes = load("planes", stage.planes);
    scene_.lights = load("lights", stage.lights);
    scene_.srgb = load("srgb", stage.srgb);
    scene_.plane_count = static_cast<int>(stage.planes.size());
    scene_.light_count = static_cast<int>(stage.lights.size());
    constexpr int peak_bytes_per_shape = 200;
    require_room(run.backend, shapes.count, peak_bytes_per_shape);
    run.time(Phase::build,
             [&] { owners_.push_back(build_scene_tree(run.backend, shapes, scene_)); });
  }

  raytrace::Shot shot(const Buffer<Pixel>& pixels) const { return {scene_, pixels.data()}; }

 private:
  raytrace::Scene scene_{};
  std::vector<std::shared_ptr<void>> owners_;
};

/// All of a small picture, else runs that are spread over it. Rays in a run share the caches as
/// they do in the whole picture, so the time of the sample can be scaled up.
PixelRuns sample_of(int pixels) {
  constexpr int runs = 251;  // A prime, so that they seldom line up in columns.
  constexpr int length = 32;
  if (pixels <= 2 * runs * length) return {1, pixels, 0};
  return {runs, length, pixels / runs};
}

/// Pixels of the first variant on the reference backend.
class ReferencePicture {
 public:
  ReferencePicture(const Stage& stage, Verify verify)
      : total_(stage.setting.width * stage.setting.height),
        runs_(verify == Verify::full ? PixelRuns{1, total_, 0} : sample_of(total_)) {
    Run run{reference_backend(), 0, Verify::off, false, {}};
    const LoadedScene scene(stage, run);
    pixels_ = run.output<Pixel>("nearfield::raytrace::reference", runs_.size());
    const double seconds = fenced_seconds(
        run.backend, [&] { render_sample(run.backend, scene.shot(pixels_), runs_, nullptr); });
    seconds_ = run.seconds.compute() + seconds * total_ / runs_.size();
  }

  /// A GPU fuses multiplies and adds, so at an edge its ray may fall on the other side.
  void check(const Buffer<Pixel>& picture, Findings& findings) const {
    Verification& verification = findings.verification;
    std::int64_t outliers = 0;
    for (int i = 0; i < runs_.size(); ++i) {
      for (int channel = 0; channel < 3; ++channel) {
        const int error = std::abs(picture[runs_[i]].colour[channel] - pixels_[i].colour[channel]);
        verification.compare(error, 255, [] { return ""; });
        if (error > 2) ++outliers;
      }
    }
    verification.require(200 * outliers < verification.compared(), [&] {
      return concat(outliers, " of ", verification.compared(), " values are over 2 levels off");
    });
    for (int i = 0; i < total_; ++i) {
      verification.require(picture[i].unwritten == 0,
                           [&] { return concat("pixel ", i, " was never written"); });
    }
    findings.reference = {raytrace_variants().front().name, seconds_, runs_.size() < total_};
  }

 private:
  int total_;
  PixelRuns runs_;
  Buffer<Pixel> pixels_;
  double seconds_ = 0;
};

class RaytraceJob final : public Job {
 public:
  explicit RaytraceJob(const Setup& setup)
      : size_(extent_of(setup.arguments.get("--size", "1280x720"), longest_side)) {
    const Arguments& arguments = setup.arguments;
    require_room(reference_backend(), size_.area(), sizeof(Pixel) + 3);
    std::vector<std::string> paths = arguments.all("-o");
    if (paths.empty()) paths = {default_output};
    for (const std::string& path : paths) {
      if (extension_of(path) != ".png" && path != "/dev/null") {
        throw BadInput(path, "must end in .png");
      }
      files_.push_back(&setup.outputs.open(path));
    }

    const Stopwatch reading;
    SceneDescription scene =
        arguments.has("SCENE") ? read_scene(arguments.get("SCENE").text()) : built_in_scene();
    setup.seconds.add(Phase::read, reading.seconds());
    if (const auto samples = arguments.find("--samples")) {
      scene.samples = static_cast<int>(samples->integer(1, raytrace::max_samples));
    }
    const Stopwatch preparing;
    stage_ = set_stage(scene, size_);
    setup.seconds.add(Phase::prepare, preparing.seconds());
    name_ = scene.name;
  }

  void run(Run& run) override {
    const LoadedScene scene(stage_, run);
    const Buffer<Pixel> pixels = run.output<Pixel>("nearfield::raytrace::pixels", size_.area());
    run.time(Phase::kernel, [&] { render_picture(run.backend, run.variant, scene.shot(pixels)); });
    const Buffer<Pixel> picture = run.download(pixels, staging_);

    describe(picture, run.findings);
    count_work(scene, run);
    if (run.verify != Verify::off) {
      run.time_on_host(Phase::verify, [&] {
        if (!reference_) reference_.emplace(stage_, run.verify);
        reference_->check(picture, run.findings);
      });
    }
    if (run.writes) run.time_on_host(Phase::write, [&] { write(picture); });
  }

 private:
  void describe(const Buffer<Pixel>& picture, Findings& findings) const {
    std::int64_t rays = 0;
    for (std::int64_t i = 0; i < picture.size(); ++i) rays += picture[i].rays;
    findings.size = {{"pixels", size_.area()},
                     {"triangles", static_cast<std::int64_t>(stage_.triangles.size())},
                     {"spheres", static_cast<std::int64_t>(stage_.spheres.size())}};
    findings.settings = {{"scene", name_},
                         {"size", std::vector<std::int64_t>{size_.width, size_.height}},
                         {"samples", std::int64_t{stage_.setting.samples}}};
    findings.result = {{"rays", rays}, {"picture", files_.front()->path()}};
    findings.work = static_cast<double>(rays);
    findings.work_unit = "rays";
  }

  /// From the tests that lone rays make in a sample of the picture, in a pass that is not timed. A
  /// packet makes more tests and fewer loads, but is credited with the same.
  void count_work(const LoadedScene& scene, Run& run) {
    if (!sample_tests_) {
      const PixelRuns runs = sample_of(static_cast<int>(size_.area()));
      Run untimed{run.backend, 0, Verify::off, false, {}};
      const auto pixels = untimed.output<Pixel>("nearfield::raytrace::sample", runs.size());
      const auto tests = untimed.output<Tests>("nearfield::raytrace::tests", runs.size());
      untimed.time(Phase::kernel,
                   [&] { render_sample(run.backend, scene.shot(pixels), runs, tests.data()); });
      Buffer<Tests> staging;
      const Buffer<Tests> each = untimed.download(tests, staging);
      sample_tests_.emplace();
      for (int i = 0; i < runs.size(); ++i) sample_tests_->add(each[i]);
      sample_scale_ = static_cast<double>(size_.area()) / runs.size();
    }
    const double boxes = sample_scale_ * static_cast<double>(sample_tests_->boxes);
    const double primitives = sample_scale_ * static_cast<double>(sample_tests_->primitives);
    run.findings.flops = raytrace::box_flops * boxes + raytrace::triangle_flops * primitives;
    run.findings.bytes = sizeof(raytrace::Branch) * boxes +
                         sizeof(raytrace::Primitive) * primitives +
                         sizeof(Pixel) * static_cast<double>(size_.area());
  }

  void write(const Buffer<Pixel>& picture) const {
    const FrameLayout layout{size_, 3};
    std::vector<std::uint8_t> planes(layout.bytes());
    for (std::int64_t i = 0; i < picture.size(); ++i) {
      for (int plane = 0; plane < 3; ++plane) {
        planes[plane * picture.size() + i] = picture[i].colour[plane];
      }
    }
    for (OutputFile* file : files_) write_png(layout, planes.data(), {}, *file);
  }

  Extent size_;
  std::string name_;
  Stage stage_;
  std::vector<OutputFile*> files_;
  Buffer<Pixel> staging_;
  std::optional<ReferencePicture> reference_;
  std::optional<Tests> sample_tests_;
  double sample_scale_ = 0;
};

}  // namespace

Problem raytrace_problem() {
  return {{"raytrace",
           "Draw a scene of spheres, planes and meshes",
           "nearfield raytrace inputs/glass.json --size 1920x1080 -o glass.png",
           {{"SCENE", "", "A .json scene, or a mesh to frame and light. Default: a built-in scene"},
            {"-o", "FILE.png", concat("Default: ", default_output), Option::repeated},
            {"--size", "WxH", "Default: 1280x720"},
            {"--samples", "N", "Rays from the camera for each pixel. Default: the scene's, or 4"}}},
          {"SCENE"},
          {"-o"},
          raytrace_variants(),
          [](const Setup& setup) { return std::make_unique<RaytraceJob>(setup); }};
}

}  // namespace nearfield::app
