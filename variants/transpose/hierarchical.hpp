// A tile to a team, its rows to threads, and their elements to lanes. With 8 lanes a thread, a warp
// covers a patch of several rows: its reads get shorter, and its writes longer.
#pragma once

#include "portability/teams.hpp"
#include "variants/transpose/matrices.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void transpose_hierarchical(const Exec& exec, const Transposition<T>& task, TeamShape shape) {
  constexpr std::int64_t side = 32;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const Matrices<Exec, T> matrices(task);
  const auto across = static_cast<int>(divide_up(task.columns, side));
  const auto down = static_cast<int>(divide_up(task.rows, side));
  checked_parallel_for(
      "nearfield::transpose::hierarchical", Policy(exec, across * down, shape.threads, shape.lanes),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const std::int64_t top = team.league_rank() / across * side;
        const std::int64_t left = team.league_rank() % across * side;
        const auto height = static_cast<int>(min(matrices.rows - top, side));
        const auto width = static_cast<int>(min(matrices.columns - left, side));
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, height), [&](int i) {
          Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, width),
                               [&](int j) { matrices.move(top + i, left + j); });
        });
      });
}

}  // namespace nearfield::detail
