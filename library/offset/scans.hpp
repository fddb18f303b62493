// Prefix sums, which give each item of an output a place that does not depend on the threads.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/distance/limits.hpp"
#include "library/checks.hpp"
#include "library/lists.hpp"

namespace nearfield::detail {

template <class Exec>
struct Places {
  Array<int, Exec> first;
  int total;
};

/// Input i makes count_of(i) items, which are numbered from first(i) on. A CPU's threads take
/// `chunk` inputs at a time.
template <class Exec, class CountOf>
Places<Exec> number_items(const std::string& label, const Exec& exec, std::int64_t inputs,
                          const CountOf& count_of, int chunk = 64) {
  const auto first = uninitialized<int, Exec>(label, inputs);
  Kokkos::parallel_for(
      label + "_count", uneven_range(exec, inputs, chunk),
      KOKKOS_LAMBDA(int i) { first(i) = count_of(i); });
  std::int64_t total = 0;
  Kokkos::parallel_scan(
      label, range(exec, inputs),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & before, bool final) {
        const int count = first(i);
        if (final) first(i) = static_cast<int>(before);
        before += count;
      },
      total);
  if (total > most_triangles) refuse("the offset has too many faces; choose a larger spacing");
  return {first, static_cast<int>(total)};
}

/// Each i below `count` that is_wanted(i).
template <class Exec, class IsWanted>
Array<int, Exec> indices_where(const std::string& label, const Exec& exec, std::int64_t count,
                               const IsWanted& is_wanted) {
  return select_items<int>(
      label, exec, count, is_wanted, KOKKOS_LAMBDA(int i) { return i; });
}

}  // namespace nearfield::detail
