#include "miniapp/bench/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "miniapp/bench/busy_cores.hpp"
#include "miniapp/bench/earlier_records.hpp"
#include "miniapp/bench/worker.hpp"
#include "miniapp/cli/parser.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/runner/summary.hpp"

namespace nearfield::app {
namespace {

/// One measurement.
struct Step {
  const Case* of_case;
  std::size_t variant;
  Record blank;             ///< what is known before it runs
  std::size_t end_of_case;  ///< the first step of the next case
};

bool runs_on(const Case& one, const Backend& backend) {
  const std::vector<std::string>& named = one.backends;
  return named.empty() || std::find(named.begin(), named.end(), backend.name()) != named.end();
}

std::vector<Step> steps_of(const Suite& suite, const std::vector<const Backend*>& chosen) {
  std::vector<Step> steps;
  for (const Case& one : suite.cases) {
    const std::size_t first = steps.size();
    const std::string key = resume_key(one);
    for (const Backend* backend : chosen) {
      if (!runs_on(one, *backend)) continue;
      for (const std::size_t row : one.variants) {
        const Variant& variant = one.problem->variants[row];
        Record blank{one.problem->usage.name, variant, backend};
        blank.bench = {
            {"suite", suite.name}, {"case", one.name}, {"idea", variant.idea}, {"key", key}};
        steps.push_back({&one, row, blank, 0});
      }
    }
    for (std::size_t i = first; i < steps.size(); ++i) steps[i].end_of_case = steps.size();
  }
  return steps;
}

/// How far the workers have got.
struct Position {
  std::size_t next;  ///< The steps before this one are over.
  /// If the worker ends now, the steps from `next` to before this one have failed.
  std::size_t at_stake;
  std::int64_t passed;
  std::int64_t failed;
  std::int64_t on_busy_cores;
};

/// A worker takes the steps in turn. Any error ends it, since a GPU may be unusable after one. The
/// next worker records that failure, and goes on from there.
class Sweep {
 public:
  Sweep(std::vector<Step> steps, const std::optional<JsonLines>& records)
      : steps_(std::move(steps)), records_(records) {}

  bool run() {
    const Stopwatch clock;
    while ((failure_ = in_worker([this] { work(); }))) {
      if (position_->at_stake <= position_->next) throw std::runtime_error(*failure_);
      failed_until_ = std::exchange(position_->at_stake, 0);
    }
    const Position& end = *position_;
    show(fmt::format("{} passed, {} failed and {} skipped in {}\n", count_text(end.passed),
                     count_text(end.failed),
                     count_text(borrow(steps_).size() - end.passed - end.failed),
                     seconds_text(clock.seconds())));
    if (end.on_busy_cores > 0) {
      log_warning(
          fmt::format("other processes used the cores during {}, whose times may be too long",
                      counted(end.on_busy_cores, "measurement")));
    }
    return end.failed == 0;
  }

 private:
  void work() {
    start_backends();
    const EarlierRecords earlier(records_ && !is_piped() ? records_->path() : "");
    if (!failure_) announce(earlier);
    CoreWatch watch;
    for (std::size_t& next = position_->next; next < steps_.size();) {
      std::optional<LoadedCase> loaded;
      const Stopwatch clock;
      for (const std::size_t end = steps_[next].end_of_case; next < end; ++next) {
        if (earlier.has(steps_[next].blank)) continue;
        if (const auto record = take_step(next, loaded, watch)) report(*record);
      }
      if (loaded) show(fmt::format("  took {}\n", seconds_text(clock.seconds())));
    }
    stop_backends();
  }

  /// Gives nothing if the variant cannot take the case's team.
  std::optional<Record> take_step(std::size_t number, std::optional<LoadedCase>& loaded,
                                  CoreWatch& watch) {
    const Step& step = steps_[number];
    const Case& one = *step.of_case;
    if (number < failed_until_) {
      Record record = step.blank;
      record.error = failure_;
      return record;
    }
    if (!loaded) {
      position_->at_stake = step.end_of_case;
      show(fmt::format("{}  [{}/{}]\n", printable(one.name), number + 1, steps_.size()));
      loaded.emplace(*one.problem, parse_arguments(one.problem->usage, one.words));
    }
    position_->at_stake = number + 1;
    std::optional<Record> record;
    try {
      watch.begin();
      record = loaded->benchmark(*step.blank.backend, step.variant, one.limits);
      record->busy_cores = watch.end();
      record->bench = step.blank.bench;
    } catch (const detail::UnfitTeam& unfit) {
      show(bench_line(step.blank, std::string("skipped: ") + unfit.what()));
    }
    position_->at_stake = 0;
    return record;
  }

  void announce(const EarlierRecords& earlier) const {
    if (earlier.broken_lines() > 0) {
      log_warning(fmt::format("{}: ignoring {} of broken JSON, such as a killed job leaves",
                              records_->path(), counted(earlier.broken_lines(), "line")));
    }
    if (earlier.count() == 0) return;
    std::int64_t done = 0;
    for (const Step& step : steps_) done += earlier.has(step.blank) ? 1 : 0;
    if (done > 0) {
      log_info(fmt::format("resuming: skipping {} of {}, already in {}", count_text(done),
                           counted(borrow(steps_).size(), "measurement"), records_->path()));
    }
    if (done < earlier.count()) {
      log_info(fmt::format(
          "{}: not counting {} (failed, or of another build, machine, thread count or case)",
          records_->path(), counted(earlier.count() - done, "record")));
    }
  }

  void report(const Record& record) {
    if (records_) records_->append(to_json(record));
    show(bench_line(record));
    if (record.busy_cores) ++position_->on_busy_cores;
    const bool failed = record.error || record.findings.verification.failed();
    ++(failed ? position_->failed : position_->passed);
  }

  bool is_piped() const { return records_ && records_->is_standard_output(); }

  void show(const std::string& text) const { print_summary(text, is_piped()); }

  const std::vector<Step> steps_;
  const std::optional<JsonLines>& records_;
  const std::shared_ptr<Position> position_ = shared_with_workers<Position>();
  std::optional<std::string> failure_;  // of the last worker
  std::size_t failed_until_ = 0;        // the first step that it does not concern
};

}  // namespace

bool run_suite(const Suite& suite, const std::vector<const Backend*>& chosen,
               const std::optional<JsonLines>& records) {
  std::vector<Step> steps = steps_of(suite, chosen);
  if (steps.empty()) log_warning("every case names other backends, so nothing is measured");
  return Sweep(std::move(steps), records).run();
}

}  // namespace nearfield::app
