#include "miniapp/problems/matvec/problem.hpp"

#include <cmath>
#include <limits>

#include "formats/io/bad_input.hpp"
#include "kernels/matvec/product.hpp"
#include "miniapp/problems/common/arrays.hpp"
#include "miniapp/problems/common/launch.hpp"

namespace nearfield::app {
namespace {

template <class T>
class MatvecJob final : public Job {
  using Input = detail::Product<T>;
  using Limits = std::numeric_limits<T>;

 public:
  MatvecJob(const Setup& setup, const ArrayInput& a, const ArrayInput& x)
      : rows_(a.shape()[0]),
        columns_(a.shape()[1]),
        settings_{{"precision", std::string(precision_name<T>())}},
        outputs_(setup, {rows_}),
        a_(a.values<T>()),
        x_(x.values<T>()) {
    if (a.path().empty()) return;
    settings_.emplace_back("matrix", a.path());
    settings_.emplace_back("vector", x.path());
  }

  std::optional<std::size_t> preferred_variant(const Backend& backend) const override {
    if (columns_ < 128) return row_of<Input>("flat");  // Short rows would leave most lanes idle.
    // A team to each row keeps more of a GPU busy, given rows that are long and many.
    const bool fills_gpu = !backend.is_host() && columns_ >= 1024 && rows_ >= columns_;
    return row_of<Input>(fills_gpu ? "team" : "hierarchical-bands");
  }

  void run(Run& run) override {
    const Buffer<const T> a = run.upload("nearfield::matvec::a", a_);
    const Buffer<const T> x = run.upload("nearfield::matvec::x", x_);
    const Buffer<T> y = run.output<T>("nearfield::matvec::y", rows_);
    launch(run, Input{a.data(), x.data(), y.data(), rows_, columns_});
    const Buffer<const T> found = run.download(y, staging_);
    verify_bands(run, rows_, columns_, "flat",
                 [&](const RowBand& band) { return check(band, found, run); });
    outputs_.write(run, found);

    Findings& findings = run.findings;
    findings.size = {{"rows", rows_}, {"columns", columns_}};
    findings.settings = settings_;
    findings.result = {{"shape", Shape{rows_}}};
    findings.work = static_cast<double>(a.size());
    findings.work_unit = "elements";
    findings.flops = 2 * findings.work;
    findings.bytes = static_cast<double>(a.bytes() + x.bytes() + y.bytes());
  }

 private:
  /// How far two sums of a row may differ, over the sum of its terms' magnitudes: a rounding for
  /// each term of the longest chain of additions in T.
  double tolerance(std::size_t variant) const {
    const bool has_runs = sizeof(T) < sizeof(double) && variant != row_of<Input>("library");
    const auto chain = has_runs ? std::min<std::int64_t>(columns_, detail::longest_run) : columns_;
    return static_cast<double>(chain + 2) * Limits::epsilon();
  }

  double check(const RowBand& band, const Buffer<const T>& found, Run& run) const {
    const T* a = &a_[band.top * columns_];
    const Buffer<T> expected = band_room<T>(band.rows);
    const double seconds =
        launch_reference("flat", Input{a, x_.data(), expected.data(), band.rows, columns_});
    const double allowed = tolerance(run.variant);
    for (std::int64_t i = 0; i < band.rows; ++i) {
      double scale = Limits::min();  // Below this, errors no longer shrink with the terms.
      for (std::int64_t j = 0; j < columns_; ++j) {
        scale += std::abs(double{a[i * columns_ + j]} * x_[j]);
      }
      const double value = found[band.top + i];
      // With NaN, infinity or overflow among the terms, the sum depends on their order.
      const double error = scale <= Limits::max() ? std::abs(value - expected[i]) / scale : 0;
      run.findings.verification.compare(
          error, allowed, [&] { return mismatch({band.top + i}, value, expected[i]); });
    }
    return seconds;
  }

  std::int64_t rows_;
  std::int64_t columns_;
  Facts settings_;
  ArrayOutputs<T> outputs_;
  Buffer<const T> a_;
  Buffer<const T> x_;
  Buffer<T> staging_;
};

ArrayInput vector_for(const ArrayInput& a, const Arguments& arguments) {
  const std::int64_t columns = a.shape()[1];
  const std::optional<Value> path = arguments.find("VECTOR");
  if (a.path().empty()) {
    if (path) path->refuse("goes with a matrix from a .npy; a size is written N or RxC");
    return ArrayInput::random(arguments, {columns}, -1, 2);
  }
  if (!path || is_size(*path)) throw BadInput(a.path(), "needs a vector after it, such as x.npy");
  ArrayInput x = ArrayInput::file(arguments, *path);
  if (x.shape() != Shape{columns} && x.shape() != Shape{columns, 1}) {
    throw BadInput(x.path(), "a matrix of shape " + shape_in_words(a.shape()) +
                                 " needs a vector of shape " + shape_in_words({columns}) +
                                 ", not " + shape_in_words(x.shape()));
  }
  return x;
}

std::unique_ptr<Job> load_matvec(const Setup& setup) {
  const ArrayInput a = ArrayInput::matrix(setup.arguments, setup.arguments.get("MATRIX"));
  const ArrayInput x = vector_for(a, setup.arguments);
  if (a.is_double() || x.is_double()) return std::make_unique<MatvecJob<double>>(setup, a, x);
  return std::make_unique<MatvecJob<float>>(setup, a, x);
}

}  // namespace

Problem matvec_problem() {
  return {{"matvec",
           "Multiply a matrix by a vector",
           "nearfield matvec A.npy x.npy -o y.npy",
           {{"MATRIX", "", "N or RxC for seeded values, or a .npy", Option::required},
            {"VECTOR", "", "A .npy, if the matrix is one"},
            {"-o", "FILE", "The product, as .npy or .csv. May be repeated", Option::repeated},
            ArrayInput::precision_option()}},
          {"MATRIX", "VECTOR"},
          {"-o"},
          variants_of<detail::Product<float>>(),
          timed_as_read(load_matvec)};
}

}  // namespace nearfield::app
