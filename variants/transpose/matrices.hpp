// A transposition as two Views.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "kernels/transpose/transposition.hpp"

namespace nearfield::detail {

template <class Exec, class T>
struct Matrices {
  /// In LayoutRight the last index runs along memory: (i, j) and (i, j + 1) are neighbours.
  template <class Element>
  using Matrix = Kokkos::View<Element**, Kokkos::LayoutRight, typename Exec::memory_space,
                              Kokkos::MemoryUnmanaged>;
  Matrix<const T> from;
  Matrix<T> to;
  std::int64_t rows, columns;  ///< of `from`
  bool in_place;

  explicit Matrices(const Transposition<T>& task)
      : from(task.from, task.rows, task.columns),
        to(task.to, task.columns, task.rows),
        rows(task.rows),
        columns(task.columns),
        in_place(task.in_place()) {}

  /// In place, the call above the diagonal also moves its mirror image, so no two calls race.
  KOKKOS_INLINE_FUNCTION void move(std::int64_t i, std::int64_t j) const {
    if (!in_place) {
      to(j, i) = from(i, j);
    } else if (i < j) {
      const T above = to(i, j);
      to(i, j) = to(j, i);
      to(j, i) = above;
    }
  }
};

}  // namespace nearfield::detail
