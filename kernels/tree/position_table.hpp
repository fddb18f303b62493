// A hash table, filled by all threads at once, that finds vertices at equal positions.
#pragma once

#include <Kokkos_Core.hpp>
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

struct PositionTable {
  static constexpr int vacant = -1;

  int* slots;
  std::int64_t capacity;  ///< more than there are positions, and under 2^32

  /// Returns a slot that, once the kernel has ended, holds the lowest vertex at this one's
  /// position.
  template <class PositionOf>
  KOKKOS_INLINE_FUNCTION std::uint32_t enter(int vertex, const PositionOf& position_of) const {
    const Vec3d position = position_of(vertex);
    for (std::uint32_t slot = home(position);; slot = slot + 1 < capacity ? slot + 1 : 0) {
      // A slot keeps its position for good, so a plain look can spare the atomic.
      int holder = *static_cast<volatile int*>(slots + slot);
      if (holder == vacant) holder = Kokkos::atomic_compare_exchange(slots + slot, +vacant, vertex);
      if (holder == vacant) return slot;
      if (!(position_of(holder) == position)) continue;
      if (vertex < holder) Kokkos::atomic_fetch_min(slots + slot, vertex);
      return slot;
    }
  }

  /// A CPU that asks so many items ahead hides the misses of a large table.
  static constexpr int look_ahead = 16;
  NEARFIELD_INLINE void expect(const Vec3d& position) const { prefetch(slots + home(position)); }

  NEARFIELD_INLINE std::uint32_t home(const Vec3d& position) const {
    const std::uint64_t hash = mix_into(mix_into(mix_into(0, position.x), position.y), position.z);
    return static_cast<std::uint32_t>((hash >> 32) * static_cast<std::uint64_t>(capacity) >> 32);
  }
};

}  // namespace nearfield::detail
