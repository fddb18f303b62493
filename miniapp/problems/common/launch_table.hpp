// The part of launch.hpp that calls Kokkos, for each problem's launch.cpp.
#pragma once

#include <vector>

#include "miniapp/backends/dispatch.hpp"
#include "miniapp/problems/common/launch.hpp"

namespace nearfield::app {

template <class Input>
std::vector<Variant> variants_of() {
  return describe_variants(variants_for(detail::BackendTag<detail::ReferenceSpace>{}, Input{}));
}

template <class Input>
void launch(Run& run, const Input& input) {
  with_space(run.backend, [&](auto tag) {
    const auto variant = variants_for(tag, input)[run.variant];
    const typename decltype(tag)::type exec;
    run.time(Phase::kernel, [&] { run.findings.team = variant.run(exec, input, run.team); });
  });
}

#define NEARFIELD_COMPILE_VARIANTS(Input)             \
  template std::vector<Variant> variants_of<Input>(); \
  template void launch(Run&, const Input&);

}  // namespace nearfield::app
