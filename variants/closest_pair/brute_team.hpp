// All pairs: a team fetches the later points into scratch a tile at a time, so that each comes from
// main memory once for the team.
#pragma once

#include "portability/teams.hpp"
#include "variants/closest_pair/reduce.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void closest_pair_brute_team(const Exec& exec, const PairSearch<T>& search, TeamShape shape) {
  const int threads = shape.threads;
  constexpr int tile_size = 1024;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const PointList<T> list = search.list;
  const auto least = room_for_groups<Exec>(list);
  const int groups = static_cast<int>(least.size());
  checked_parallel_for(
      "nearfield::closest_pair::brute_team",
      with_scratch<Point<T>>(Policy(exec, divide_up(groups, threads), threads, shape.lanes),
                             tile_size),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        Point<T>* tile = team_scratch<Point<T>>(team, tile_size);
        const int first_group = balanced<Exec>(team.league_rank(), team.league_size()) * threads;
        const int number = first_group + team.team_rank();
        // Threads past the last group still help to fetch.
        Group<T> group(list, number);
        for (int first = first_group * group_size; first < list.count; first += tile_size) {
          const int filled = min(list.count - first, int{tile_size});
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, filled),
                               [&](int j) { tile[j] = list.points[first + j]; });
          team.team_barrier();
          group.meet(tile, max(group.end() - first, 0), filled - 1);
          team.team_barrier();
        }
        if (number >= groups) return;
        Kokkos::single(Kokkos::PerThread(team), [&] { least(number) = group.least(); });
      });
  search_best_group(exec, search, least);
}

}  // namespace nearfield::detail
