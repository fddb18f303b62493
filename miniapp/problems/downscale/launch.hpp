// The downscale variants, for code that does not include Kokkos.
#pragma once

#include <vector>

#include "formats/image/frame.hpp"
#include "miniapp/backends/backend.hpp"
#include "miniapp/runner/run.hpp"

namespace nearfield::app {

std::vector<Variant> downscale_variants();

/// Whole frames, one after another, in a backend's memory.
struct FrameBatch {
  FrameLayout from, to;
  int frames;
  const std::uint8_t* source;
  std::uint8_t* output;
};

/// Runs `run.variant`, timed as Phase::kernel.
void shrink_frames(Run& run, const FrameBatch& batch);

/// Of one frame: two for each weight that the variant applies, and two for each mean.
double downscale_flops(std::size_t variant, const FrameLayout& from, const FrameLayout& to);

}  // namespace nearfield::app
