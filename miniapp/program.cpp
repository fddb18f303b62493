#include <exception>
#include <nearfield/build_info.hpp>
#include <nearfield/miniapp/backends/backend.hpp>
#include <nearfield/miniapp/bad_input.hpp>
#include <nearfield/miniapp/cli/parser.hpp>
#include <nearfield/miniapp/console/log.hpp>
#include <nearfield/miniapp/console/text.hpp>
#include <nearfield/miniapp/program.hpp>
#include <new>

namespace nearfield::app {
namespace {

std::string version() {
  return concat("nearfield ", build_info.version, " (commit ", build_info.commit,
                build_info.dirty ? ", modified" : "", "), Kokkos ", build_info.kokkos_version,
                ", backends: ", join(backend_names()));
}

/// Kokkos follows its messages with a backtrace.
std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

Status run_program(const std::vector<Command>& commands, const std::vector<std::string>& words) {
  try {
    const std::optional<Invocation> invocation = parse(commands, words, version());
    return invocation ? invocation->command->run(invocation->arguments) : Status::success;
  } catch (const BadInput& error) {
    log_error(error.what());
    return Status::bad_input;
  } catch (const std::bad_alloc&) {
    log_error("out of memory");
  } catch (const std::exception& error) {
    log_error(first_line(error.what()));
  }
  return Status::failure;
}

}  // namespace nearfield::app
