// One-dimensional Views in the memory of an execution space.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "portability/huge_pages.hpp"

namespace nearfield::detail {

template <class T, class Exec>
using Array = Kokkos::View<T*, typename Exec::memory_space>;

/// For arrays that a kernel is about to fill: clearing them first would cost a pass.
template <class T, class Exec>
Array<T, Exec> uninitialized(const std::string& label, std::int64_t size) {
  Array<T, Exec> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), size);
  if (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    prefer_huge_pages(array.data(), size * sizeof(T));
  }
  return array;
}

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

/// The `count` values from `first` on.
template <class Exec, class View>
auto download(const Exec& exec, const View& array, std::int64_t first, std::int64_t count) {
  using T = typename View::non_const_value_type;
  std::vector<T> values(count);
  if (count == 0) return values;
  Kokkos::deep_copy(exec, HostSpan<T>(values.data(), values.size()),
                    Kokkos::subview(array, std::make_pair(first, first + count)));
  exec.fence();
  return values;
}

}  // namespace nearfield::detail
