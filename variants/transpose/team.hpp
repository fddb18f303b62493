// A tile enters a team's scratch by rows and leaves it by columns, so that main memory is both read
// and written along its rows.
#pragma once

#include "portability/teams.hpp"
#include "variants/transpose/matrices.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void transpose_team(const Exec& exec, const Transposition<T>& task, TeamShape shape) {
  constexpr int side = 32;
  // The spare element shifts each row by one bank of scratch, so that a column lies in all of them.
  using Tiles = ScratchView<T* [side][side + 1], Exec>;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const Matrices<Exec, T> matrices(task);
  const auto across = static_cast<int>(divide_up<std::int64_t>(task.columns, side));
  const auto down = static_cast<int>(divide_up<std::int64_t>(task.rows, side));
  const int count = task.in_place() ? 2 : 1;
  Policy policy(exec, across * down, shape.threads, shape.lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(Tiles::shmem_size(count)));
  checked_parallel_for(
      "nearfield::transpose::team", policy,
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const std::int64_t top = std::int64_t{team.league_rank() / across} * side;
        const std::int64_t left = std::int64_t{team.league_rank() % across} * side;
        // In place, the team above the diagonal also moves its tile's mirror image.
        if (matrices.in_place && top > left) return;
        const bool mirrors = matrices.in_place && top < left;
        const Tiles tiles(team.team_scratch(0), count);

        const auto read = [&](int tile, std::int64_t i0, std::int64_t j0) {
          const auto height = static_cast<unsigned>(min<std::int64_t>(matrices.rows - i0, side));
          const auto width = static_cast<unsigned>(min<std::int64_t>(matrices.columns - j0, side));
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, height * side), [&](unsigned element) {
            const unsigned i = element / side;
            const unsigned j = element % side;  // Neighbouring threads run along a row of `from`,
            if (j < width) tiles(tile, i, j) = matrices.from(i0 + i, j0 + j);
          });
        };
        const auto write = [&](int tile, std::int64_t i0, std::int64_t j0) {
          const auto height = static_cast<unsigned>(min<std::int64_t>(matrices.rows - i0, side));
          const auto width = static_cast<unsigned>(min<std::int64_t>(matrices.columns - j0, side));
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, width * side), [&](unsigned element) {
            const unsigned j = element / side;
            const unsigned i = element % side;  // and here along a row of `to`.
            if (i < height) matrices.to(j0 + j, i0 + i) = tiles(tile, i, j);
          });
        };
        read(0, top, left);
        if (mirrors) read(1, left, top);
        team.team_barrier();
        write(0, top, left);
        if (mirrors) write(1, left, top);
      });
}

}  // namespace nearfield::detail
