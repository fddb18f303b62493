#include "miniapp/problems/closest_pair/problem.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <map>

#include "formats/io/bad_input.hpp"
#include "formats/io/strings.hpp"
#include "formats/points/point_files.hpp"
#include "kernels/closest_pair/pair.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/problems/common/arrays.hpp"
#include "miniapp/problems/common/launch.hpp"
#include "miniapp/runner/growing_part.hpp"

namespace nearfield::app {
namespace {

using detail::ClosestPair;

constexpr std::int64_t most_points = std::int64_t{1} << 30;
/// The squares of larger differences would overflow a double.
constexpr double coordinate_limit = 1e150;

template <class T>
class ClosestPairJob final : public Job {
  using Input = detail::PairSearch<T>;

 public:
  /// `coordinates` holds x and y in turn.
  ClosestPairJob(const Setup& setup, const Buffer<const T>& coordinates, std::string path)
      : path_(std::move(path)),
        columns_(setup.arguments.get("--columns").text()),
        count_(coordinates.size() / 2),
        outputs_(setup, {2, 2}),
        coordinates_(coordinates) {}

  std::optional<std::size_t> preferred_variant(const Backend& backend) const override {
    const std::int64_t few = backend.is_host() ? 512 : 1 << 15;
    return row_of<Input>(count_ <= few ? "brute-hierarchical" : "grid-flat");
  }

  void run(Run& run) override {
    const Buffer<const T> points = run.upload("nearfield::closest_pair::points", coordinates_);
    const bool all_pairs = has_prefix(variants_of<Input>()[run.variant].name, "brute");
    require_room(run.backend, count_, all_pairs ? 1 : detail::grid_bytes_per_point);
    Findings& findings = run.findings;
    findings.size = {{"points", count_}};
    findings.settings = {{"precision", std::string(precision_name<T>())}};
    if (!path_.empty()) findings.settings.emplace_back("points", path_);
    if (!columns_.empty()) findings.settings.emplace_back("columns", columns_);
    findings.bytes = static_cast<double>(points.bytes());

    const std::int64_t comparisons =
        run.allowance && all_pairs ? search_part(run, points) : search_all(run, points);
    findings.work = static_cast<double>(all_pairs ? comparisons : count_);
    findings.work_unit = all_pairs ? "pairs" : "points";
    findings.flops = detail::flops_per_comparison * static_cast<double>(comparisons);
  }

 private:
  /// A pair in a backend's memory, and the time that it took to find.
  struct Answer {
    Buffer<ClosestPair> pair;
    double seconds;
    detail::TeamShape team;
  };

  static std::int64_t pairs_of(std::int64_t points) { return points * (points - 1) / 2; }

  /// Among the first `count` points.
  static Answer search(const Run& run, const Buffer<const T>& coordinates, std::int64_t count) {
    const auto pair = run.output<ClosestPair>("nearfield::closest_pair::pair", 1);
    const auto* points = reinterpret_cast<const detail::Point<T>*>(coordinates.data());
    const Input input{{points, static_cast<int>(count)}, pair.data()};
    Run trial{run.backend, run.variant, Verify::off, false, {}};
    trial.team = run.team;
    launch(trial, input);
    return {pair, trial.seconds.compute(), trial.findings.team};
  }

  /// Returns the comparisons that it took.
  std::int64_t search_all(Run& run, const Buffer<const T>& points) {
    const Answer answer = search(run, points, count_);
    run.seconds.add(Phase::kernel, answer.seconds);
    run.findings.team = answer.team;
    const ClosestPair pair = run.download(answer.pair, staging_)[0];
    if (!check(pair, count_, run)) return pair.comparisons;

    const double length = distance(pair);
    if (length > 0 && length < detail::least_distance) {
      throw BadInput(
          path_,
          fmt::format("rows {} and {} are under 1e-150 apart, too close to rank; scale the points",
                      pair.first, pair.second));
    }
    const T ends[] = {x(pair.first), y(pair.first), x(pair.second), y(pair.second)};
    outputs_.write(run, {ends, 4});
    run.findings.result = {{"distance", length},
                           {"pair", Shape{pair.first, pair.second}},
                           {"comparisons", pair.comparisons}};
    return pair.comparisons;
  }

  /// Every pair costs the same, so those of the first points stand for all, once their time is that
  /// of their work. Returns the comparisons that all would take.
  std::int64_t search_part(Run& run, const Buffer<const T>& points) {
    GrowingPart part(run, 4);  // Twice as many points have four times as many pairs.
    for (std::int64_t count = 512; count < count_; count *= 2) {
      const Answer answer = search(run, points, count);
      if (!part.is_enough(answer.seconds)) continue;
      run.seconds.add(Phase::kernel, answer.seconds);
      run.findings.team = answer.team;
      run.findings.fraction =
          static_cast<double>(pairs_of(count)) / static_cast<double>(pairs_of(count_));
      Run untimed = run;  // This download would not grow with the work.
      check(untimed.download(answer.pair, staging_)[0], count, run);
      return pairs_of(count_);
    }
    return search_all(run, points);
  }

  T x(std::int64_t row) const { return coordinates_[2 * row]; }
  T y(std::int64_t row) const { return coordinates_[2 * row + 1]; }
  double distance(const ClosestPair& pair) const {
    return std::hypot(double{x(pair.first)} - x(pair.second),
                      double{y(pair.first)} - y(pair.second));
  }

  /// Returns whether `pair` is two of the first `count` points at all.
  bool check(const ClosestPair& pair, std::int64_t count, Run& run) {
    const bool is_pair = 0 <= pair.first && pair.first < pair.second && pair.second < count;
    run.findings.verification.require(is_pair, [] { return "no pair was written"; });
    if (is_pair && run.verify != Verify::off) {
      run.time_on_host(Phase::verify, [&] { compare(pair, count, run); });
    }
    return is_pair;
  }

  /// What a variant finds among the first `count` points on the reference backend.
  const Answer& reference(const std::string& variant, std::int64_t count) {
    Answer& answer = references_[{variant, count}];
    if (answer.pair.empty()) {
      require_room(reference_backend(), count, detail::grid_bytes_per_point);
      const Run run{reference_backend(), row_of<Input>(variant), Verify::off, false, {}};
      answer = search(run, coordinates_, count);
    }
    return answer;
  }

  void compare(const ClosestPair& pair, std::int64_t count, Run& run) {
    const std::int64_t most_by_brute_force = run.verify == Verify::full ? 1 << 16 : 1 << 13;
    const std::int64_t timed = std::min(count_, most_by_brute_force);
    const double share =
        static_cast<double>(pairs_of(timed)) / static_cast<double>(pairs_of(count_));
    run.findings.reference =
        Reference{"brute-flat", reference("brute-flat", timed).seconds / share, timed < count_};

    const Answer& expected =
        reference(count <= most_by_brute_force ? "brute-flat" : "grid-flat", count);
    // Pairs that tie but for rounding may be ranked either way.
    const double found = distance(pair);
    const double wanted = distance(expected.pair[0]);
    run.findings.verification.compare(found == wanted ? 0 : std::abs(found - wanted) / wanted,
                                      4 * std::numeric_limits<T>::epsilon(), [&] {
                                        return mismatch({pair.first, pair.second}, found, wanted);
                                      });
  }

  std::string path_;
  std::string columns_;
  std::int64_t count_;
  ArrayOutputs<T> outputs_;
  Buffer<const T> coordinates_;
  Buffer<ClosestPair> staging_;
  std::map<std::pair<std::string, std::int64_t>, Answer> references_;
};

void check_point_count(const std::string& place, std::int64_t count) {
  if (count < 2)
    throw BadInput(place, fmt::format("a pair needs at least two points, not {}", count));
  if (count > most_points) throw BadInput(place, "more than 2^30 points need too much memory");
}

template <class T>
std::unique_ptr<Job> job_for(const Setup& setup, const Buffer<const T>& coordinates,
                             const std::string& path) {
  for (std::int64_t i = 0; i < coordinates.size(); ++i) {
    if (std::abs(coordinates[i]) <= coordinate_limit) continue;
    throw BadInput(path,
                   fmt::format("the coordinate at [{}, {}] is {}", i / 2, i % 2,
                               std::isfinite(coordinates[i]) ? "beyond 1e150" : "not finite"));
  }
  return std::make_unique<ClosestPairJob<T>>(setup, coordinates, path);
}

/// Whether no squared distance can overflow or underflow a float.
bool squares_fit(const Buffer<const float>& coordinates) {
  return std::all_of(coordinates.data(), coordinates.data() + coordinates.size(), [](float value) {
    return value == 0 || (std::abs(value) >= 0x1p-39f && std::abs(value) <= 0x1p62f);
  });
}

std::unique_ptr<Job> load_array(const Setup& setup, const ArrayInput& input) {
  if (!input.is_double()) {
    const Buffer<const float> coordinates = input.values<float>();
    if (squares_fit(coordinates)) return job_for(setup, coordinates, input.path());
  }
  return job_for(setup, input.values<double>(), input.path());
}

std::unique_ptr<Job> load_table(const Setup& setup, const std::string& path) {
  ArrayInput::refuse_precision(setup.arguments);
  const std::vector<Vec3d> points =
      read_plane_points(path, setup.arguments.get("--columns").text(), log_warning);
  const std::int64_t count = borrow(points).size();
  check_point_count(path, count);
  const Buffer<double> coordinates = host_array<double>(2 * count);
  for (std::int64_t i = 0; i < 2 * count; ++i) coordinates[i] = points[i / 2][i % 2 == 0 ? 0 : 1];
  return job_for<double>(setup, coordinates, path);
}

std::unique_ptr<Job> load_closest_pair(const Setup& setup) {
  const Value argument = setup.arguments.get("POINTS");
  const std::string& path = argument.text();
  const std::string extension = input_extension(path);
  if (!extension.empty() && is_table_file(path)) return load_table(setup, path);
  if (setup.arguments.has("--columns")) throw BadInput("--columns", "needs a table of points");
  if (is_size(argument)) {
    if (argument.number() < 2) argument.refuse("is too few: a pair needs at least two points");
    const std::int64_t count = argument.integer(2, most_points);
    return load_array(setup, ArrayInput::random(setup.arguments, {count, 2}, 0, 3));
  }
  if (extension != ".npy")
    argument.refuse("is neither a count nor a .npy or a table, such as a .csv");
  const ArrayInput input = ArrayInput::file(setup.arguments, argument);
  if (input.shape().size() != 2 || input.shape()[1] != 2) {
    throw BadInput(path,
                   "points need an array of shape (n, 2), not " + shape_in_words(input.shape()));
  }
  check_point_count(path, input.shape()[0]);
  return load_array(setup, input);
}

}  // namespace

Problem closest_pair_problem() {
  return {
      {"closest-pair",
       "Find the closest two of many points in the plane",
       "nearfield closest-pair 2048 --variant all",
       {{"POINTS", "", "A count of seeded points, an (n, 2) .npy, or a table", Option::required},
        {"--columns", "A,B", "The table's x and y, by name or by number from 1"},
        {"-o", "FILE", "The two points, as .npy or .csv. May be repeated", Option::repeated},
        ArrayInput::precision_option()}},
      {"POINTS"},
      {"-o"},
      variants_of<detail::PairSearch<float>>(),
      timed_as_read(load_closest_pair)};
}

}  // namespace nearfield::app
