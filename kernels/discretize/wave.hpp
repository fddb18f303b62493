// The samples f[i, j] = -2 sin(i h + j h) of a plane wave, with h = 2 pi / n.
#pragma once

#include <cmath>
#include <cstdint>
#include <nearfield/kernels/pack.hpp>
#include <nearfield/kernels/vec3.hpp>

namespace nearfield::detail {

/// 2 sin(x) for |x| <= pi/2, where the first term that is left out is below a float's rounding.
/// Unlike the C library's sine it has no branch, so it vectorises.
NEARFIELD_INLINE float twice_sine(float x) {
  const float square = x * x;
  float series = -2 / 39916800.0f;
  series = multiply_add(series, square, 2 / 362880.0f);
  series = multiply_add(series, square, -2 / 5040.0f);
  series = multiply_add(series, square, 2 / 120.0f);
  series = multiply_add(series, square, -2 / 6.0f);
  return x * multiply_add(series, square, 2);
}

/// Some rows of the n by n samples, stored one after the other from the start of a pack.
class Wave {
 public:
  static constexpr int pack = pack_size<float>;
  static constexpr int flops_per_sample = 18;  ///< in at()

  Wave() = default;
  Wave(float* samples, int n, int first_row, int rows)
      : samples_(samples),
        n_(n),
        rows_(rows),
        period_(static_cast<float>(n)),
        crest_(0.75f * period_ - static_cast<float>(first_row)),
        step_(static_cast<float>(2 * M_PI / n)) {}

  NEARFIELD_INLINE int rows() const { return rows_; }
  /// The most packs of memory that a row touches.
  NEARFIELD_INLINE int packs() const { return n_ / pack + (n_ % pack == 0 ? 0 : 2); }

  /// The value of the samples whose row and column add up to `sum`.
  NEARFIELD_INLINE float at(float sum) const {
    // The wave is its own mirror image about each crest and trough. Three mirrors bring any sample
    // onto one slope, and they are exact, since all is in quarters of a step.
    const float from_crest = magnitude(magnitude(sum - crest_) - period_);
    const float from_trough = magnitude(from_crest - 0.5f * period_);
    return twice_sine((from_trough - 0.25f * period_) * step_);
  }

  /// Sets a row's share of the `index`th pack that it touches to value_at(sum, k), where
  /// the sum of the row and the column is sum + k.
  template <class ValueAt>
  NEARFIELD_INLINE void write(int row, int index, const ValueAt& value_at) const {
    const std::int64_t start = std::int64_t{row} * n_;
    const int column = index * pack - static_cast<int>(start & (pack - 1));
    Pack<float> values;
    NEARFIELD_KEEP_AS_VECTOR
    for (int k = 0; k < pack; ++k) values.value[k] = value_at(row + column, k);
    if (column >= 0 && column + pack <= n_) {
      values.store(samples_ + start + column);
      return;
    }
    for (int k = 0; k < pack; ++k) {
      if (column + k >= 0 && column + k < n_) samples_[start + column + k] = values.value[k];
    }
  }

  NEARFIELD_INLINE void write(int row, int index) const {
    write(row, index,
          [&](int sum, int k) { return at(static_cast<float>(sum) + static_cast<float>(k)); });
  }

 private:
  float* samples_ = nullptr;
  int n_ = 0;
  int rows_ = 0;
  float period_ = 0;  // in steps
  float crest_ = 0;   // the sum at which the wave first reaches 2
  float step_ = 0;
};

}  // namespace nearfield::detail
