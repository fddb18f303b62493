#include "miniapp/problems/distance/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>

#include "kernels/distance/limits.hpp"
#include "library/packed_tensor.hpp"
#include "library/variants.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/mpi/launcher.hpp"
#include "miniapp/mpi/ranks.hpp"
#include "miniapp/runner/phase_timer.hpp"
#include "variants/distance/work.hpp"

namespace nearfield::app {
namespace {

template <class To, class T>
std::vector<To> list_of(const detail::Vec3<T>& a) {
  return {a.x, a.y, a.z};
}

Facts settings_of(const DistanceOptions& options) {
  Facts settings{{"mesh", options.test_mesh ? options.test_mesh->shape() : options.mesh},
                 {"to", options.target_name()}};
  if (options.points) settings.emplace_back("points", *options.points);
  if (!options.columns.empty()) settings.emplace_back("columns", options.columns);
  if (options.inside) settings.emplace_back("inside", options.rule_name());
  if (options.band) settings.emplace_back("band", *options.band);
  if (options.is_sparse()) settings.emplace_back("sparse", true);
  if (options.closest_face) settings.emplace_back("closest_face", true);
  if (options.closest_point) settings.emplace_back("closest_point", true);
  if (options.gradient) settings.emplace_back("gradient", true);
  return settings;
}

}  // namespace

void describe(const DistanceInput& input, const std::optional<RepairReport>& repair,
              const FieldStatistics& statistics, Findings& findings) {
  findings.settings = settings_of(input.options);
  findings.size = {{"samples", input.samples()},
                   {"triangles", borrow(input.mesh.triangles).size()},
                   {"vertices", borrow(input.mesh.vertices).size()}};
  findings.work = static_cast<double>(input.samples());
  findings.work_unit = "samples";
  findings.verifiable_samples = input.samples();
  if (launched_ranks()) findings.ranks = rank_count();
  if (input.on_grid()) {
    findings.result = {{"shape", list_of<std::int64_t>(input.grid.shape)},
                       {"origin", list_of<double>(input.grid.origin)},
                       {"spacing", list_of<double>(input.grid.spacing)}};
  }
  if (repair) findings.result.emplace_back("closed", repair->boundary_edges == 0);
  if (findings.fraction < 1 || statistics.not_finite() > 0) return;
  for (const auto& fact : statistics.facts(input.samples(), input.options.inside.has_value()))
    findings.result.push_back(fact);
}

std::string repair_line(const DistanceOptions& options, const RepairReport& repair) {
  std::vector<std::string> found{
      repair.boundary_edges == 0 ? "closed"
                                 : fmt::format("open ({}, {})", counted(repair.holes, "hole"),
                                               counted(repair.boundary_edges, "boundary edge"))};
  const auto mention = [&](std::int64_t count, const char* noun, const char* action) {
    if (count > 0) found.push_back(fmt::format("{} {}", counted(count, noun), action));
  };
  mention(repair.stitched, "corner", "stitched across cracks");
  mention(repair.turned, "triangle", "reoriented");
  mention(repair.zero_area, "degenerate triangle", "ignored");
  mention(repair.repeated, "repeated triangle", "ignored");
  mention(repair.inner_walls, "triangle", "of inner walls ignored");
  mention(repair.thin, "triangle", "of thin sheets set aside");
  mention(repair.eaves, "triangle", "of eaves or fins trimmed");
  const char* rule = repair.encloses_nothing ? "it encloses nothing, so inside is behind it"
                     : options.inside == detail::InsideRule::parity
                         ? "inside is where the winding number rounds to an odd one (parity)"
                         : "inside is where the winding number exceeds 1/2 in magnitude";
  const std::string line = fmt::format("{} is {}; {}", options.mesh, fmt::join(found, ", "), rule);
  if (repair.nested_shells == 0) return line;
  return fmt::format(
      "{}; it has {} within another that faces the same way, which --inside parity makes hollow",
      line, counted(repair.nested_shells, "shell"));
}

/// Every pair of a sample and a triangle costs the same, so a few milliseconds' worth stand for
/// all.
std::optional<Reference> time_baseline(const DistanceInput& input) {
  constexpr std::int64_t most_pairs = 1 << 19;
  constexpr std::int64_t most_of_either = 1 << 14;
  const std::int64_t primitives = std::min(input.primitives(), most_of_either);
  const std::int64_t samples = std::min({input.samples(), most_pairs / primitives, most_of_either});

  Mesh part;
  detail::Box<double> box;
  for (int i = 0; i < primitives; ++i) {
    for (const Vec3d& corner : input.target()[i]) {
      part.vertices.push_back(corner);
      box.include(corner);
    }
    part.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  if (!fits_float(box) || !within_reach(box, input.sample_box)) return std::nullopt;
  std::vector<Vec3d> points(samples);
  for (std::int64_t i = 0; i < samples; ++i)
    points[i] = input.position(i * input.samples() / samples);
  std::vector<float> distances(samples);

  constexpr std::size_t naive = 0;
  const auto list = [](auto& values) {
    return detail::packed_list(values.data(), detail::DeviceType::cpu, borrow(values).size());
  };
  Seconds seconds;
  PhaseTimer timer(reference_backend(), seconds);
  detail::make_field(reference_backend().name(),
                     {list(part.vertices), list(part.triangles), {}, {}},
                     {Sign::none, Target::surface, naive, &timer})
      ->query(list(points), {list(distances), {}, {}, {}, input.options.band});

  const auto ratio = [](std::int64_t all, std::int64_t done) {
    return static_cast<double>(all) / static_cast<double>(done);
  };
  return Reference{
      detail::distance_variant_descriptions()[naive].name,
      (*seconds[Phase::build] + *seconds[Phase::kernel] * ratio(input.samples(), samples)) *
          ratio(input.primitives(), primitives),
      samples < input.samples() || primitives < input.primitives()};
}

WorkCount::WorkCount(Run& run) : run_(run) {
  if (!run.counts) return;
  copies_.resize(detail::Counts::copies);
  counts_ =
      allocate<detail::Counts>(run.backend, "nearfield::distance::counts", detail::Counts::copies);
  run.backend.upload(counts_.data(), copies_.data(), counts_.bytes());
  run.backend.fence();
}

void WorkCount::report(std::int64_t samples, bool to_vertices) {
  if (!run_.counts) return;
  run_.backend.download(copies_.data(), counts_.data(), counts_.bytes());
  run_.backend.fence();
  const detail::Work work(copies_, !run_.backend.is_host(), to_vertices);
  Findings& findings = run_.findings;
  const double computed = findings.fraction * static_cast<double>(samples);
  findings.flops = work.flops / findings.fraction;
  findings.bytes = (work.bytes + computed * sizeof(float)) / findings.fraction;
  findings.counts = {{"node_tests", work.node_tests / computed},
                     {"triangle_tests", work.triangle_tests / computed}};
}

}  // namespace nearfield::app
