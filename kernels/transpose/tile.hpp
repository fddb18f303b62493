// A square of a matrix on its way through scratch: it enters by rows and leaves by columns, so that
// main memory is both read and written along its rows.
#pragma once

#include "kernels/geometry/vec3.hpp"
#include "kernels/transpose/transposition.hpp"

namespace nearfield::detail {

/// The work falls into `Shares` shares, which move `Width` elements at a time.
template <class T, int Side, int Shares, int Width>
class PaddedTile {
 public:
  /// Copies the square that starts at (top, left).
  NEARFIELD_INLINE void read(const Transposition<T>& matrix, std::int64_t top, std::int64_t left,
                             int share) {
    const int height = extent(matrix.rows - top);
    const int width = extent(matrix.columns - left);
    if (height < Side || width < Side) {
      for (int e = share; e < height * width; e += Shares) {
        value_[e / width][e % width] = *matrix.source(top + e / width, left + e % width);
      }
      return;
    }
    for_each_piece(share, matrix.source(top, left), matrix.columns,
                   [&](int r, int c, const T* from) {
                     copy_unaligned<Width>(from, &value_[r][c]);
                     // A CPU does not foresee a jump to the next row.
                     const bool has_row_ahead = top + r + ahead < matrix.rows;
                     if (c % line == 0 && has_row_ahead) prefetch(from + ahead * matrix.columns);
                   });
  }

  /// Puts that square in its mirrored place.
  NEARFIELD_INLINE void write(const Transposition<T>& matrix, std::int64_t top, std::int64_t left,
                              int share) const {
    const int height = extent(matrix.rows - top);
    const int width = extent(matrix.columns - left);
    if (height < Side || width < Side) {
      for (int e = share; e < height * width; e += Shares) {
        *matrix.target(top + e % height, left + e / height) = value_[e % height][e / height];
      }
      return;
    }
    T* corner = matrix.target(top, left);
    if (Width > 1 && should_stream(matrix)) {
      for_each_piece(share, corner, matrix.rows,
                     [&](int c, int r, T* to) { down_from(r, c).stream(to); });
      finish_streaming();
      return;
    }
    for_each_piece(share, corner, matrix.rows,
                   [&](int c, int r, T* to) { copy_unaligned<Width>(down_from(r, c).value, to); });
  }

 private:
  using Piece = Pack<T, Width>;
  static constexpr int line = cache_line_bytes / sizeof(T);
  static constexpr int ahead = 8;
  /// Of a GPU's scratch. So many threads side by side can each have their own.
  static constexpr int banks = 32;

  NEARFIELD_INLINE static int extent(std::int64_t remaining) {
    return static_cast<int>(min<std::int64_t>(remaining, Side));
  }

  /// It pays for whole lines that are not in the cache, and would not stay there.
  NEARFIELD_INLINE static bool should_stream(const Transposition<T>& matrix) {
    return !matrix.in_place() && matrix.rows % line == 0 && matrix.rows * matrix.columns > 1 << 20;
  }

  /// Calls visit(major, minor, address) for a share's pieces of the square at `corner`.
  /// Neighbouring shares differ in `minor`.
  template <class Element, class Visit>
  NEARFIELD_INLINE static void for_each_piece(unsigned share, Element* corner, std::int64_t pitch,
                                              const Visit& visit) {
    constexpr int across = min<int>(min<int>(Shares, banks), Side / Width);
    constexpr int down = Shares / across;
    const int first_major = Shares == 1 ? 0 : share / across;
    const int first_minor = share % across * Width;
    // Stepping an address costs a GPU far less than the 64-bit product that would give it afresh.
    std::int64_t offset = first_major * pitch + first_minor;
    NEARFIELD_UNROLL
    for (int major = 0; major < Side; major += down, offset += down * pitch) {
      for (int minor = 0; minor < Side; minor += across * Width) {
        visit(first_major + major, first_minor + minor, corner + offset + minor);
      }
    }
  }

  NEARFIELD_INLINE Piece down_from(int r, int c) const {
    Piece piece;
    for (int k = 0; k < Width; ++k) piece.value[k] = value_[r + k][c];
    return piece;
  }

  /// The spare element shifts each row by one bank, so that a column lies in all the banks.
  T value_[Side][Side + 1];
};

}  // namespace nearfield::detail
