#include "miniapp/problems/discretize/problem.hpp"

#include <cmath>

#include "kernels/discretize/diagonals.hpp"
#include "miniapp/problems/common/arrays.hpp"
#include "miniapp/problems/common/launch.hpp"

namespace nearfield::app {
namespace {

using detail::Wave;

class DiscretizeJob final : public Job {
 public:
  DiscretizeJob(const Setup& setup, int n) : n_(n), outputs_(setup, {n, n}) {}

  void run(Run& run) override {
    const Buffer<float> samples =
        run.output<float>("nearfield::discretize::samples", std::int64_t{n_} * n_);
    const Wave wave(samples.data(), n_, 0, n_);
    launch(run, wave);
    const Buffer<const float> found = run.download(samples, staging_);
    verify_bands(run, n_, n_, "flat", [&](const RowBand& band) {
      return check(band, found, run.findings.verification);
    });
    outputs_.write(run, found);

    Findings& findings = run.findings;
    findings.size = {{"rows", std::int64_t{n_}}, {"columns", std::int64_t{n_}}};
    findings.result = {{"shape", Shape{n_, n_}}, {"spacing", 2 * M_PI / n_}};
    findings.work = static_cast<double>(samples.size());
    findings.work_unit = "samples";
    const std::int64_t sines = run.variant == row_of<Wave>("team-diagonals")
                                   ? detail::DiagonalTile(!run.backend.is_host()).sines(wave)
                                   : samples.size();
    findings.flops = Wave::flops_per_sample * static_cast<double>(sines);
    findings.bytes = findings.work * sizeof(float);
  }

 private:
  double check(const RowBand& band, const Buffer<const float>& found,
               Verification& verification) const {
    constexpr double tolerance = 2e-6;
    const Buffer<float> expected = band_room<float>(band.rows * n_);
    const double seconds = launch_reference(
        "flat", Wave(expected.data(), n_, static_cast<int>(band.top), static_cast<int>(band.rows)));
    for (std::int64_t e = 0; e < expected.size(); ++e) {
      const float value = found[band.top * n_ + e];
      verification.compare(std::abs(value - expected[e]), tolerance, [&] {
        return mismatch({band.top + e / n_, e % n_}, value, expected[e]);
      });
    }
    return seconds;
  }

  int n_;
  ArrayOutputs<float> outputs_;
  Buffer<float> staging_;
};

std::unique_ptr<Job> load_discretize(const Setup& setup) {
  const std::int64_t n = setup.arguments.get("N").integer(1, 1 << 20);
  require_room(reference_backend(), n * n, sizeof(float));
  return std::make_unique<DiscretizeJob>(setup, static_cast<int>(n));
}

}  // namespace

Problem discretize_problem() {
  return {{"discretize",
           "Sample -2 sin(x + y) on a square grid",
           "nearfield discretize 4096 --variant all",
           {{"N", "", "The samples along each side", Option::required},
            {"-o", "FILE", "The samples, as .npy or .csv. May be repeated", Option::repeated}}},
          {},
          {"-o"},
          variants_of<Wave>(),
          load_discretize};
}

}  // namespace nearfield::app
