// What a cube of samples hands to its eight parts.
#pragma once

#include <cstdint>

#include "kernels/distance/tuning.hpp"
#include "kernels/distance/witness.hpp"

namespace nearfield::detail {

/// The leaves that the parts need, and other nodes if there was no room to open them. Those come
/// last.
template <int Width>
struct Shortlist {
  static constexpr int capacity = tuning::Lists<Width>::shortlist;

  struct Entry {
    NodeRef ref;
    unsigned parts;  ///< a bit for each that needs the node
  };
  NEARFIELD_INLINE Entry get(int i) const {
    const Marks own = marks[i];
    return {{firsts[i], own.triangles}, own.parts};
  }
  NEARFIELD_INLINE void set(int i, const NodeRef& ref, unsigned parts) {
    firsts[i] = ref.first;
    marks[i] = {static_cast<std::uint8_t>(ref.triangles), static_cast<std::uint8_t>(parts)};
  }

  /// All lanes call visit(entry) together, for the entries from `begin` to `end`. A lane that has
  /// none gets one that no part needs.
  template <class Visit>
  NEARFIELD_INLINE void for_each(int begin, int end, const Warp<Width>& warp,
                                 const Visit& visit) const {
    if constexpr (Width == 1) {
      for (int i = begin; i < end; ++i) visit(get(i));
      return;
    }
    if (begin >= end) return;
    Entry next = get(min(begin + warp.lane, end - 1));
    NEARFIELD_KEEP_ROLLED
    for (int i = begin + warp.lane; i - warp.lane < end; i += Width) {
      const Entry entry{next.ref, i < end ? next.parts : 0};
      next = get(min(i + Width, end - 1));  // early, since it comes from far
      visit(entry);
    }
    warp.sync();
  }

  struct alignas(2) Marks {
    std::uint8_t triangles;
    std::uint8_t parts;
  };

  Vec3i corner;  ///< of the cube, in the window
  int length;
  int leaves;  ///< how many of the entries
  Witness witnesses[8];
  // Two arrays save a quarter of the memory.
  int firsts[capacity];
  Marks marks[capacity];
};

/// A cube of samples, and where it finds its candidates: in the entries of a `list` that are marked
/// for any of these `parts`, or in the whole tree if there is no list.
template <int Width>
struct Share {
  Vec3i corner;
  const Shortlist<Width>* list = nullptr;
  unsigned parts = 0xff;

  NEARFIELD_INLINE static Share of_part(const Shortlist<Width>& list, int part, int side) {
    return {list.corner + octant(part) * side, &list, 1U << part};
  }
  NEARFIELD_INLINE static Share of_whole(const Shortlist<Width>& list) {
    return {list.corner, &list};
  }

  NEARFIELD_INLINE bool has(const typename Shortlist<Width>::Entry& entry) const {
    return (entry.parts & parts) != 0;
  }
  NEARFIELD_INLINE Witness witness() const { return list->witnesses[highest_bit(parts)]; }
};

/// Appends a leaf's triangles to an array, if they are `needed`. A CPU writes in any case, which is
/// cheaper than guessing a branch wrong, so the array must have room for a leaf more.
template <int Width>
NEARFIELD_INLINE void append_triangles(const NodeRef& node, bool needed, const Warp<Width>& warp,
                                       int* triangles, int& end) {
  const int count = needed * node.triangles;
  int* own = triangles + warp.claim_many(count, end);
  NEARFIELD_UNROLL
  for (int k = 0; k < tuning::leaf_size; ++k) {
    if (k < count || Width == 1) own[k] = node.first + k;
  }
}

}  // namespace nearfield::detail
