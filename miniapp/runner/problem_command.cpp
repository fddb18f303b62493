#include "miniapp/runner/problem_command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/io/bad_input.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/mpi/ranks.hpp"
#include "miniapp/runner/all_ranks.hpp"
#include "miniapp/runner/json_lines.hpp"
#include "miniapp/runner/runner.hpp"
#include "miniapp/runner/summary.hpp"
#include "miniapp/runner/team_options.hpp"

namespace nearfield::app {
namespace {

constexpr int max_repeat = 1'000'000;

Method method_of(const Problem& problem, const Arguments& arguments) {
  Method method;
  if (const auto backend = arguments.find("--backend")) {
    method.backend = backends()[backend->choice(backend_names())];
  }
  if (const auto name = arguments.find("--variant")) method.variants = rows_named(problem, *name);
  if (method.variants.size() == 1 && is_given(team_wish(arguments))) {
    const Variant& variant = problem.variants[method.variants.front()];
    if (!variant.has_teams()) {
      throw BadInput(variant.name,
                     "has no teams, so it takes neither --team-size nor --vector-length");
    }
  }
  method.verify =
      static_cast<Verify>(arguments.get("--verify", "sample").choice({"sample", "full", "off"}));
  if (const auto repeat = arguments.find("--repeat")) {
    method.repeat = static_cast<int>(repeat->integer(1, max_repeat));
  }
  return method;
}

Status run_command(const Problem& problem, const Arguments& arguments) {
  const Method method = method_of(problem, arguments);
  std::optional<JsonLines> records;
  if (const auto path = arguments.find("--json"); path && is_first_rank()) {
    records.emplace(path->text());
  }

  std::vector<std::string> outputs = arguments.all_of(problem.outputs);
  if (outputs.empty() && !problem.default_output.empty()) outputs = {problem.default_output};
  const bool piped_records = records && records->is_standard_output();
  const bool piped_result = std::find(outputs.begin(), outputs.end(), "-") != outputs.end();
  if (piped_records && piped_result) throw BadInput("--json - and -o - both want standard output");
  const bool piped = piped_records || piped_result;

  bool first = true;
  const bool passed = run_case(problem, arguments, method, [&](const Record& own) {
    const Record record = of_all_ranks(own);
    if (records) records->append(to_json(record));
    print_summary((first ? case_summary(record) : "") + run_summary(record), piped);
    first = false;
  });
  if (!passed) {
    log_error("verification failed, so no output file was written or replaced");
    return Status::failure;
  }
  if (!outputs.empty()) {
    print_summary(fmt::format("wrote {}\n", printable(fmt::to_string(fmt::join(outputs, ", ")))),
                  piped);
  } else if (!problem.outputs.empty()) {
    print_summary("no file was written; add -o FILE to keep the result\n", piped);
  }
  return Status::success;
}

}  // namespace

Command problem_command(const Problem& problem) {
  Usage usage = problem.usage;
  usage.options.insert(
      usage.options.end(),
      {{"--backend", "NAME",
        fmt::format("{}. Default: {}", fmt::join(backend_names(), ", "),
                    backends().back()->name())},
       {"--variant", "NAME|all", "One of those in `nearfield list`. Default: the fastest"},
       {"--verify", "sample|full|off", "How much to compare with a reference. Default: sample"},
       {"--repeat", "N", "Time N runs after a warm-up, and report the median"},
       JsonLines::option()});
  return {usage, [problem](const Arguments& arguments) { return run_command(problem, arguments); }};
}

}  // namespace nearfield::app
