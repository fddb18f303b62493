// Times and verifies any problem.
#pragma once

#include <cstddef>
#include <functional>
#include <nearfield/miniapp/runner/problem.hpp>
#include <optional>
#include <vector>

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

/// Runs the case that `arguments` describe, and hands `report` each variant's record as it is
/// finished. It prints nothing but warnings and progress, and may be called many times in a
/// process. Returns whether no verification failed; only then are the outputs in place.
bool run_case(const Problem& problem, const Arguments& arguments, const Method& method,
              const std::function<void(const Record&)>& report);

/// The median of each phase, over the runs that had it.
Seconds medians(const std::vector<Seconds>& runs);

}  // namespace nearfield::app
