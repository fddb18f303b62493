// Sorting blocks by a key.
#pragma once

#include <cstdint>

#include "kernels/geometry/blocks.hpp"
#include "variants/tree/radix_sort.hpp"

namespace nearfield::detail {

/// The rising key_of() of the blocks, each with its block's place in the list.
template <class Exec, class KeyOf>
KeyedValues<Exec> order_blocks(const Exec& exec, const Array<Vec3i, Exec>& blocks,
                               const KeyOf& key_of) {
  KeyedValues<Exec> order{
      uninitialized<std::uint64_t, Exec>("nearfield::band::keys", blocks.size()),
      uninitialized<int, Exec>("nearfield::band::order", blocks.size())};
  Kokkos::parallel_for(
      "nearfield::band::keys", range(exec, blocks.size()), KOKKOS_LAMBDA(int i) {
        order.keys(i) = key_of(blocks(i));
        order.values(i) = i;
      });
  Arena<Exec> no_room;
  radix_sort(exec, order, block_key_bits, no_room);
  exec.fence();  // the caller may keep just one of the two arrays
  return order;
}

}  // namespace nearfield::detail
