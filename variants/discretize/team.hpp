// The samples on a diagonal are equal, so a team computes one for each diagonal of its tile, keeps
// them in scratch, and copies them to every row.
#pragma once

#include <nearfield/kernels/discretize/wave.hpp>
#include <nearfield/variants/loops.hpp>

namespace nearfield::detail {

template <class Exec>
void discretize_team(const Exec& exec, const Wave& wave) {
  constexpr int height = 16;
  constexpr int width = 256;  // in packs
  // A row's first pack may begin before the row does.
  constexpr int diagonals = Wave::pack + width * Wave::pack + height;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const int across = divide_up(wave.packs(), width);
  const Policy policy(exec, across * divide_up(wave.rows(), height),
                      Backend<Exec>::is_gpu ? width : 1);
  Kokkos::parallel_for(
      "nearfield::discretize::team", with_scratch<float>(policy, diagonals),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int top = team.league_rank() / across * height;
        const int left = team.league_rank() % across * width;
        const int first_sum = top + (left - 1) * Wave::pack;
        float* values = team_scratch<float>(team, diagonals);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, int{diagonals}),
                             [&](int d) { values[d] = wave.at(first_sum + d); });
        team.team_barrier();

        const int packs = lesser(wave.packs() - left, int{width});
        for (int row = top; row < lesser(top + height, wave.rows()); ++row) {
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, packs), [&](int pack) {
            wave.write(row, left + pack, [&](int sum) { return values[sum - first_sum]; });
          });
        }
      });
}

}  // namespace nearfield::detail
