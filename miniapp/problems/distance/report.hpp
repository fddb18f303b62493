// What records and logs say about a distance job.
#pragma once

#include <nearfield/types.hpp>
#include <optional>
#include <string>
#include <vector>

#include "kernels/distance/counter.hpp"
#include "miniapp/problems/distance/input.hpp"
#include "miniapp/problems/distance/statistics.hpp"
#include "miniapp/runner/run.hpp"

namespace nearfield::app {

/// Fills in the size, the settings and the result.
void describe(const DistanceInput& input, const std::optional<RepairReport>& repair,
              const FieldStatistics& statistics, Findings& findings);

/// What the repair found, and which rule gives the signs.
std::string repair_line(const DistanceOptions& options, const RepairReport& repair);

/// What the speedup is measured against: the time of the naive variant on the reference backend,
/// for unsigned distances. Nothing if that cannot be timed on a part of the mesh.
std::optional<Reference> time_baseline(const DistanceInput& input);

/// The flops, bytes and tests of a run that is not timed. It does nothing unless the run asks.
class WorkCount {
 public:
  explicit WorkCount(Run& run);

  /// For the kernels to add to; null if the run does not count.
  detail::Counts* counts() const { return counts_.data(); }
  /// Scales what was counted to all the `samples` of the case.
  void report(std::int64_t samples, bool to_vertices);

 private:
  Run& run_;
  std::vector<detail::Counts> copies_;
  Buffer<detail::Counts> counts_;
};

}  // namespace nearfield::app
