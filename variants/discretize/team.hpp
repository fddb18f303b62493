// A tile to a team, whose threads write each of its rows side by side. The samples read nothing, so
// there is nothing for scratch to hold.
#pragma once

#include "portability/teams.hpp"
#include "variants/discretize/samples.hpp"

namespace nearfield::detail {

template <class Exec>
void discretize_team(const Exec& exec, const Wave& wave, TeamShape shape) {
  constexpr int height = 8;
  constexpr int width = 1024;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const auto f = samples_of<Exec>(wave);
  const int across = divide_up(wave.columns(), width);
  checked_parallel_for(
      "nearfield::discretize::team",
      Policy(exec, across * divide_up(wave.rows(), height), shape.threads, shape.lanes),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int top = team.league_rank() / across * height;
        const int left = team.league_rank() % across * width;
        const int right = min(left + width, wave.columns());
        for (int i = top; i < min(top + height, wave.rows()); ++i) {
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, left, right),
                               [&](int j) { f(i, j) = wave.at(i + j); });
        }
      });
}

}  // namespace nearfield::detail
