// From what many threads found to the one closest pair.
#pragma once

#include <nearfield/kernels/closest_pair/group.hpp>
#include <nearfield/variants/loops.hpp>
#include <nearfield/variants/views.hpp>

namespace nearfield::detail {

template <class Offer>
struct PairReduction {
  using value_type = ClosestPair;
  Offer offer;

  KOKKOS_FUNCTION void operator()(std::int64_t index, ClosestPair& best) const {
    offer(static_cast<int>(index), best);
  }
  KOKKOS_FUNCTION void init(ClosestPair& best) const { best = {}; }
  KOKKOS_FUNCTION void join(NEARFIELD_VOLATILE_IN_JOIN ClosestPair& best,
                            const NEARFIELD_VOLATILE_IN_JOIN ClosestPair& other) const {
    ClosestPair both{best.squared, best.first, best.second, best.comparisons};
    both.include({other.squared, other.first, other.second, other.comparisons});
    best.squared = both.squared;
    best.first = both.first;
    best.second = both.second;
    best.comparisons = both.comparisons;
  }
};

/// The closest of the pairs that offer(index, best) offers, for each index below `count`.
template <class Exec, class Offer>
ClosestPair closest_offer(const std::string& label, const Exec& exec, int count,
                          const Offer& offer) {
  ClosestPair best;
  Kokkos::parallel_reduce(label, range(exec, count), PairReduction<Offer>{offer}, best);
  return best;
}

/// Room for Group::least() of each group of a list.
template <class Exec, class T>
Array<T, Exec> room_for_groups(const PointList<T>& list) {
  return uninitialized<T, Exec>("nearfield::closest_pair::least",
                                divide_up(list.count, group_size));
}

/// Finds the group with the least distance, and then the two points that have it.
template <class Exec, class T>
ClosestPair pair_of_best_group(const Exec& exec, const PointList<T>& list,
                               const Array<T, Exec>& least) {
  const ClosestPair group = closest_offer(
      "nearfield::closest_pair::best_group", exec, static_cast<int>(least.size()),
      KOKKOS_LAMBDA(int number, ClosestPair& best) { best.offer(least(number), number, number); });
  const int first = group.first * group_size;
  ClosestPair pair = closest_offer(
      "nearfield::closest_pair::partner", exec, list.count,
      KOKKOS_LAMBDA(int j, ClosestPair& best) {
        for (int i = first; i < lesser(first + group_size, j); ++i) {
          best.offer(squared_distance(list.points[i], list.points[j]), i, j);
        }
      });
  pair.comparisons = std::int64_t{list.count} * (list.count - 1) / 2;
  return pair;
}

}  // namespace nearfield::detail
