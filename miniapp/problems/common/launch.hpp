// Running a row of a table from variants/table.hpp on a backend that is chosen at run time. These
// declarations need no Kokkos. Each problem's launch.cpp compiles them for its own `Input`.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "miniapp/runner/run.hpp"

namespace nearfield::app {

/// The variants that take an `Input`. Every backend has the same rows.
template <class Input>
std::vector<Variant> variants_of();

/// Runs `run.variant`, timed as Phase::kernel.
template <class Input>
void launch(Run& run, const Input& input);

/// Past the last row if this build has no such variant.
template <class Input>
std::size_t row_of(const std::string& name) {
  const std::vector<Variant> variants = variants_of<Input>();
  return std::find_if(variants.begin(), variants.end(),
                      [&](const Variant& variant) { return variant.name == name; }) -
         variants.begin();
}

/// Runs a variant on the reference backend, and returns the seconds that it took.
template <class Input>
double launch_reference(const std::string& variant, const Input& input) {
  Run run{reference_backend(), row_of<Input>(variant), Verify::off, false, {}};
  launch(run, input);
  return run.seconds.compute();
}

}  // namespace nearfield::app
