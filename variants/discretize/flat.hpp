// One loop over all the samples, in either of two orders. The work is the same in both, but only
// one order follows the View's layout.
#pragma once

#include "portability/md_range.hpp"
#include "variants/discretize/samples.hpp"

namespace nearfield::detail {

template <class Exec>
using SamplePolicy =
    Kokkos::MDRangePolicy<Exec, FirstIndexFastest<2>, Kokkos::IndexType<std::int64_t>>;

/// Neighbouring threads differ in j, and write side by side.
template <class Exec>
void discretize_flat(const Exec& exec, const Wave& wave) {
  const auto f = samples_of<Exec>(wave);
  Kokkos::parallel_for(
      "nearfield::discretize::flat",
      SamplePolicy<Exec>(exec, {0, 0}, {wave.columns(), wave.rows()}, {64, 4}),
      KOKKOS_LAMBDA(std::int64_t j, std::int64_t i) {
        f(i, j) = wave.at(static_cast<int>(i + j));
      });
}

/// Neighbouring threads differ in i, and write a row apart.
template <class Exec>
void discretize_strided(const Exec& exec, const Wave& wave) {
  const auto f = samples_of<Exec>(wave);
  Kokkos::parallel_for(
      "nearfield::discretize::strided",
      SamplePolicy<Exec>(exec, {0, 0}, {wave.rows(), wave.columns()}, {64, 4}),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t j) {
        f(i, j) = wave.at(static_cast<int>(i + j));
      });
}

}  // namespace nearfield::detail
