// nearfield list
#pragma once

#include <nearfield/miniapp/cli/command.hpp>
#include <nearfield/miniapp/runner/problem.hpp>
#include <vector>

namespace nearfield::app {

/// It does not start Kokkos, so it also works on a login node that lacks the GPU.
Command list_command(const std::vector<Problem>& problems);

}  // namespace nearfield::app
