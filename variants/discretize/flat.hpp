// One loop over all the samples, in either of two orders. The work is the same in both, but only
// one order follows the View's layout.
#pragma once

#include "portability/md_range.hpp"
#include "variants/discretize/samples.hpp"

namespace nearfield::detail {

/// Whether neighbouring threads differ in j and write side by side, or in i and write a row apart.
enum class WriteOrder { coalesced, strided };

/// Not a lambda: under nvcc a CPU would call that through a pointer, and could not vectorise it.
template <class Exec, WriteOrder Order>
struct WriteSample {
  WaveView<Exec> f;
  Wave wave;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t fast, std::int64_t slow) const {
    const std::int64_t i = Order == WriteOrder::coalesced ? slow : fast;
    const std::int64_t j = Order == WriteOrder::coalesced ? fast : slow;
    f(i, j) = wave.at(static_cast<int>(i + j));
  }
};

template <class Exec, WriteOrder Order>
void discretize_flat(const Exec& exec, const Wave& wave) {
  using Policy = Kokkos::MDRangePolicy<Exec, FirstIndexFastest<2>, Kokkos::IndexType<std::int64_t>>;
  constexpr bool coalesced = Order == WriteOrder::coalesced;
  const int fast = coalesced ? wave.columns() : wave.rows();
  const int slow = coalesced ? wave.rows() : wave.columns();
  Kokkos::parallel_for(coalesced ? "nearfield::discretize::flat" : "nearfield::discretize::strided",
                       Policy(exec, {0, 0}, {fast, slow}, {64, 4}),
                       WriteSample<Exec, Order>{samples_of<Exec>(wave), wave});
}

}  // namespace nearfield::detail
