// What is known about one variant's run on one backend.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "portability/team_shape.hpp"

namespace nearfield::app {

/// A row of a problem's table of variants.
struct Variant {
  std::string name;
  std::string policy;  ///< flat, team, hierarchical or library
  std::string idea;

  bool has_teams() const { return policy == "team" || policy == "hierarchical"; }
};

/// From a table whose rows have a name, a policy and an idea.
template <class Table>
std::vector<Variant> describe_variants(const Table& table) {
  std::vector<Variant> variants;
  for (const auto& row : table) variants.push_back({row.name, row.policy, row.idea});
  return variants;
}

/// Named values, in the order that they are shown.
using Fact = std::variant<bool, std::int64_t, double, std::string, std::vector<std::int64_t>,
                          std::vector<double>>;
using Facts = std::vector<std::pair<std::string, Fact>>;

enum class Phase { startup, read, prepare, upload, build, kernel, download, verify, write, total };
constexpr std::array phase_names{"startup", "read",     "prepare", "upload", "build",
                                 "kernel",  "download", "verify",  "write",  "total"};
inline const char* name_of(Phase phase) { return phase_names[static_cast<std::size_t>(phase)]; }

/// Busy seconds of the phases that happened. Threads may add to different phases at once.
class Seconds {
 public:
  void add(Phase phase, double seconds) {
    auto& sum = sums_[static_cast<std::size_t>(phase)];
    sum = sum.value_or(0) + seconds;
  }
  std::optional<double> operator[](Phase phase) const {
    return sums_[static_cast<std::size_t>(phase)];
  }
  /// All the work from the input in the backend's memory to the result there.
  double compute() const;

  /// Calls `visit(phase, name, seconds)` for each phase that happened.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      if (const auto& sum = sums_[i]) visit(static_cast<Phase>(i), phase_names[i], *sum);
    }
  }

 private:
  std::array<std::optional<double>, phase_names.size()> sums_;
};

/// The baseline of a speedup: the naive variant on the reference backend.
struct Reference {
  std::string variant;
  double seconds = 0;
  bool extrapolated = false;  ///< It ran on a part, and `seconds` is scaled to the whole.
};

class Verification {
 public:
  Verification() = default;
  /// Goes on from comparisons that were made elsewhere.
  Verification(std::int64_t compared, double max_error)
      : compared_(compared), max_error_(max_error) {}

  /// Counts one compared value. NaN is beyond every tolerance. `describe()` says what is wrong,
  /// and is only called for the first fault.
  template <class Describe>
  void compare(double error, double tolerance, const Describe& describe) {
    ++compared_;
    if (error > max_error_) max_error_ = error;
    require(error <= tolerance, describe);
  }
  template <class Describe>
  void require(bool holds, const Describe& describe) {
    if (!holds && !failed()) fault_ = describe();
  }

  bool failed() const { return fault_.has_value(); }
  const char* status() const { return failed() ? "failed" : compared_ > 0 ? "passed" : "skipped"; }
  std::int64_t compared() const { return compared_; }
  double max_error() const { return max_error_; }
  const std::optional<std::string>& fault() const { return fault_; }

 private:
  std::int64_t compared_ = 0;
  double max_error_ = 0;
  std::optional<std::string> fault_;
};

/// The bytes of a case's input and of its result, which a GPU has to be sent and to send back.
struct Footprint {
  std::int64_t input = 0;
  std::int64_t output = 0;
};

/// The part of a record that a problem fills in.
struct Findings {
  Facts size;
  Facts settings;          ///< what else tells this case from others of its problem
  detail::TeamShape team;  ///< that a small problem launched, or zeros
  Facts result;
  /// The summary shows `work` per second, in `work_unit`s such as "samples".
  double work = 0;
  std::string work_unit;
  std::optional<double> flops;
  std::optional<double> bytes;
  Facts counts;         ///< what Run::counts asks for
  Footprint footprint;  ///< Run::upload() and Run::download() add to it.
  /// The share of the work that was done. The runner scales Phase::kernel, Phase::download and
  /// `footprint.output` up to the whole case, which all else here already describes.
  double fraction = 1;
  std::optional<int> ranks;  ///< under MPI
  std::optional<Reference> reference;
  Verification verification;
  /// If the verification compares samples, how many it could have.
  std::optional<std::int64_t> verifiable_samples;
};

class Backend;

struct Record {
  std::string problem;
  Variant variant;
  const Backend* backend = nullptr;
  Findings findings{};
  Seconds seconds{};
  /// With --repeat or in a bench, the time of each run after the warm-up.
  std::vector<double> repeats{};
  Facts bench{};  ///< which case of which suite
  /// In a bench: how many of its cores other processes kept busy, if that was enough to matter.
  std::optional<double> busy_cores{};
  /// Why the case could not run. Such a record has no findings and no times.
  std::optional<std::string> error{};
};

/// One line of JSON, without its line end, that also says which build and machine made it.
std::string to_json(const Record& record);
/// A flat object, likewise.
std::string to_json(const Facts& facts);

}  // namespace nearfield::app
