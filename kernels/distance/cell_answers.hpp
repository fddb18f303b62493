// The answers of a brick's eight cells while they are being found. They lie in scratch.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/distance/brick_store.hpp"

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

  /// Each cell is a group of its own.
  NEARFIELD_INLINE static unsigned groups_of(unsigned cells) { return cells; }

  template <bool IsVertex>
  NEARFIELD_INLINE void offer(const ObbTree& tree, int triangle, int cell,
                              const Cube<brick_side>& cube, const Warp<Width>& warp) {
    const Real8 squared =
        squared_distance(tree.triangles[triangle].triangle, cube.corners<Real8>(cell), IsVertex);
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

/// For a lone CPU thread. A vector holds a group of cells: one, or two that lie above each other.
template <class Real, bool TrackIds>
class CellAnswers<Real, 1, TrackIds> {
 public:
  NEARFIELD_INLINE void clear(float squared_reach, const Cube<brick_side>& cube,
                              const Warp<1>& /*lone*/) {
    NEARFIELD_ALWAYS_UNROLL
    for (int group = 0; group < groups; ++group) {
      NEARFIELD_ALWAYS_UNROLL
      for (int i = 0; i < elements<Real>; ++i)
        set_elements(samples_[group], i, cube.at(place(group, i)));
      nearest_[group] = Nearest<Real, TrackIds>(squared_reach);
    }
  }

  /// From a bit for each cell to a bit for each group.
  NEARFIELD_INLINE static unsigned groups_of(unsigned cells) {
    return groups == 8 ? cells : (cells | cells >> 4) & 0xf;
  }

  template <bool IsVertex>
  NEARFIELD_INLINE void offer(const ObbTree& tree, int triangle, int group,
                              const Cube<brick_side>& /*cube*/, const Warp<1>& /*lone*/) {
    const Real squared =
        squared_distance(tree.triangles[triangle].triangle, samples_[group], IsVertex);
    nearest_[group].offer(squared, [&](int) { return tree.triangle_ids[triangle]; });
  }

  NEARFIELD_INLINE void store(const Search& search, const Vec3i& corner,
                              const Warp<1>& /*lone*/) const {
    store_rows(search, corner, nearest_, [](int group, int i) { return place(group, i); });
  }

 private:
  static constexpr int groups = brick_size / elements<Real>;

  NEARFIELD_INLINE static Vec3i place(int group, int element) {
    return octant(group + element / 8 * 4) * cell_side + octant(element);
  }

  Vec3<Real> samples_[groups];
  Nearest<Real, TrackIds> nearest_[groups];
};

}  // namespace nearfield::detail
