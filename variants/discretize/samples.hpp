// The samples of a wave as a View.
#pragma once

#include <Kokkos_Core.hpp>

#include "kernels/discretize/wave.hpp"

namespace nearfield::detail {

/// In LayoutRight the last index runs along memory: (i, j) and (i, j + 1) are neighbours.
template <class Exec>
using WaveView = Kokkos::View<float**, Kokkos::LayoutRight, typename Exec::memory_space,
                              Kokkos::MemoryUnmanaged>;

template <class Exec>
WaveView<Exec> samples_of(const Wave& wave) {
  return WaveView<Exec>(wave.data(), wave.rows(), wave.columns());
}

}  // namespace nearfield::detail
