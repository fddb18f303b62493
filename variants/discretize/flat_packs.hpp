// `flat` with 16 samples to a thread, which stores them four at a time. A single sample does not
// repay the start of a GPU's thread.
#pragma once

#include "kernels/discretize/wave.hpp"
#include "portability/loops.hpp"

namespace nearfield::detail {

template <class Exec>
void discretize_flat_packs(const Exec& exec, const Wave& wave) {
  constexpr int height = 4;
  const int packs = wave.packs();
  Kokkos::parallel_for(
      "nearfield::discretize::flat_packs",
      range(exec, std::int64_t{divide_up(wave.rows(), height)} * packs),
      KOKKOS_LAMBDA(std::int64_t index) {
        const int top = height * static_cast<int>(index / packs);
        const int pack = static_cast<int>(index % packs);
        for (int row = top; row < min(top + height, wave.rows()); ++row) wave.write(row, pack);
      });
}

}  // namespace nearfield::detail
