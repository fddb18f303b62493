// The samples on a diagonal are equal, so a tile needs only one sine for each of its diagonals.
#pragma once

#include <cstdint>

#include "kernels/discretize/wave.hpp"

namespace nearfield::detail {

/// A GPU is best with many small tiles, and a CPU with few sines for its stores.
struct DiagonalTile {
  int height;
  int width;      ///< in packs
  int diagonals;  ///< A row's first pack may begin before the row does.

  constexpr explicit DiagonalTile(bool on_gpu)
      : height(on_gpu ? 8 : 64),
        width(on_gpu ? 128 : 256),
        diagonals(Wave::pack + width * Wave::pack + height) {}

  /// How many sines a wave takes: those of its tiles, and those of the packs that two rows share.
  std::int64_t sines(const Wave& wave) const {
    std::int64_t count =
        std::int64_t{diagonals} * divide_up(wave.packs(), width) * divide_up(wave.rows(), height);
    for (std::int64_t row = 0; row < wave.rows(); ++row) {
      const std::int64_t before_packs = -row * wave.columns() & (Wave::pack - 1);
      count += min<std::int64_t>(before_packs, wave.columns()) +
               max<std::int64_t>(wave.columns() - before_packs, 0) % Wave::pack;
    }
    return count;
  }
};

/// The values of `Count` diagonals, stored so that those from any one on make a whole pack. If each
/// lane read its four values singly, every fourth lane would meet in one bank.
template <int Count>
class Diagonals {
 public:
  NEARFIELD_INLINE void set(unsigned diagonal, float value) {
    for (unsigned k = 0; k < pack; ++k) packs_[place(diagonal + pack - k)].value[k] = value;
  }
  NEARFIELD_INLINE Pack<float> from(unsigned diagonal) const {
    return packs_[place(diagonal + pack)];
  }

 private:
  static constexpr unsigned pack = Wave::pack;
  static constexpr unsigned length = Count / pack + 2;
  /// The packs of one row lie side by side.
  NEARFIELD_INLINE static unsigned place(unsigned start) {
    return start % pack * length + start / pack;
  }

  Pack<float> packs_[pack * length];
};

}  // namespace nearfield::detail
