// The sums of y = A x.
#pragma once

#include <cstdint>

#include "kernels/geometry/vec3.hpp"
#include "portability/pack.hpp"

namespace nearfield::detail {

/// The columns from `first`, which starts a pack, to before `end`. Of `sharers` that take their
/// packs in turn, this is the share of number `rank`.
struct ColumnShare {
  std::int64_t first;
  std::int64_t end;
  int rank = 0;
  int sharers = 1;
};

/// At most this many terms are added in the input's precision, before their sum goes to a double.
/// A float alone would stop growing after 2^24 like terms.
constexpr int longest_run = 256;

/// `a` is stored row by row. It and `x` begin at the start of a pack.
template <class T>
struct Product {
  const T* a;
  const T* x;
  T* y;
  std::int64_t rows;
  std::int64_t columns;

  /// The sum of a share of one row's terms.
  NEARFIELD_INLINE double row_sum(std::int64_t row, int rank = 0, int sharers = 1) const {
    double sum[1] = {};
    add_terms(row, {0, columns, rank, sharers}, sum);
    return sum[0];
  }

  /// Adds a share of the terms of `Rows` rows, from `top` on, to `sums`. The rows use each load of
  /// x together, and their loads are all on the way at once. The last row stands in for any beyond.
  template <int Rows>
  NEARFIELD_INLINE void add_terms(std::int64_t top, const ColumnShare& share,
                                  double (&sums)[Rows]) const {
    const T* row[Rows];
    for (int r = 0; r < Rows; ++r) row[r] = a + min(top + r, rows - 1) * columns;

    const std::int64_t packs_end = share.end - share.end % pack;
    const int stride = share.sharers * pack;
    for (std::int64_t j = share.first + share.rank * pack; j < packs_end; j += stride * steps) {
      // A GPU's compiler overlaps the loads of a loop only if it is told their number.
      const int count = packs_end - j >= stride * steps
                            ? steps
                            : divide_up(static_cast<int>(packs_end - j), stride);
      if (columns % pack == 0) {
        add_run<true>(row, j, count, stride, sums);
      } else {
        add_run<false>(row, j, count, stride, sums);
      }
    }
    for (std::int64_t j = packs_end + share.rank; j < share.end; j += share.sharers) {
      for (int r = 0; r < Rows; ++r) sums[r] += row[r][j] * x[j];
    }
  }

 private:
  static constexpr int pack = pack_size<T>;
  static constexpr int steps = longest_run / pack;

  template <bool Aligned, int Rows>
  NEARFIELD_INLINE void add_run(const T* (&row)[Rows], std::int64_t first, int count, int stride,
                                double (&sums)[Rows]) const {
    Pack<T> run[Rows] = {};
    for (int step = 0; step < count; ++step) {
      const int j = step * stride;
      const Pack<T> factors = Pack<T>::load(x + first + j);
      for (int r = 0; r < Rows; ++r) {
        const T* from = row[r] + first + j;
        run[r].add_products(Aligned ? Pack<T>::load(from) : Pack<T>::load_unaligned(from), factors);
      }
    }
    for (int r = 0; r < Rows; ++r) {
      T sum = 0;
      for (const T value : run[r].value) sum += value;
      sums[r] += sum;
    }
  }
};

}  // namespace nearfield::detail
