// Small loops and copies that several steps of the repair share.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "portability/loops.hpp"
#include "portability/views.hpp"

namespace nearfield::detail {

struct NoScratch {};

/// The sum of count_of(0) to count_of(size - 1).
template <class Exec, class CountOf>
std::int64_t total_of(const std::string& label, const Exec& exec, std::int64_t size,
                      const CountOf& count_of) {
  std::int64_t total = 0;
  Kokkos::parallel_reduce(
      label, range(exec, size),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & sum) { sum += count_of(static_cast<int>(i)); },
      total);
  return total;
}

template <int N>
struct LoopTotals {
  std::int64_t of[N];
};

template <int N, class Add>
struct TotalsReduction {
  using value_type = LoopTotals<N>;
  Add add;

  KOKKOS_FUNCTION void operator()(std::int64_t i, LoopTotals<N>& totals) const {
    add(static_cast<int>(i), totals);
  }
  KOKKOS_FUNCTION void init(LoopTotals<N>& totals) const { totals = {}; }
  KOKKOS_FUNCTION void join(NEARFIELD_VOLATILE_IN_JOIN LoopTotals<N>& totals,
                            const NEARFIELD_VOLATILE_IN_JOIN LoopTotals<N>& other) const {
    for (int k = 0; k < N; ++k) totals.of[k] = totals.of[k] + other.of[k];
  }
};

/// Several sums in one pass, each of what add(i, totals) adds to it.
template <int N, class Exec, class Add>
LoopTotals<N> totals_of(const std::string& label, const Exec& exec, std::int64_t size,
                        const Add& add) {
  LoopTotals<N> totals{};
  Kokkos::parallel_reduce(label, range(exec, size), TotalsReduction<N, Add>{add}, totals);
  return totals;
}

template <class T, class Exec>
Array<T, Exec> upload(const std::string& label, const Exec& exec, const std::vector<T>& values) {
  const auto array = uninitialized<T, Exec>(label, static_cast<std::int64_t>(values.size()));
  Kokkos::deep_copy(exec, array, HostSpan<const T>(values.data(), values.size()));
  exec.fence();
  return array;
}

}  // namespace nearfield::detail
