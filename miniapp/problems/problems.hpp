// The small problems. Each is one header in this folder; docs/problems.md describes them.
#pragma once

#include <nearfield/miniapp/runner/problem.hpp>
#include <vector>

namespace nearfield::app {

std::vector<Problem> array_problems();

}  // namespace nearfield::app
