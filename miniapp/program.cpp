#include "miniapp/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <exception>

#include "formats/io/bad_input.hpp"
#include "formats/io/strings.hpp"
#include "miniapp/backends/backend.hpp"
#include "miniapp/cli/parser.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/mpi/join.hpp"
#include "miniapp/mpi/node.hpp"
#include "miniapp/mpi/ranks.hpp"
#include "miniapp/problems/distance/options.hpp"
#include "miniapp/runner/build_info.hpp"

namespace nearfield::app {
namespace {

std::string version() {
  return fmt::format("nearfield {} (commit {}{}), Kokkos {}, backends: {}{}", build_info.version,
                     build_info.commit, build_info.dirty ? ", modified" : "",
                     build_info.kokkos_version, fmt::join(backend_names(), ", "),
                     built_with_mpi() ? "; with MPI" : "");
}

bool runs_on_openmp(const Usage& usage, const Arguments& arguments) {
  const auto is_backend = [](const Option& option) { return option.name == "--backend"; };
  return std::any_of(usage.options.begin(), usage.options.end(), is_backend) &&
         lower_case(arguments.get("--backend", backends().back()->name()).text()) == "openmp";
}

Status run_words(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  join_ranks(words);
  const std::optional<Invocation> invocation = parse(commands, words, version());
  if (!invocation) return Status::success;
  const auto& [command, arguments] = *invocation;
  const std::string& name = command->usage.name;
  if (name != "distance" && !leave_to_first_rank(name)) return Status::success;
  if (name == "distance" && !ranks_can_share(arguments) &&
      !leave_to_first_rank("a job with a .vdb"))
    return Status::success;
  share_node(runs_on_openmp(command->usage, arguments));
  return command->run(arguments);
}

Outcome attempt(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  try {
    return {static_cast<int>(run_words(commands, words)), {}};
  } catch (const BadInput& error) {
    return {static_cast<int>(Status::bad_input), error.what()};
  } catch (const std::exception& error) {
    return {static_cast<int>(Status::failure), error_text(error)};
  }
}

}  // namespace

Status run_program(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  const Outcome outcome = agree_on(attempt(commands, words));
  if (outcome.error) log_error(*outcome.error);
  // A launcher ends the other ranks as soon as one has left with an error, which is no
  // interruption.
  if (outcome.status != 0 && rank_count() > 1) mute_console();
  use_network(nullptr);
  return static_cast<Status>(outcome.status);
}

}  // namespace nearfield::app
