// Finding the sides of one edge, or the copies of one face: items with the same vertices.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "kernels/geometry/vec3.hpp"

namespace nearfield::detail {

/// Items with equal keys, chained in no particular order from one that leads them. All threads
/// first put the items into buckets, and then a thread sorts each bucket into groups.
struct Groups {
  static constexpr int end = -1;

  int* next;
  bool* leads;

  KOKKOS_INLINE_FUNCTION void put(int item, int* bucket) const {
    next[item] = Kokkos::atomic_exchange(bucket, item);
  }

  /// Calls visit(leader) for each group in the bucket that starts at `first`. Each costs a pass
  /// over the bucket. It gives up, and returns false, once those passes have taken so many `steps`.
  template <class KeyOf, class Visit>
  NEARFIELD_INLINE bool split(int first, std::int64_t steps, const KeyOf& key_of,
                              const Visit& visit) const {
    while (first != end) {
      const int leader = first;
      const Vec3i key = key_of(leader);
      int alike = end;
      int item = next[leader];
      for (first = end; item != end;) {
        if (--steps < 0) return false;
        const int following = next[item];
        const Vec3i other = key_of(item);
        const bool same = ((other.x ^ key.x) | (other.y ^ key.y) | (other.z ^ key.z)) == 0;
        next[item] = same ? alike : first;
        alike = same ? item : alike;
        first = same ? first : item;
        item = following;
      }
      next[leader] = alike;
      leads[leader] = true;
      visit(leader);
    }
    return true;
  }
};

}  // namespace nearfield::detail
