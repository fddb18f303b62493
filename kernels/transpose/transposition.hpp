// Moving the elements of a matrix to their mirrored places.
#pragma once

#include <cstdint>

#include "portability/pack.hpp"

namespace nearfield::detail {

/// Both matrices are stored row by row, from the start of a cache line. If they are square, they
/// may be one and the same.
template <class T>
struct Transposition {
  const T* from;
  T* to;
  std::int64_t rows;  ///< of `from`
  std::int64_t columns;

  NEARFIELD_INLINE bool in_place() const { return from == to; }
  NEARFIELD_INLINE const T* source(std::int64_t i, std::int64_t j) const {
    return from + i * columns + j;
  }
  NEARFIELD_INLINE T* target(std::int64_t i, std::int64_t j) const { return to + j * rows + i; }

  /// Whether every row of both matrices is made of whole packs.
  NEARFIELD_INLINE bool is_packed() const {
    return rows % pack_size<T> == 0 && columns % pack_size<T> == 0;
  }

  /// Moves the square whose first element is (i, j); its side is 1, or a pack if is_packed(). In
  /// place, a square above the diagonal also moves its mirror image, so that no two calls race.
  template <int Side>
  NEARFIELD_INLINE void move(std::int64_t i, std::int64_t j) const {
    if (in_place() && i > j) return;
    const Square<Side> square = read<Side>(i, j);
    if (in_place()) write(j, i, read<Side>(j, i));
    write(i, j, square);
  }

 private:
  template <int Side>
  struct Square {
    Pack<T, Side> row[Side];
  };

  template <int Side>
  NEARFIELD_INLINE Square<Side> read(std::int64_t i, std::int64_t j) const {
    Square<Side> square;
    for (int r = 0; r < Side; ++r) square.row[r] = Pack<T, Side>::load(source(i + r, j));
    return square;
  }

  template <int Side>
  NEARFIELD_INLINE void write(std::int64_t i, std::int64_t j, const Square<Side>& square) const {
    for (int c = 0; c < Side; ++c) {
      Pack<T, Side> column;
      for (int r = 0; r < Side; ++r) column.value[r] = square.row[r].value[c];
      column.store(target(i, j + c));
    }
  }
};

}  // namespace nearfield::detail
