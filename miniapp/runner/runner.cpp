#include <algorithm>
#include <map>
#include <nearfield/miniapp/bad_input.hpp>
#include <nearfield/miniapp/console/progress.hpp>
#include <nearfield/miniapp/runner/background.hpp>
#include <nearfield/miniapp/runner/runner.hpp>
#include <utility>

namespace nearfield::app {
namespace {

/// The files that the outputs must leave alone: the inputs, and the one that takes the records.
std::vector<std::string> files_in_use(const Problem& problem, const Arguments& arguments) {
  std::vector<std::string> files = arguments.all_of(problem.inputs);
  for (const std::string& records : arguments.all("--json")) {
    if (records == "-") continue;
    for (const std::string& input : files) {
      if (same_file(records, input)) throw BadInput(records, "is an input, so it takes no records");
    }
    files.push_back(records);
  }
  return files;
}

/// Starting a GPU takes about as long as reading a large mesh, so the two are done side by side.
std::unique_ptr<Job> load_while_starting(const Problem& problem, const Setup& setup) {
  auto job = in_background([&] { return problem.load(setup); });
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

/// All the runs of one variant. The last is verified, so a result that leans on what an earlier run
/// left behind cannot pass.
Record measure(const Problem& problem, Job& job, const Method& method, std::size_t variant,
               bool writes) {
  Record record;
  record.problem = problem.usage.name;
  record.variant = problem.variants[variant];
  record.backend = method.backend;

  Progress progress(record.variant.name);
  const int runs = 1 + method.repeat.value_or(0);
  std::vector<Seconds> timed;
  for (int i = 0; i < runs; ++i) {
    const bool last = i + 1 == runs;
    Run run{*method.backend, variant, last ? method.verify : Verify::off, last && writes,
            [&](double fraction) { progress.reach((i + fraction) / runs); }};
    job.run(run);
    run.progress(1);
    const bool warm_up = method.repeat && i == 0;
    if (!warm_up) timed.push_back(run.seconds);
    record.findings = std::move(run.findings);
  }

  record.seconds = medians(timed);
  if (method.repeat) {
    for (const Seconds& seconds : timed) record.repeats.push_back(seconds.compute());
  }
  Verification& verification = record.findings.verification;
  verification.require(method.verify == Verify::off || verification.compared() > 0,
                       [] { return "nothing was compared"; });
  return record;
}

}  // namespace

Seconds medians(const std::vector<Seconds>& runs) {
  std::map<Phase, std::vector<double>> times;
  for (const Seconds& run : runs) {
    run.for_each(
        [&](Phase phase, const char*, double seconds) { times[phase].push_back(seconds); });
  }
  Seconds result;
  for (auto& [phase, list] : times) {
    std::sort(list.begin(), list.end());
    result.add(phase, (list[(list.size() - 1) / 2] + list[list.size() / 2]) / 2);
  }
  return result;
}

bool run_case(const Problem& problem, const Arguments& arguments, const Method& method,
              const std::function<void(const Record&)>& report) {
  const Stopwatch loading;
  Outputs outputs(files_in_use(problem, arguments));
  Seconds shared;
  const std::unique_ptr<Job> job = load_while_starting(problem, {arguments, outputs, shared});
  shared.add(Phase::total, loading.seconds());

  std::vector<std::size_t> variants = method.variants;
  if (variants.empty()) {
    variants = {job->preferred_variant(*method.backend).value_or(problem.variants.size() - 1)};
  }
  bool passed = true;
  for (const std::size_t& variant : variants) {
    const Stopwatch running;
    const bool writes = passed && &variant == &variants.back();
    Record record = measure(problem, *job, method, variant, writes);
    passed = passed && !record.findings.verification.failed();
    if (writes && passed) {
      const Stopwatch committing;
      outputs.commit();
      if (record.seconds[Phase::write]) record.seconds.add(Phase::write, committing.seconds());
    }
    record.seconds.add(Phase::total, running.seconds());
    for (double& seconds : record.repeats) seconds += shared.compute();
    shared.for_each(
        [&](Phase phase, const char*, double seconds) { record.seconds.add(phase, seconds); });
    report(record);
  }
  return passed;
}

}  // namespace nearfield::app
