// The runner, on a problem that is as small as one can be.

#include "miniapp/runner/runner.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "formats/io/bad_input.hpp"
#include "miniapp/program.hpp"
#include "miniapp/runner/problem_command.hpp"
#include "miniapp/runner/summary.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace nearfield::app;
using Catch::Matchers::ContainsSubstring;

enum Row : std::size_t { idle, unchecked, right };

/// Copies a number to the backend and back. Its kernel claims 100 seconds, then 1, 4, 9 and so on.
class Echo final : public Job {
 public:
  void run(Run& run) override {
    const float number = 42;
    const Buffer<float> output = run.output<float>("nearfield::test::echo", 1);
    if (run.variant != idle) run.backend.upload(output.data(), &number, sizeof number);
    run.backend.fence();
    run.seconds.add(Phase::kernel, calls_ == 0 ? 100 : calls_ * calls_);
    ++calls_;

    Buffer<float> staging;
    const float echo = run.download(output, staging)[0];
    run.findings.result = {{"writes", run.writes}};
    if (run.verify == Verify::off || run.variant == unchecked) return;
    run.findings.reference = Reference{"plain", 200, false};
    run.findings.verification.compare(std::abs(echo - number), 0, [] { return "no echo"; });
  }

 private:
  int calls_ = 0;
};

Problem echo_problem() {
  return {{"echo", "", "", {}},
          {},
          {},
          {{"idle", "flat", ""}, {"unchecked", "flat", ""}, {"right", "flat", ""}},
          [](const Setup&) { return std::make_unique<Echo>(); }};
}

std::vector<Record> records_of(const Method& method) {
  std::vector<Record> records;
  run_case(echo_problem(), {}, method, [&](const Record& record) { records.push_back(record); });
  return records;
}

TEST_CASE("The warm-up is left out and the median is reported") {
  Method method;
  CHECK(records_of(method).at(0).seconds[Phase::kernel] == 100.0);
  method.repeat = 3;
  CHECK(records_of(method).at(0).seconds[Phase::kernel] == 4.0);
  method.repeat = 4;
  const Record record = records_of(method).at(0);
  CHECK(record.seconds[Phase::kernel] == 6.5);
  CHECK(record.repeats == std::vector<double>{1, 4, 9, 16});
  CHECK_FALSE(record.seconds[Phase::build]);
}

TEST_CASE("Poison exposes a variant that writes nothing, which then gets no rate") {
  for (const Backend* backend : backends()) {
    const std::vector<Record> records = records_of({backend, {right, idle}, Verify::sample, {}});
    CHECK_THAT(run_summary(records.at(0)), ContainsSubstring("2 times plain"));
    CHECK_THAT(run_summary(records.at(1)), ContainsSubstring("FAILED: no echo") &&
                                               !ContainsSubstring("rate") &&
                                               !ContainsSubstring("speedup"));
    CHECK_THAT(to_json(records.at(1)), ContainsSubstring(R"("status":"failed")"));
  }
}

TEST_CASE("Only the last variant writes, and not after a failure") {
  const auto writes = [](const Record& record) {
    return std::get<bool>(record.findings.result.at(0).second);
  };
  Method method;
  method.variants = {right, right};
  CHECK_FALSE(writes(records_of(method).at(0)));
  CHECK(writes(records_of(method).at(1)));
  method.variants = {idle, right};
  CHECK_FALSE(writes(records_of(method).at(1)));
}

TEST_CASE("The status tells a failed verification from a bad argument") {
  const std::vector<Command> commands{problem_command(echo_problem())};
  CHECK(run_program(commands, {"echo"}) == Status::success);
  CHECK(run_program(commands, {"echo", "--variant", "idle", "--verify", "off"}) == Status::success);
  CHECK(run_program(commands, {"echo", "--variant", "idle"}) == Status::failure);
  CHECK(run_program(commands, {"echo", "--variant", "unchecked"}) == Status::failure);
  CHECK(run_program(commands, {"echo", "--variant", "all"}) == Status::failure);
  CHECK(run_program(commands, {"echo", "--variant", "none"}) == Status::bad_input);
}

TEST_CASE("A staged upload arrives whole, from any address and of any length") {
  std::vector<std::uint32_t> words(2 << 20);
  std::iota(words.begin(), words.end(), 0);
  const char* const from = reinterpret_cast<const char*>(words.data()) + 3;
  const Backend& backend = *backends().back();
  for (const std::int64_t bytes : {5, 4 << 20, (6 << 20) + 40'001}) {
    Run run{backend, 0, Verify::off, false, {}};
    const Buffer<char> there = run.output<char>("nearfield::test::there", bytes + 1);
    backend.fence();
    upload_staged(backend, there.data(), from, bytes);
    Buffer<char> staging;
    const Buffer<char> back = run.download(there, staging);
    backend.fence();
    CHECK(std::memcmp(back.data(), from, bytes) == 0);
    CHECK(back[bytes] == '\xff');
  }
}

TEST_CASE("An array that cannot fit is refused before it is allocated") {
  for (const Backend* backend : backends()) {
    CHECK_THROWS_AS(allocate<double>(*backend, "nearfield::test::huge", INT64_MAX / 2), BadInput);
  }
}

}  // namespace
