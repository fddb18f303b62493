// Another algorithm: a team computes one sample for each diagonal of its tile, keeps them in
// scratch, and copies them to every row, four at a time.
#pragma once

#include "kernels/discretize/diagonals.hpp"
#include "portability/loops.hpp"
#include "portability/teams.hpp"

namespace nearfield::detail {

template <class Exec>
void discretize_team_diagonals(const Exec& exec, const Wave& wave, TeamShape shape) {
  constexpr DiagonalTile tile(BackendTraits<Exec>::is_gpu);
  constexpr int height = tile.height;
  constexpr int width = tile.width;
  constexpr int diagonals = tile.diagonals;
  using Scratch = Diagonals<diagonals>;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const int across = divide_up(wave.packs(), width);
  const Policy policy(exec, across * divide_up(wave.rows(), height), shape.threads, shape.lanes);
  checked_parallel_for(
      "nearfield::discretize::team_diagonals", with_scratch<Scratch>(policy),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int top = team.league_rank() / across * height;
        const int left = team.league_rank() % across * width;
        const int first_sum = top + (left - 1) * Wave::pack;
        Scratch& values = *team_scratch<Scratch>(team);
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, int{diagonals}),
                             [&](int d) { values.set(d, wave.at(first_sum + d)); });
        team.team_barrier();

        const int packs = min(wave.packs() - left, int{width});
        for (int row = top; row < min(top + height, wave.rows()); ++row) {
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, packs), [&](int pack) {
            wave.write(row, left + pack, [&](int sum) { return values.from(sum - first_sum); });
          });
        }
      });
}

}  // namespace nearfield::detail
