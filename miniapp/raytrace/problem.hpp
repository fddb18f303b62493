// nearfield raytrace
#pragma once

#include <nearfield/miniapp/runner/problem.hpp>

namespace nearfield::app {

Problem raytrace_problem();

}  // namespace nearfield::app
