#include "miniapp/problems/offset/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/offset/accuracy.hpp"
#include "library/packed_tensor.hpp"
#include "library/variants.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/problems/offset/input.hpp"
#include "miniapp/runner/phase_timer.hpp"

namespace nearfield::app {
namespace {

OffsetInput read_offset_input(const Setup& setup) {
  const Stopwatch clock;
  OffsetInput input(setup.arguments);
  setup.seconds.add(Phase::read, clock.seconds());
  return input;
}

void require_free(const Backend& backend, std::int64_t bytes, const char* advice) {
  const std::int64_t free = backend.free_bytes();
  if (bytes <= free) return;
  throw BadInput(fmt::format("this job needs {} more on the {}, but {} are to be had; {}",
                             bytes_text(bytes), backend.is_host() ? "host" : "GPU",
                             bytes_text(free), advice));
}

constexpr const char* for_less_surface = "choose a larger spacing";

template <class T>
std::vector<T> download_list(Run& run, const detail::Tensor& list) {
  Buffer<T> staging;
  const Buffer<T> items =
      run.download(Buffer<T>(static_cast<T*>(list.data), list.shape[0]), staging);
  require_free(reference_backend(), items.bytes(), for_less_surface);
  return {items.data(), items.data() + items.size()};
}

double enclosed_volume(const Mesh& mesh) {
  const Vec3d apex = mesh.vertices[0];
  double sum = 0;
  for (const Vec3i& t : mesh.triangles) {
    sum +=
        dot(mesh.vertices[t.x] - apex, cross(mesh.vertices[t.y] - apex, mesh.vertices[t.z] - apex));
  }
  return sum / 6;
}

class OffsetJob final : public Job {
 public:
  explicit OffsetJob(const Setup& setup) : input_(read_offset_input(setup)) {
    for (const std::string& path : setup.arguments.all("-o")) {
      files_.push_back(&setup.outputs.open(path));
    }
  }

  void run(Run& run) override {
    const Mesh surface = input_.refusing([&] { return compute(run); });
    const double volume = enclosed_volume(surface);
    describe(surface, volume, run.findings);
    if (run.verify != Verify::off) {
      run.time_on_host(Phase::verify, [&] { verify(surface, volume, run); });
    }
    if (!run.writes || files_.empty() || run.findings.verification.failed()) return;
    run.time_on_host(Phase::write, [&] {
      for (OutputFile* file : files_) write_mesh(surface, *file);
    });
  }

 private:
  std::unique_ptr<detail::DistanceField> make_field(const Backend& backend,
                                                    const Buffer<const Vec3d>& vertices,
                                                    const Buffer<const Vec3i>& triangles,
                                                    detail::PhaseObserver* observer) const {
    const detail::DeviceType device = detail::device_of(backend.name());
    const detail::FieldSettings settings{input_.sign, Target::surface, {}, observer};
    require_free(backend,
                 memory_needed(settings, {vertices.size(), triangles.size(), 0, true}).fixed,
                 "use a mesh with fewer faces");
    return detail::make_field(backend.name(),
                              {packed_list(vertices.data(), device, vertices.size()),
                               packed_list(triangles.data(), device, triangles.size()),
                               vertices.owner(), triangles.owner()},
                              settings);
  }

  detail::OffsetRequest request_on(const Backend& backend) const {
    detail::OffsetRequest request = input_.request;
    request.require_room = [&backend](std::int64_t bytes) {
      require_free(backend, bytes, for_less_surface);
    };
    return request;
  }

  Mesh compute(Run& run) const {
    const auto vertices = run.upload("nearfield::mesh::vertices", borrow(input_.mesh.vertices));
    const auto triangles = run.upload("nearfield::mesh::triangles", borrow(input_.mesh.triangles));
    PhaseTimer timer(run.backend, run.seconds);
    const detail::MeshArrays arrays =
        make_field(run.backend, vertices, triangles, &timer)->offset(request_on(run.backend)).mesh;
    return {download_list<Vec3d>(run, arrays.vertices),
            download_list<Vec3i>(run, arrays.triangles),
            {}};
  }

  /// The reference backend measures how far vertices are from the true surface.
  void verify(const Mesh& surface, double volume, Run& run) const {
    constexpr std::int64_t sample_size = 4096;
    const std::int64_t all = borrow(surface.vertices).size();
    const std::int64_t count = run.verify == Verify::full ? all : std::min(all, sample_size);
    std::vector<Vec3d> chosen(count);
    for (std::int64_t i = 0; i < count; ++i) chosen[i] = surface.vertices[i * all / count];

    Verification& verification = run.findings.verification;
    verification.require(volume > 0, [&] { return fmt::format("the volume is {:g}", volume); });
    if (verification.failed()) return;
    const double cells =
        make_field(reference_backend(), borrow(input_.mesh.vertices), borrow(input_.mesh.triangles),
                   nullptr)
            ->offset_error(request_on(reference_backend()),
                           packed_list(chosen.data(), detail::DeviceType::cpu, count));
    verification = {count, cells * input_.request.spacing.value_or(0)};
    verification.require(cells <= detail::vertex_tolerance, [&] {
      return fmt::format("a vertex is {:.3g} cells or more from the true surface", cells);
    });
  }

  void describe(const Mesh& surface, double volume, Findings& findings) const {
    const Mesh& mesh = input_.mesh;
    findings.settings = {{"mesh", input_.test_mesh ? input_.test_mesh->shape() : input_.path},
                         {"by", input_.request.by},
                         {"unsigned", input_.sign == Sign::none}};
    findings.size = {{"triangles", borrow(mesh.triangles).size()},
                     {"vertices", borrow(mesh.vertices).size()}};
    findings.result = {{"vertices", borrow(surface.vertices).size()},
                       {"triangles", borrow(surface.triangles).size()},
                       {"volume", volume},
                       {"spacing", input_.request.spacing.value_or(0)}};
    findings.work = static_cast<double>(surface.triangles.size());
    findings.work_unit = "triangles";
  }

  OffsetInput input_;
  std::vector<OutputFile*> files_;
};

}  // namespace

Problem offset_problem() {
  return {offset_usage(),
          {"MESH"},
          {"-o"},
          {{"marching-cubes", "hierarchical", "Marching cubes on the blocks near the level"}},
          [](const Setup& setup) { return std::make_unique<OffsetJob>(setup); }};
}

}  // namespace nearfield::app
