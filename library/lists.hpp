// Making lists in a backend's memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "portability/loops.hpp"
#include "portability/views.hpp"

namespace nearfield::detail {

/// item_of(i) for each i below `count` that is_wanted(i), in their order.
template <class Item, class Exec, class IsWanted, class ItemOf>
Array<Item, Exec> select_items(const std::string& label, const Exec& exec, std::int64_t count,
                               const IsWanted& is_wanted, const ItemOf& item_of) {
  std::int64_t size = 0;
  Kokkos::parallel_reduce(
      label + "_count", range(exec, count),
      KOKKOS_LAMBDA(std::int64_t i, std::int64_t & sum) { sum += is_wanted(i) ? 1 : 0; }, size);
  if (size == 0) return {};
  const auto items = uninitialized<Item, Exec>(label, size);
  Kokkos::parallel_scan(
      label, range(exec, count), KOKKOS_LAMBDA(std::int64_t i, std::int64_t & before, bool final) {
        if (!is_wanted(i)) return;
        if (final) items(before) = item_of(i);
        ++before;
      });
  exec.fence();  // the caller's arrays may end now
  return items;
}

template <class Item, class Exec>
Array<Item, Exec> concatenated(const std::string& label, const Exec& exec,
                               const std::vector<Array<Item, Exec>>& lists) {
  if (lists.size() == 1) return lists[0];
  std::size_t size = 0;
  for (const auto& list : lists) size += list.size();
  const auto all = uninitialized<Item, Exec>(label, size);
  Item* next = all.data();
  for (const auto& list : lists) {
    if (list.size() != 0) Kokkos::deep_copy(exec, Array<Item, Exec>(next, list.size()), list);
    next += list.size();
  }
  exec.fence();  // likewise
  return all;
}

}  // namespace nearfield::detail
