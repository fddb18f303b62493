// One-dimensional Views in the memory of an execution space.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <type_traits>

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

/// Waits for the kernels before it, and for no other execution space.
template <class Exec, class View, class T>
void copy_to_host(const Exec& exec, const View& from, T* to) {
  Kokkos::deep_copy(exec, Kokkos::View<T*, Kokkos::HostSpace>(to, from.size()), from);
  exec.fence();
}

}  // namespace nearfield::detail
