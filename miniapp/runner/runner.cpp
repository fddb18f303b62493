#include "miniapp/runner/runner.hpp"

#include "formats/io/bad_input.hpp"
#include "miniapp/backends/background.hpp"
#include "miniapp/console/progress.hpp"
#include "miniapp/mpi/ranks.hpp"
#include "miniapp/runner/json_lines.hpp"
#include "miniapp/runner/team_options.hpp"

namespace nearfield::app {
namespace {

/// The files that the outputs must leave alone: the inputs, and the one that takes the records.
std::vector<std::string> files_in_use(const Problem& problem, const Arguments& arguments) {
  std::vector<std::string> files = arguments.all_of(problem.inputs);
  for (const std::string& records : arguments.all("--json")) {
    if (records == "-") continue;
    JsonLines(records).keep_off(files);
    files.push_back(records);
  }
  return files;
}

/// Starting a GPU takes about as long as reading a large mesh, so the two are done side by side.
std::unique_ptr<Job> load_while_starting(const Problem& problem, const Setup& setup) {
  const auto start_loading = [&] { return in_background([&] { return problem.load(setup); }); };
  // Under a limit they take turns, since the reader may use only what the GPU's driver has left.
  auto job = setup.arguments.has("--memory-limit")
                 ? std::async(std::launch::deferred, [&] { return start_loading().get(); })
                 : start_loading();
  const Stopwatch clock;
  try {
    start_backends();
  } catch (...) {
    job.get();  // A fault in the input comes first: it would remain on a better machine.
    throw;
  }
  setup.seconds.add(Phase::startup, clock.seconds());
  return job.get();
}

/// Long enough that what a launch costs now, on cores that may be busy, is a few percent of it.
double shortest_piece_on(const Backend& backend) {
  constexpr int launches = 8;
  const Buffer<char> bytes = allocate<char>(backend, "nearfield::runner::launch", 1);
  double seconds = 0;
  for (int i = 0; i < launches; ++i) {
    seconds += fenced_seconds(backend, [&] { backend.poison(bytes.data(), bytes.bytes()); });
  }
  return 30 * seconds / launches;
}

/// Whether the run, had it done all of its work, would have kept its kernel within `seconds`.
bool whole_fits(const Run& run, double seconds) {
  return run.seconds[Phase::kernel].value_or(0) <= seconds * run.findings.fraction;
}

}  // namespace

std::vector<std::size_t> rows_named(const Problem& problem, const Value& name) {
  std::vector<std::string> names;
  std::vector<std::size_t> all;
  for (const Variant& variant : problem.variants) {
    all.push_back(names.size());
    names.push_back(variant.name);
  }
  names.emplace_back("all");
  const std::size_t row = name.choice(names);
  return row == all.size() ? all : std::vector{row};
}

LoadedCase::LoadedCase(const Problem& problem, const Arguments& arguments, Verify verify)
    : problem_(problem),
      team_(team_wish(arguments)),
      outputs_(files_in_use(problem, arguments), all_ranks_as_group()) {
  const Stopwatch clock;
  job_ = load_while_starting(problem, {arguments, outputs_, loading_, verify});
  loading_.add(Phase::total, clock.seconds());
}

bool LoadedCase::run(const Method& method, const std::function<void(const Record&)>& report) {
  std::vector<std::size_t> variants = method.variants;
  if (variants.empty()) variants = {default_variant(*method.backend)};
  bool passed = true;
  for (const std::size_t& variant : variants) {
    const Stopwatch clock;
    const bool writes = passed && &variant == &variants.back();
    Record record = record_of(repeat(method, variant, writes), *method.backend, variant);
    if (!method.repeat) record.repeats.clear();
    passed = passed && !record.findings.verification.failed();
    if (writes && passed) {
      const Stopwatch committing;
      outputs_.commit();
      if (record.seconds[Phase::write]) record.seconds.add(Phase::write, committing.seconds());
    }
    record.seconds.add(Phase::total, clock.seconds());
    report(record);
  }
  return passed;
}

std::size_t LoadedCase::default_variant(const Backend& backend) const {
  const std::vector<Variant>& all = problem_.variants;
  const std::size_t preferred = job_->preferred_variant(backend).value_or(all.size() - 1);
  if (!is_given(team_) || all[preferred].has_teams()) return preferred;
  std::size_t row = all.size() - 1;
  while (row > 0 && !all[row].has_teams()) --row;
  return row;
}

void LoadedCase::run_job(Run& run) {
  if (problem_.variants[run.variant].has_teams()) run.team = team_;
  job_->run(run);
  add_team_settings(run.team, run.findings.settings);
  Verification& verification = run.findings.verification;
  verification.require(run.verify == Verify::off || verification.compared() > 0,
                       [] { return "nothing was compared"; });
}

Series LoadedCase::repeat(const Method& method, std::size_t variant, bool writes) {
  Progress progress(problem_.variants[variant].name);
  const int runs = 1 + method.repeat.value_or(0);
  Series series;
  for (int i = 0; i < runs; ++i) {
    const bool last = i + 1 == runs;
    Run run{*method.backend, variant, last ? method.verify : Verify::off, last && writes,
            [&](double fraction) { progress.reach((i + fraction) / runs); }};
    try {
      run_job(run);
    } catch (const detail::UnfitTeam& unfit) {
      throw BadInput(problem_.variants[variant].name + " on " + method.backend->name(),
                     unfit.what());
    }
    run.progress(1);
    const bool warm_up = method.repeat && i == 0;
    if (!warm_up) series.add(run);
  }
  return series;
}

Record LoadedCase::benchmark(const Backend& backend, std::size_t variant,
                             const TimeLimits& limits) {
  if (is_given(team_) && !problem_.variants[variant].has_teams())
    throw detail::UnfitTeam("it has no teams");
  const Stopwatch clock;
  // The warm-up and the fewest timed runs share the budget, until one shows that the whole fits.
  std::optional<double> allowance = limits.budget / (1 + Series::least_runs);
  const auto run_once = [&](Verify verify, bool counts) {
    Run run{backend, variant, verify, false, [](double) {}, counts, allowance};
    if (allowance) run.shortest_piece = shortest_piece_on(backend);
    run_job(run);
    if (whole_fits(run, limits.longest)) allowance.reset();
    return run;
  };

  const Findings counted = run_once(Verify::off, true).findings;
  Series series;
  for (bool last = false; !last;) {
    last = series.ends_with_next(clock.seconds() >= limits.budget);
    const Run run = run_once(last ? Verify::sample : Verify::off, false);
    if (run.allowance && !allowance) {  // The warm-up was slow only because it was the first.
      series = {};
      last = false;
    } else {
      series.add(run);
    }
  }

  Record record = record_of(series, backend, variant);
  record.findings.flops = counted.flops;
  record.findings.bytes = counted.bytes;
  record.findings.counts = counted.counts;
  record.seconds.add(Phase::total, clock.seconds());
  return record;
}

Record LoadedCase::record_of(const Series& series, const Backend& backend,
                             std::size_t variant) const {
  Record record{problem_.usage.name, problem_.variants[variant], &backend,
                series.findings(),   series.medians(),           series.times()};
  for (double& seconds : record.repeats) seconds += loading_.compute();
  loading_.for_each(
      [&](Phase phase, const char*, double seconds) { record.seconds.add(phase, seconds); });
  return record;
}

}  // namespace nearfield::app
