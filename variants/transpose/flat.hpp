// Neighbouring threads read neighbouring elements, and so write a whole row apart.
#pragma once

#include "portability/md_range.hpp"
#include "variants/transpose/matrices.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void transpose_flat(const Exec& exec, const Transposition<T>& task) {
  using Policy = Kokkos::MDRangePolicy<Exec, FirstIndexFastest<2>, Kokkos::IndexType<std::int64_t>>;

  const Matrices<Exec, T> matrices(task);
  const LoopTile tile(task.columns);
  // A single element would not repay the start of a thread, so each takes a piece of a column.
  const auto height = max<std::int64_t>(8, divide_up(task.rows, most_tiles * tile.second));
  Kokkos::parallel_for(
      "nearfield::transpose::flat",
      Policy(exec, {0, 0}, {task.columns, divide_up(task.rows, height)}, {tile.first, tile.second}),
      KOKKOS_LAMBDA(std::int64_t j, std::int64_t piece) {
        const std::int64_t bottom = min((piece + 1) * height, matrices.rows);
        for (std::int64_t i = piece * height; i < bottom; ++i) matrices.move(i, j);
      });
}

}  // namespace nearfield::detail
