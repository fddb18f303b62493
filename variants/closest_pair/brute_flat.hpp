// All pairs: a group of points to a thread, which reads every later point from main memory.
#pragma once

#include <nearfield/variants/closest_pair/reduce.hpp>

namespace nearfield::detail {

template <class Exec, class T>
ClosestPair closest_pair_brute_flat(const Exec& exec, const PointList<T>& list) {
  const auto least = room_for_groups<Exec>(list);
  Kokkos::parallel_for(
      "nearfield::closest_pair::brute_flat", uneven_range(exec, least.size(), 16),
      KOKKOS_LAMBDA(int number) {
        Group<T> group(list, number);
        group.meet(list.points, group.end(), list.count - 1);
        least(number) = group.least();
      });
  return pair_of_best_group(exec, list, least);
}

}  // namespace nearfield::detail
