#include "miniapp/commands/devices.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/runner/json_lines.hpp"
#include "miniapp/runner/machine.hpp"
#include "miniapp/runner/record.hpp"

namespace nearfield::app {
namespace {

Status list_devices(const Arguments& arguments) {
  std::optional<JsonLines> lines;
  if (const auto path = arguments.find("--json")) lines.emplace(path->text());
  try {
    start_backends();
  } catch (const std::runtime_error& error) {
    log_warning(error.what());
  }
  for (const Backend* backend : backends()) {
    std::int64_t number = 0;
    for (DeviceDescription& description : describe_devices(*backend)) {
      description.facts.emplace(description.facts.begin(), "backend", backend->name());
      if (lines) lines->append(to_json(description.facts));
      if (!lines || !lines->is_standard_output()) {
        print(fmt::format("{}, device {}\n{}", backend->name(), number,
                          table_text(description.rows)));
      }
      ++number;
    }
  }
  return Status::success;
}

}  // namespace

Command devices_command() {
  return {{"devices",
           "Describe each device of each built-in backend",
           "nearfield devices --json -",
           {JsonLines::option()}},
          list_devices};
}

}  // namespace nearfield::app
