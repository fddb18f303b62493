// Times and verifies any problem.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "miniapp/runner/problem.hpp"
#include "miniapp/runner/series.hpp"

namespace nearfield::app {

/// How a case is to be run.
struct Method {
  const Backend* backend = backends().back();
  /// Rows of Problem::variants. If empty, the one that the job prefers.
  std::vector<std::size_t> variants;
  Verify verify = Verify::sample;
  /// That many timed runs after a warm-up. If absent, one run and no warm-up.
  std::optional<int> repeat;
};

/// The row of the variant that `name` names, or every row for "all".
std::vector<std::size_t> rows_named(const Problem& problem, const Value& name);

/// In seconds, for one variant on one backend.
struct TimeLimits {
  double budget;   ///< No more runs than a series needs are begun after this.
  double longest;  ///< A kernel that would take longer runs on a part of the case, if it can.
};

/// A case with its input in memory and the backends started. It prints nothing but warnings and
/// progress. Of each variant's runs the last is verified, so a result that leans on what an earlier
/// run left behind cannot pass.
class LoadedCase {
 public:
  /// See Setup for `verify`.
  LoadedCase(const Problem& problem, const Arguments& arguments, Verify verify = Verify::off);

  /// Hands `report` each variant's record as it is finished. Returns whether no verification
  /// failed; only then are the outputs in place.
  bool run(const Method& method, const std::function<void(const Record&)>& report);

  /// Warms up, and repeats until the time is stable or the budget is spent. It writes no output.
  /// Throws UnfitTeam if the variant cannot take the case's team on this backend.
  Record benchmark(const Backend& backend, std::size_t variant, const TimeLimits& limits);

 private:
  std::size_t default_variant(const Backend& backend) const;
  void run_job(Run& run);
  Series repeat(const Method& method, std::size_t variant, bool writes);
  Record record_of(const Series& series, const Backend& backend, std::size_t variant) const;

  const Problem& problem_;
  detail::TeamShape team_;
  Outputs outputs_;
  Seconds loading_;
  std::unique_ptr<Job> job_;
};

inline bool run_case(const Problem& problem, const Arguments& arguments, const Method& method,
                     const std::function<void(const Record&)>& report) {
  return LoadedCase(problem, arguments, method.verify).run(method, report);
}

}  // namespace nearfield::app
