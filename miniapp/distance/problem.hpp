// nearfield distance
#pragma once

#include <nearfield/miniapp/distance/engine.hpp>
#include <nearfield/miniapp/runner/problem.hpp>

namespace nearfield::app {

/// Tests pass a `make` whose engines are wrong, to see them caught. The reference never uses it.
Problem distance_problem(const EngineMaker& make = make_engine);

}  // namespace nearfield::app
