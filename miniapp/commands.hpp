// Everything that the program can do.
#pragma once

#include <nearfield/miniapp/cli/command.hpp>
#include <nearfield/miniapp/runner/problem.hpp>
#include <vector>

namespace nearfield::app {

std::vector<Problem> problems();

/// One for each problem, and the rest.
std::vector<Command> commands();

}  // namespace nearfield::app
