// The answers of a brick's eight cells while they are being found. They lie in scratch.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/distance/nearest.hpp"
#include "kernels/distance/parts.hpp"

namespace nearfield::detail {

/// For a warp, whose lanes may work on the same cell at once. The bits of a distance order as it
/// does, so with the triangle's id below them one atomic minimum keeps both.
template <class Real8, int Width, bool TrackIds>
class CellAnswers {
 public:
  NEARFIELD_INLINE void clear(float squared_reach, const Cube<brick_side>& /*cube*/,
                              const Warp<Width>& warp) {
    NEARFIELD_UNROLL
    for (int i = 0; i < 8 * columns; i += Width) {
      keys_[i + warp.lane] = key(squared_reach, INT_MAX);
    }
  }

  NEARFIELD_INLINE void offer(const Search& search, int triangle, int cell,
                              const Cube<brick_side>& cube, const Warp<Width>& warp) {
    const ObbTree& tree = search.tree;
    const Real8 squared = squared_distance(tree.triangles[triangle].triangle,
                                           cube.corners<Real8>(cell), search.to_vertices);
    const int id = TrackIds ? tree.triangle_ids[triangle] : 0;
    Key* own = keys_ + (8 * (warp.lane & (copies - 1)) + cell);
    NEARFIELD_UNROLL
    for (int i = 0; i < 8; ++i) lower_atomically(own[i * columns], key(squared[i], id));
  }

  NEARFIELD_INLINE void store(const Search& search, const Vec3i& corner,
                              const Warp<Width>& warp) const {
    const Window& window = search.samples.window;
    NEARFIELD_KEEP_ROLLED
    for (int i = warp.lane; i < brick_size; i += Width) {
      const Vec3i local = corner + octant(i) * cell_side + octant(i / 8);
      if (!within(local, window.shape)) continue;
      const Key* own = keys_ + (i / 8 * columns + i % 8);
      Key least = own[0];
      for (int copy = 1; copy < copies; ++copy) least = min(least, own[8 * copy]);
      search.store(window.offset(local), bit_cast<float>(static_cast<unsigned>(least >> id_bits)),
                   static_cast<int>(least & INT_MAX));
    }
  }

 private:
  using Key = std::conditional_t<TrackIds, unsigned long long, unsigned>;
  static constexpr int id_bits = TrackIds ? 32 : 0;

  NEARFIELD_INLINE static Key key(float squared, int id) {
    return Key{bit_cast<unsigned>(squared)} << id_bits | (TrackIds ? id : 0);
  }

  /// Lanes use different copies of the answers, so that few meet at one address.
  static constexpr int copies = 4;
  static constexpr int columns = 8 * copies;
  Key keys_[8 * columns];  // by sample, copy and cell
};

/// For a lone CPU thread, with a cell in each vector.
template <class Real8, bool TrackIds>
class CellAnswers<Real8, 1, TrackIds> {
 public:
  NEARFIELD_INLINE void clear(float squared_reach, const Cube<brick_side>& cube,
                              const Warp<1>& /*lone*/) {
    for (int cell = 0; cell < 8; ++cell) {
      samples_[cell] = cube.corners<Real8>(cell);
      nearest_[cell] = Nearest<Real8, TrackIds>(squared_reach);
    }
  }

  NEARFIELD_INLINE void offer(const Search& search, int triangle, int cell,
                              const Cube<brick_side>& /*cube*/, const Warp<1>& /*lone*/) {
    const ObbTree& tree = search.tree;
    const Real8 squared =
        squared_distance(tree.triangles[triangle].triangle, samples_[cell], search.to_vertices);
    nearest_[cell].offer(squared, [&](int) { return tree.triangle_ids[triangle]; });
  }

  NEARFIELD_INLINE void store(const Search& search, const Vec3i& corner,
                              const Warp<1>& /*lone*/) const {
    // Copies, so that the compiler need not read them again after every store.
    const Window window = search.samples.window;
    const Query query = search;
    for (int cell = 0; cell < 8; ++cell) {
      const Vec3i first = corner + octant(cell) * cell_side;
      const std::int64_t offset = window.offset(first);
      const bool whole = within(first + octant(7), window.shape);
      for (int i = 0; i < 8; ++i) {
        if (!whole && !within(first + octant(i), window.shape)) continue;
        query.store(offset + window.offset(octant(i)), nearest_[cell].squared[i],
                    nearest_[cell].id[i]);
      }
    }
  }

 private:
  Vec3<Real8> samples_[8];
  Nearest<Real8, TrackIds> nearest_[8];
};

}  // namespace nearfield::detail
