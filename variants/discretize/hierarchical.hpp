// A tile to a team, a row of it to each thread, and the row's samples over the thread's lanes.
#pragma once

#include "portability/teams.hpp"
#include "variants/discretize/samples.hpp"

namespace nearfield::detail {

template <class Exec>
void discretize_hierarchical(const Exec& exec, const Wave& wave, TeamShape shape) {
  const int height = shape.threads;
  constexpr int width = 1024;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const auto f = samples_of<Exec>(wave);
  const int across = divide_up(wave.columns(), width);
  checked_parallel_for(
      "nearfield::discretize::hierarchical",
      Policy(exec, across * divide_up(wave.rows(), height), shape.threads, shape.lanes),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int top = team.league_rank() / across * height;
        const int left = team.league_rank() % across * width;
        const int bottom = min(top + height, wave.rows());
        const int right = min(left + width, wave.columns());
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, top, bottom), [&](int i) {
          Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, left, right),
                               [&](int j) { f(i, j) = wave.at(i + j); });
        });
      });
}

}  // namespace nearfield::detail
