// Sums down sixteen columns of bytes at once, two of them to a 32-bit multiplication.
#pragma once

#include <cstdint>
#include <nearfield/kernels/downscale/area.hpp>

namespace nearfield::detail::downscale {

/// Sixteen bytes of anything, which move in one instruction.
struct __attribute__((aligned(16), may_alias)) Words {
  std::uint32_t word[4];
};

class PackedSums {
 public:
  /// While the weights add up to no more than this, no sum spills into its neighbour.
  static constexpr std::uint32_t max_weight = 0xffff / 0xff;
  static constexpr bool suits_this_byte_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

  NEARFIELD_INLINE void add(std::uint32_t weight, const Words bytes) {
    NEARFIELD_UNROLL
    for (int i = 0; i < 4; ++i) {
      even_[i] += weight * (bytes.word[i] & 0x00ff00ff);
      odd_[i] += weight * (bytes.word[i] >> 8 & 0x00ff00ff);
    }
  }

  /// In the order of their columns. `sums` must be aligned as Words are.
  NEARFIELD_INLINE void store(std::uint16_t* sums) const {
    const auto low = [&](int i) { return (even_[i] & 0xffff) | odd_[i] << 16; };
    const auto high = [&](int i) { return even_[i] >> 16 | (odd_[i] & 0xffff0000); };
    reinterpret_cast<Words*>(sums)[0] = {{low(0), high(0), low(1), high(1)}};
    reinterpret_cast<Words*>(sums)[1] = {{low(2), high(2), low(3), high(3)}};
  }

 private:
  std::uint32_t even_[4] = {};
  std::uint32_t odd_[4] = {};
};

}  // namespace nearfield::detail::downscale
