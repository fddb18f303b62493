#include "miniapp/problems/distance/problem.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <list>
#include <optional>
#include <utility>

#include "formats/io/threads.hpp"
#include "library/packed_tensor.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/mpi/ranks.hpp"
#include "miniapp/problems/distance/band_pipeline.hpp"
#include "miniapp/problems/distance/files.hpp"
#include "miniapp/problems/distance/pipeline.hpp"
#include "miniapp/problems/distance/report.hpp"
#include "miniapp/problems/distance/verifier.hpp"
#include "miniapp/runner/all_ranks.hpp"
#include "miniapp/runner/phase_timer.hpp"

namespace nearfield::app {
namespace {

DistanceInput read_input(const Setup& setup) {
  DistanceOptions options(setup.arguments);
  const Stopwatch clock;
  DistanceInput input(std::move(options));
  setup.seconds.add(Phase::read, clock.seconds());
  return input;
}

class DistanceJob final : public Job {
 public:
  DistanceJob(const Setup& setup, FieldMaker make)
      : make_(std::move(make)), input_(read_input(setup)), files_(input_, setup.outputs) {
    const DistanceOptions& options = input_.options;
    for (const std::string& path : options.sparse_fields) {
      sparse_files_.emplace_back(setup.outputs, path, input_.grid, *options.band,
                                 options.inside.has_value());
    }
    if (setup.verify != Verify::off) verifier_.emplace(input_, setup.verify);
  }

  void run(Run& run) override {
    const bool verifies = run.verify != Verify::off;
    if (verifies && !verifier_) verifier_.emplace(input_, run.verify);
    if (verifier_) keep_reference_apart(run);
    if (!budget_ || &budget_->backend() != &run.backend) {
      budget_.emplace(input_, run.backend);
      wait_for_all_ranks();  // Each must see what is free before any takes its share.
    }
    const MemoryBudget& budget = *budget_;
    // This refuses a job that cannot fit before any of it is done. Only the repair can tell how
    // much the mesh's holes add.
    budget.room(run.variant, verifies, 0);

    WorkCount work(run);
    PhaseTimer timer(run.backend, run.seconds);
    const std::unique_ptr<detail::DistanceField> field = build_field(run, timer);
    const std::int64_t room =
        budget.room(run.variant, verifies, field->repair_report().boundary_edges);
    if (verifies && verifier_->needs_repair()) {
      run.time_on_host(Phase::verify, [&] { verifier_->set_repair(field->repair_outcome()); });
      keep_reference_apart(run);
    }

    FieldStatistics statistics(input_.distance_bound());
    if (!input_.options.is_sparse()) {
      TilePipeline pipeline(input_, budget, room, *field, work.counts(), run);
      compute(pipeline, run);
      statistics = pipeline.statistics();
    }
    std::optional<std::int64_t> blocks;
    if (!sparse_files_.empty()) {
      BandPipeline pipeline(input_, budget, *field, work.counts(), run);
      pipeline.compute(sparse_files_, verifies ? &*verifier_ : nullptr);
      if (statistics.not_finite() == 0) statistics = pipeline.statistics();
      blocks = pipeline.block_count();
    }
    if (verifies) finish_verification(statistics, run);
    describe(input_, repair_, statistics, run.findings);
    if (blocks) run.findings.result.emplace_back("blocks", *blocks);
    warn_if_nothing_is_inside(statistics, run.findings);
    work.report(input_.samples(), input_.options.to_vertices);
  }

 private:
  /// The reference may work beside a GPU. On a CPU it would slow the kernels that are being timed,
  /// and under a limit its memory must be known.
  void keep_reference_apart(Run& run) {
    if (!run.backend.is_host() && has_spare_core_ && !input_.options.memory_limit) return;
    reference_seconds_ += verifier_->wait();
  }

  std::unique_ptr<detail::DistanceField> build_field(Run& run, PhaseTimer& timer) {
    const DistanceOptions& options = input_.options;
    const auto vertices = run.upload("nearfield::mesh::vertices", borrow(input_.mesh.vertices));
    Buffer<const Vec3i> triangles;
    if (!options.to_vertices || options.inside) {
      triangles = run.upload("nearfield::mesh::triangles", borrow(input_.mesh.triangles));
    }
    const detail::DeviceType device = detail::device_of(run.backend.name());
    const detail::MeshArrays mesh{packed_list(vertices.data(), device, vertices.size()),
                                  packed_list(triangles.data(), device, triangles.size()),
                                  vertices.owner(), triangles.owner()};

    detail::FieldSettings settings = options.settings(run.variant);
    settings.observer = &timer;
    settings.expects_points = !input_.on_grid();
    settings.pass_bytes = INT64_MAX;  // The tiles fit already.
    std::unique_ptr<detail::DistanceField> field = make_(run.backend.name(), mesh, settings);
    if (options.inside && !repair_) {
      repair_ = field->repair_report();
      log_info(repair_line(options, *repair_));
    }
    return field;
  }

  void compute(TilePipeline& pipeline, Run& run) {
    const bool partial = run.allowance && input_.on_grid();
    const auto check = [&](std::int64_t first, const TileResults& results) {
      if (partial) return verifier_->spot_check(first, results);
      verifier_->take(first, results, run.findings.verification);
    };
    const Sink checker = run.verify != Verify::off ? check : Sink();
    if (partial) return pipeline.compute_part(*run.allowance, checker);
    if (!run.writes || !input_.options.writes_files()) return pipeline.compute_all({}, checker);

    pipeline.compute_all(
        [&](std::int64_t first, const TileResults& results) { files_.write(first, results); },
        checker);
    run.time_on_host(Phase::write, [&] { files_.finish(); });
  }

  /// Collective.
  void finish_verification(const FieldStatistics& statistics, Run& run) {
    Verification& verification = run.findings.verification;
    verification.require(statistics.not_finite() == 0, [&] {
      return fmt::format("NaN or infinity in {}, perhaps never written",
                         counted(statistics.not_finite(), "sample"));
    });
    run.seconds.add(Phase::verify, std::exchange(reference_seconds_, 0) + verifier_->wait());
    run.time_on_host(Phase::verify, [&] {
      verifier_->finish(verification);
      if (!baseline_) baseline_ = time_baseline(input_);
    });
    verification = of_all_ranks(verification);
    run.findings.reference = baseline_;
  }

  void warn_if_nothing_is_inside(const FieldStatistics& statistics, const Findings& findings) {
    if (!input_.options.inside || statistics.negative() > 0 || findings.fraction < 1) return;
    if (findings.verification.failed() || std::exchange(has_warned_, true)) return;
    log_warning(fmt::format(
        "no sample lies inside {}: it encloses nothing, or the samples miss what it encloses",
        input_.options.mesh));
  }

  FieldMaker make_;
  DistanceInput input_;
  FieldFiles files_;
  std::list<VdbWriter> sparse_files_;
  std::optional<MemoryBudget> budget_;
  std::optional<Verifier> verifier_;
  std::optional<Reference> baseline_;
  std::optional<RepairReport> repair_;
  bool has_spare_core_ = host_threads() > 1;
  double reference_seconds_ = 0;  // that no run has counted yet
  bool has_warned_ = false;
};

}  // namespace

Problem distance_problem(const FieldMaker& make) {
  return {distance_usage(),
          {"MESH", "--points"},
          {"-o", "--closest-face", "--closest-point", "--gradient"},
          describe_variants(detail::distance_variant_descriptions()),
          [make](const Setup& setup) { return std::make_unique<DistanceJob>(setup, make); }};
}

}  // namespace nearfield::app
