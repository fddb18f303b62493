// A hash table, filled by all threads at once, that finds vertices at equal positions.
#pragma once

#include <Kokkos_Core.hpp>
#include <climits>
#include <cstdint>

#include "kernels/geometry/vec3.hpp"

namespace nearfield::detail {

NEARFIELD_INLINE std::uint64_t mix_into(std::uint64_t hash, double coordinate) {
  // Odd and without pattern: 2^64 over the golden ratio.
  constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
  // Adding 0 turns -0 into +0, which it equals.
  const auto word = bit_cast<std::uint64_t>(coordinate + 0.0);
  hash = (hash ^ word ^ (word >> 32)) * multiplier;
  return hash ^ (hash >> 29);
}

/// A slot holds a vertex's number, and in its spare bits a tag from the hash. Most strangers have
/// another tag, so their positions need not be fetched.
class PositionTable {
 public:
  static constexpr int vacant = -1;

  static std::int64_t slots_for(std::int64_t positions) { return 2 * positions + 1; }

  /// For up to so many `positions`, of vertices with numbers below `vertices`. All the `slots` that
  /// this takes must be vacant.
  PositionTable(int* slots, std::int64_t positions, int vertices)
      : slots_(slots),
        capacity_(slots_for(positions)),
        number_mask_(static_cast<int>((2U << highest_bit(vertices | 1)) - 1)) {}

  /// Returns the slot of this vertex's position.
  template <class PositionOf>
  KOKKOS_INLINE_FUNCTION std::uint32_t enter(int vertex, const PositionOf& position_of) const {
    const Vec3d position = position_of(vertex);
    const Home home = home_of(position);
    const int entry = home.tag | vertex;
    for (std::uint32_t slot = home.slot;; slot = after(slot)) {
      // A slot keeps its position for good, so a plain look can spare the atomic.
      int held = *static_cast<volatile int*>(slots_ + slot);
      if (held == vacant) held = Kokkos::atomic_compare_exchange(slots_ + slot, +vacant, entry);
      if (held == vacant) return slot;
      if (!has_tag(held, home) || !(position_of(held & number_mask_) == position)) continue;
      if (entry < held) Kokkos::atomic_fetch_min(slots_ + slot, entry);
      return slot;
    }
  }

  // These two are for later kernels. Each gives the lowest vertex at a position.

  NEARFIELD_INLINE int first_in(std::uint32_t slot) const { return slots_[slot] & number_mask_; }

  /// `vacant` if there is none.
  template <class PositionOf>
  NEARFIELD_INLINE int first_at(const Vec3d& position, const PositionOf& position_of) const {
    const Home home = home_of(position);
    for (std::uint32_t slot = home.slot; slots_[slot] != vacant; slot = after(slot)) {
      const int first = first_in(slot);
      if (has_tag(slots_[slot], home) && position_of(first) == position) return first;
    }
    return vacant;
  }

  /// A CPU that asks so many items ahead hides the misses of a large table.
  static constexpr int look_ahead = 48;
  NEARFIELD_INLINE void expect(std::uint32_t slot) const { prefetch(slots_ + slot); }
  NEARFIELD_INLINE void expect(const Vec3d& position) const { expect(home_of(position).slot); }

 private:
  struct Home {
    std::uint32_t slot;
    int tag;
  };

  NEARFIELD_INLINE Home home_of(const Vec3d& position) const {
    const std::uint64_t hash = mix_into(mix_into(mix_into(0, position.x), position.y), position.z);
    return {static_cast<std::uint32_t>((hash >> 32) * static_cast<std::uint64_t>(capacity_) >> 32),
            static_cast<int>(hash & INT_MAX) & ~number_mask_};
  }
  NEARFIELD_INLINE bool has_tag(int entry, const Home& home) const {
    return (entry & ~number_mask_) == home.tag;
  }
  NEARFIELD_INLINE std::uint32_t after(std::uint32_t slot) const {
    return slot + 1 < capacity_ ? slot + 1 : 0;
  }

  int* slots_;
  std::int64_t capacity_;  ///< under 2^32
  int number_mask_;
};

}  // namespace nearfield::detail
