// nearfield downscale
#pragma once

#include <nearfield/miniapp/runner/problem.hpp>

namespace nearfield::app {

Problem downscale_problem();

}  // namespace nearfield::app
