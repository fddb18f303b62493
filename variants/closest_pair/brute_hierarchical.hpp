// All pairs: groups over threads, and the later points over each thread's lanes. Even a few
// thousand points now fill a GPU.
#pragma once

#include "portability/teams.hpp"
#include "variants/closest_pair/reduce.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void closest_pair_brute_hierarchical(const Exec& exec, const PairSearch<T>& search,
                                     TeamShape shape) {
  const int groups_per_team = shape.threads;
  const int lanes = shape.lanes;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const PointList<T> list = search.list;
  const auto least = room_for_groups<Exec>(list);
  const int groups = static_cast<int>(least.size());
  checked_parallel_for(
      "nearfield::closest_pair::brute_hierarchical",
      Policy(exec, divide_up(groups, groups_per_team), shape.threads, lanes),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const int first = balanced<Exec>(team.league_rank(), team.league_size()) * groups_per_team;
        const int own = min(groups - first, groups_per_team);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, own), [&](int g) {
          T of_group = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, lanes),
              [&](int lane, T& so_far) {
                Group<T> group(list, first + g);
                group.meet(list.points, group.end(), list.count - 1 - lane, lanes);
                so_far = min(so_far, group.least());
              },
              Kokkos::Min<T>(of_group));
          Kokkos::single(Kokkos::PerThread(team), [&] { least(first + g) = of_group; });
        });
      });
  search_best_group(exec, search, least);
}

}  // namespace nearfield::detail
