// The stopping rule and partial runs, on a job with made-up times; the suites; the roofs.

#include <algorithm>
#include <csignal>
#include <map>
#include <sstream>
#include <stdexcept>

#include "miniapp/bench/busy_cores.hpp"
#include "miniapp/bench/suite.hpp"
#include "miniapp/bench/worker.hpp"
#include "miniapp/cli/parser.hpp"
#include "miniapp/commands/commands.hpp"
#include "miniapp/problems/roofs/problem.hpp"
#include "miniapp/runner/growing_part.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace nearfield::app;

/// The whole of its nth run claims to take pace(n) seconds. It does what its allowance covers.
class Paced final : public Job {
 public:
  explicit Paced(std::function<double(int)> pace) : pace_(std::move(pace)) {}

  void run(Run& run) override {
    const double whole = pace_(calls_++);
    const double fraction = std::min(run.allowance.value_or(whole) / whole, 1.0);
    run.findings.fraction = fraction;
    run.findings.footprint = {64, static_cast<std::int64_t>(4096 * fraction)};
    run.seconds.add(Phase::build, 2);
    run.seconds.add(Phase::kernel, whole * fraction);
    run.seconds.add(Phase::download, 8 * fraction);
    if (run.counts) run.findings.flops = calls_;
    if (run.verify != Verify::off) run.findings.verification.compare(0, 0, [] { return ""; });
  }

 private:
  std::function<double(int)> pace_;
  int calls_ = 0;
};

Record paced_record(const TimeLimits& limits, const std::function<double(int)>& pace) {
  const Problem problem{{"paced", "", "", {}}, {}, {}, {{"only", "flat", ""}}, [&](const Setup&) {
                          return std::make_unique<Paced>(pace);
                        }};
  return LoadedCase(problem, {}).benchmark(reference_backend(), 0, limits);
}

constexpr double ample = 1 << 20;

TEST_CASE("A series ends when its median is settled, its budget spent or its runs many") {
  const auto steady = [](int) { return 1.0; };
  CHECK(paced_record({ample, ample}, steady).repeats.size() == 10);
  CHECK(paced_record({1e-12, ample}, steady).repeats.size() == 3);
  const auto interrupted_once = [](int run) { return run == 4 ? 500.0 : 1.0; };
  CHECK(paced_record({ample, ample}, interrupted_once).repeats.size() == 10);
  const auto erratic = [](int run) { return 1.0 + run % 4; };
  CHECK(paced_record({ample, ample}, erratic).repeats.size() == 100);
}

TEST_CASE("The warm-up counts and is not timed, and the last run is verified") {
  const Record record = paced_record({ample, ample}, [](int run) { return run == 0 ? 99 : 1; });
  CHECK(record.repeats == std::vector<double>(10, 2 + 1));
  CHECK(record.findings.flops == 1.0);
  CHECK(record.findings.verification.compared() == 1);
}

TEST_CASE("A part is scaled to the whole, but for what does not grow with it") {
  const Record record = paced_record({ample, ample}, [](int) { return 4 * ample; });
  CHECK(record.findings.fraction == 1.0 / 16);
  CHECK(record.seconds[Phase::kernel] == 4 * ample);
  CHECK(record.seconds[Phase::download] == 8.0);
  CHECK(record.seconds[Phase::build] == 2.0);
  CHECK(record.findings.footprint.input == 64);
  CHECK(record.findings.footprint.output == 4096);
  CHECK(record.repeats.at(0) == 4 * ample + 2);
}

TEST_CASE("A case within its limit runs whole, even after a slow warm-up") {
  CHECK(paced_record({ample, ample}, [](int) { return ample; }).findings.fraction == 1);
  const auto slow_at_first = [](int run) { return run == 0 ? 64 * ample : ample; };
  CHECK(paced_record({ample, ample}, slow_at_first).findings.fraction == 1);
}

TEST_CASE("A part grows until its time is that of its work") {
  constexpr double whole = 0.75;
  // The estimate, if the nth part, of 4^(n - 7) of the work, waits for wait(n) seconds.
  const auto estimate = [&](const std::function<double(int)>& wait) {
    Run run{reference_backend(), 0, Verify::off, false, {}};
    run.allowance = 0.0125;
    GrowingPart part(run, 4);
    double share = 1.0 / (1 << 14);
    for (int n = 0; n < 7; ++n, share *= 4) {
      const double seconds = share * whole + wait(n);
      if (part.is_enough(seconds)) return std::pair(seconds / share, share);
    }
    return std::pair(whole, 1.0);
  };
  CHECK(estimate([](int) { return 0; }) == std::pair(whole, 1.0 / 64));
  CHECK(estimate([](int) { return 0.028; }).first < 1.2 * whole);
  for (int late = 0; late < 7; ++late) {
    CHECK(estimate([&](int n) { return n == late ? 0.028 : 0; }).first < 1.2 * whole);
  }
}

TEST_CASE("Only what others do on a run's own cores makes them busy") {
  const auto busy = [](const std::vector<int>& cores) {
    std::istringstream table(
        "cpu  900 0 0 0 0 0 0 0\ncpu0 0 0 0 99 0 0 0 0\ncpu1 10 20 30 99 9 0 0 40\n"
        "cpu10 800 0 0 0 0 0 0 0\nintr 1 2 3\n");
    return busy_seconds(table, cores);
  };
  CHECK(busy({0}) == 0);
  CHECK(busy({1}) > 0);
  CHECK(busy({0, 10}) == 8 * busy({1}));

  CHECK_FALSE(busy_between({}, {1, 16, 15.9}, 16));
  CHECK(busy_between({}, {1, 16, 15}, 16) == 1.0);
  CHECK(busy_between({5, 5, 5}, {6, 6, 5.5}, 1) == 0.5);
  CHECK_FALSE(busy_between({}, {0.01, 0.02, 0.005}, 2));  // A tick's rounding.
  CHECK_FALSE(busy_between({}, {1, 0, 1}, 2));            // A system that counts nothing.
}

TEST_CASE("The built-in suites have the roofs, and every variant at several sizes") {
  const std::vector<Problem> all = problems();
  for (const char* name : {"quick", "full"}) {
    std::map<std::string, int> cases;
    for (const Case& one : read_suite(name, all).cases) {
      for (const std::size_t row : one.variants) {
        ++cases[one.problem->usage.name + " " + one.problem->variants.at(row).name];
      }
    }
    for (const Variant& roof : roofs_problem().variants) CHECK(cases["roofs " + roof.name] > 0);
    for (const Problem& problem : all) {
      for (const Variant& variant : problem.variants) {
        CHECK(cases[problem.usage.name + " " + variant.name] >= 3);
      }
    }
  }
}

TEST_CASE("Every case of the quick suite loads") {
  const std::vector<Problem> all = problems();
  for (const Case& one : read_suite("quick", all).cases) {
    INFO(one.name);
    CHECK_NOTHROW(LoadedCase(*one.problem, parse_arguments(one.problem->usage, one.words)));
  }
}

TEST_CASE("Every roof passes its check, the transfers even on a host") {
  Arguments arguments;
  arguments.add("BYTES", "2MiB");
  arguments.add("--precision", "double");
  std::map<std::string, double> bytes;
  const auto note = [&](const Record& record) {
    bytes[record.variant.name] = record.findings.bytes.value_or(0) / (1 << 20);
  };
  for (const Backend* backend : backends()) {
    CHECK(run_case(roofs_problem(), arguments, {backend, {0, 1, 2, 3, 4, 5, 6}, Verify::sample, {}},
                   note));
    CHECK(bytes == std::map<std::string, double>{{"copy", 4},
                                                 {"fill", 2},
                                                 {"strided", 2},
                                                 {"multiply-add", 0},
                                                 {"launch", 0},
                                                 {"upload", 2},
                                                 {"download", 2}});
  }
}

TEST_CASE("A worker says why it did not finish") {
  const auto shared = shared_with_workers<int>();
  CHECK_FALSE(in_worker([&] { *shared = 7; }));
  CHECK(*shared == 7);
  CHECK(in_worker([] { throw std::runtime_error("a cause\nand a backtrace"); }) == "a cause");
  CHECK(in_worker([] { throw std::bad_alloc(); }) == "out of memory");
  CHECK(in_worker([] { std::_Exit(3); }) == "the process ended with status 3");
  CHECK_THAT(in_worker([] { std::raise(SIGKILL); }).value_or(""),
             Catch::Matchers::ContainsSubstring("signal 9"));
}

}  // namespace
