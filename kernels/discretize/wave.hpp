// The samples f[i, j] = -2 sin(i h + j h) of a plane wave, with h = 2 pi / n.
#pragma once

#include <cstdint>

#include "kernels/geometry/vec3.hpp"
#include "portability/pack.hpp"

namespace nearfield::detail {

/// sin(2 pi turns) for |turns| <= 1/2. Unlike the C library's it has no branch, so it vectorises.
NEARFIELD_INLINE float sine_of_turns(float turns) {
  // Mirrored into a quarter turn, where the first term that is left out is below a float's
  // rounding.
  const float x = 6.28318530717958648f * max(min(turns, 0.5f - turns), -0.5f - turns);
  const float square = x * x;
  float series = -1 / 39916800.0f;
  series = multiply_add(series, square, 1 / 362880.0f);
  series = multiply_add(series, square, -1 / 5040.0f);
  series = multiply_add(series, square, 1 / 120.0f);
  series = multiply_add(series, square, -1 / 6.0f);
  return x * multiply_add(series, square, 1);
}

/// Some rows of the n by n samples, stored one after the other from the start of a pack.
class Wave {
 public:
  static constexpr int pack = pack_size<float>;
  static constexpr int flops_per_sample = 18;  ///< in at()

  Wave() = default;
  Wave(float* samples, int n, int first_row, int rows)
      : samples_(samples), n_(n), first_row_(first_row), rows_(rows), step_(1.0f / n) {}

  float* data() const { return samples_; }
  NEARFIELD_INLINE int rows() const { return rows_; }
  NEARFIELD_INLINE int columns() const { return n_; }
  /// The most packs of memory that a row touches.
  NEARFIELD_INLINE int packs() const { return n_ / pack + (n_ % pack == 0 ? 0 : 2); }

  /// The value of the samples whose row and column add up to `sum`.
  NEARFIELD_INLINE float at(int sum) const {
    // Whole turns go while the phase is still exact. Half a turn more changes the sign.
    const int phase = first_row_ + sum;
    const auto steps = static_cast<float>(phase - (phase < n_ ? 0 : n_));
    return 2 * sine_of_turns(multiply_subtract(steps, step_, 0.5f));
  }

  /// Sets a row's share of the `index`th pack that it touches to pack_at(row + column).
  template <class PackAt>
  NEARFIELD_INLINE void write(int row, int index, const PackAt& pack_at) const {
    const std::int64_t start = std::int64_t{row} * n_;
    const int column = index * pack - static_cast<int>(start & (pack - 1));
    if (column >= 0 && column + pack <= n_) {
      pack_at(row + column).store(samples_ + start + column);
      return;
    }
    NEARFIELD_KEEP_ROLLED
    for (int j = max(column, 0); j < min(column + pack, n_); ++j) {
      samples_[start + j] = at(row + j);
    }
  }

  NEARFIELD_INLINE void write(int row, int index) const {
    write(row, index, [&](int sum) {
      Pack<float> values;
      NEARFIELD_KEEP_AS_VECTOR
      for (int k = 0; k < pack; ++k) values.value[k] = at(sum + k);
      return values;
    });
  }

 private:
  float* samples_ = nullptr;
  int n_ = 0;
  int first_row_ = 0;
  int rows_ = 0;
  float step_ = 0;  // in turns
};

}  // namespace nearfield::detail
