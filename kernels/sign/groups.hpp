// Finding the sides of one edge, or the copies of one face: items with the same vertices.
#pragma once

#include <Kokkos_Core.hpp>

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

  /// Calls visit(leader) for each group in the bucket that starts at `first`. A pass over the
  /// bucket finds up to 16 groups. It gives up, and returns false, after `most` passes.
  template <class KeyOf, class Visit>
  NEARFIELD_INLINE bool split(int first, int most, const KeyOf& key_of, const Visit& visit) const {
    constexpr int room = 16;
    for (; first != end && most > 0; --most) {
      Vec3i keys[room + 1];
      int leaders[room + 1];  // The last is for the items that are left to the next pass.
      int groups = 0;
      leaders[0] = end;
      for (int item = first; item != end;) {
        const Vec3i key = key_of(item);
        int group = groups;
        for (int g = 0; g < groups; ++g) {
          const bool same = ((keys[g].x ^ key.x) | (keys[g].y ^ key.y) | (keys[g].z ^ key.z)) == 0;
          group = same ? g : group;
        }
        const int following = next[item];
        next[item] = leaders[group];
        leaders[group] = item;
        keys[group] = key;
        if (group == groups && groups < room) leaders[++groups] = end;
        item = following;
      }
      first = leaders[groups];
      for (int g = 0; g < groups; ++g) {
        leads[leaders[g]] = true;
        visit(leaders[g]);
      }
    }
    return first == end;
  }
};

}  // namespace nearfield::detail
