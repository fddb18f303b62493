#include "miniapp/problems/transpose/problem.hpp"

#include <cmath>
#include <cstring>

#include "formats/io/bad_input.hpp"
#include "kernels/transpose/transposition.hpp"
#include "miniapp/problems/common/arrays.hpp"
#include "miniapp/problems/common/launch.hpp"

namespace nearfield::app {
namespace {

template <class T>
class TransposeJob final : public Job {
  using Input = detail::Transposition<T>;

 public:
  TransposeJob(const Setup& setup, const ArrayInput& matrix)
      : rows_(matrix.shape()[0]),
        columns_(matrix.shape()[1]),
        in_place_(setup.arguments.has("--in-place")),
        settings_{{"precision", std::string(precision_name<T>())}, {"in_place", in_place_}},
        outputs_(setup, {columns_, rows_}),
        matrix_(matrix.values<T>(2)) {
    if (!matrix.path().empty()) settings_.emplace_back("matrix", matrix.path());
  }

  std::optional<std::size_t> preferred_variant(const Backend& /*backend*/) const override {
    // The tiles of a thin matrix are mostly empty.
    if (std::min(rows_, columns_) < 16) return row_of<Input>("flat");
    return row_of<Input>("team-tuned");
  }

  void run(Run& run) override {
    const Buffer<T> result = run.output<T>("nearfield::transpose::result", matrix_.size());
    const Buffer<const T> source = source_for(run, result);
    launch(run, Input{source.data(), result.data(), rows_, columns_});
    const Buffer<const T> found = run.download(result, staging_);
    verify_bands(run, rows_, columns_, "flat", [&](const RowBand& band) {
      return check(band, found, run.findings.verification);
    });
    if (run.verify != Verify::off) {
      if (!baseline_) run.time_on_host(Phase::verify, [&] { baseline_ = time_baseline(); });
      run.findings.reference = baseline_;  // in place of the bands' time
    }
    outputs_.write(run, found);

    Findings& findings = run.findings;
    findings.size = {{"rows", rows_}, {"columns", columns_}};
    findings.settings = settings_;
    findings.result = {{"shape", Shape{columns_, rows_}}};
    findings.work = static_cast<double>(matrix_.size());
    findings.work_unit = "elements";
    findings.flops = 0;
    findings.bytes = 2 * findings.work * sizeof(T);
  }

 private:
  /// In place, each run starts from a fresh copy of the matrix in `result`.
  Buffer<const T> source_for(Run& run, const Buffer<T>& result) const {
    if (!in_place_) return run.upload("nearfield::transpose::matrix", matrix_);
    run.findings.footprint.input += matrix_.bytes();
    if (run.backend.is_host()) {
      run.backend.upload(result.data(), matrix_.data(), matrix_.bytes());
    } else {
      run.time(Phase::upload,
               [&] { upload_staged(run.backend, result.data(), matrix_.data(), matrix_.bytes()); });
    }
    return result;
  }

  /// The time of the bands would flatter `flat`: their transposes stay in the cache. So it runs on
  /// the whole matrix, or on one of the same proportions that is still too large for the cache.
  Reference time_baseline() const {
    constexpr std::int64_t most_bytes = 1 << 27;
    std::int64_t rows = rows_;
    std::int64_t columns = columns_;
    while (rows * columns > most_bytes / std::int64_t{sizeof(T)}) {
      if (rows > 16) rows /= 2;
      if (columns > 16) columns /= 2;
    }
    const Run run{reference_backend(), 0, Verify::off, false, {}};
    const Buffer<T> result = run.output<T>("nearfield::transpose::baseline", rows * columns);
    const T* const source = in_place_ ? result.data() : matrix_.data();
    const double seconds = launch_reference("flat", Input{source, result.data(), rows, columns});
    const double scale = static_cast<double>(matrix_.size()) / static_cast<double>(result.size());
    return {"flat", seconds * scale, result.size() < matrix_.size()};
  }

  double check(const RowBand& band, const Buffer<const T>& found,
               Verification& verification) const {
    const Buffer<T> expected = band_room<T>(band.rows * columns_);
    const double seconds = launch_reference(
        "flat", Input{&matrix_[band.top * columns_], expected.data(), band.rows, columns_});
    for (std::int64_t j = 0; j < columns_; ++j) {
      for (std::int64_t i = 0; i < band.rows; ++i) {
        const T value = found[j * rows_ + band.top + i];
        const T wanted = expected[j * band.rows + i];
        // By their bits, since a matrix may hold NaN.
        const bool same = std::memcmp(&value, &wanted, sizeof(T)) == 0;
        verification.compare(same ? 0 : INFINITY, 0, [&] {
          return mismatch({j, band.top + i}, value, wanted);
        });
      }
    }
    return seconds;
  }

  std::int64_t rows_;
  std::int64_t columns_;
  bool in_place_;
  Facts settings_;
  ArrayOutputs<T> outputs_;
  Buffer<const T> matrix_;
  Buffer<T> staging_;
  std::optional<Reference> baseline_;
};

std::unique_ptr<Job> load_transpose(const Setup& setup) {
  const ArrayInput matrix = ArrayInput::matrix(setup.arguments, setup.arguments.get("MATRIX"));
  if (setup.arguments.has("--in-place") && matrix.shape()[0] != matrix.shape()[1]) {
    throw BadInput("--in-place", "needs a square matrix, not " + shape_in_words(matrix.shape()));
  }
  if (matrix.is_double()) return std::make_unique<TransposeJob<double>>(setup, matrix);
  return std::make_unique<TransposeJob<float>>(setup, matrix);
}

}  // namespace

Problem transpose_problem() {
  return {{"transpose",
           "Transpose a matrix",
           "nearfield transpose 4096x2048 --variant all",
           {{"MATRIX", "", "N or RxC for seeded values, or a .npy", Option::required},
            {"-o", "FILE", "The transpose, as .npy or .csv. May be repeated", Option::repeated},
            {"--in-place", "", "Swap within the matrix, which must be square"},
            ArrayInput::precision_option()}},
          {"MATRIX"},
          {"-o"},
          variants_of<detail::Transposition<float>>(),
          timed_as_read(load_transpose)};
}

}  // namespace nearfield::app
