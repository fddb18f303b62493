// nearfield generate
#pragma once

#include <nearfield/miniapp/cli/command.hpp>

namespace nearfield::app {

Command generate_command();

}  // namespace nearfield::app
