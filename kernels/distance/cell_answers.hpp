// The answers of a brick's eight cells while they are being found. They lie in scratch.
#pragma once

#include <cstdint>
#include <nearfield/kernels/distance/parts.hpp>
#include <nearfield/kernels/distance/walk.hpp>
#include <type_traits>

namespace nearfield::detail {

/// Answers the brick at `corner` of the window, when the band has left it no candidate.
template <int Width>
NEARFIELD_INLINE void store_beyond_band(const Search& search, const Vec3i& corner,
                                        const Warp<Width>& warp) {
  const Window window = search.samples.window;
  const Results results = search.results;
  NEARFIELD_KEEP_ROLLED
  for (int i = warp.lane; i < brick_size; i += Width) {
    const Vec3i local = corner + Vec3i{i & 3, i >> 2 & 3, i >> 4};
    if (within(local, window.shape)) results.store_beyond_band(window.offset(local));
  }
}

/// For a warp, whose lanes may work on the same cell at once. The bits of a distance order as it
/// does, so with the triangle's name below them one atomic minimum keeps both.
template <class Octet, int Width, bool Named>
class CellAnswers {
 public:
  NEARFIELD_INLINE void clear(float squared_reach, const Cube<brick_side>& /*cube*/,
                              const Warp<Width>& warp) {
    for (int i = warp.lane; i < brick_size; i += Width) keys_[i] = key(squared_reach, INT_MAX);
  }

  NEARFIELD_INLINE void offer(const TightTree& tree, int triangle, int cell,
                              const Cube<brick_side>& cube, const Warp<Width>& warp) {
    // Each lane takes the samples in an order of its own, so that few meet at one address.
    const int mirror = warp.lane % 8;
    const Octet squared = squared_distance(Triangle(tree.triangles[triangle].triangle),
                                           cube.cell<Octet>(cell, mirror));
    const int name = Named ? tree.names[triangle] : 0;
    NEARFIELD_UNROLL
    for (int i = 0; i < 8; ++i)
      lower_atomically(keys_[(8 * cell + mirror) ^ i], key(squared[i], name));
  }

  NEARFIELD_INLINE void store(const Search& search, const Vec3i& corner,
                              const Warp<Width>& warp) const {
    const Window& window = search.samples.window;
    NEARFIELD_KEEP_ROLLED
    for (int i = warp.lane; i < brick_size; i += Width) {
      const Vec3i local = corner + octant(i / 8) * cell_side + octant(i);
      if (!within(local, window.shape)) continue;
      search.results.store(window.offset(local),
                           same_bits<float>(static_cast<unsigned>(keys_[i] >> name_bits)),
                           static_cast<int>(keys_[i] & INT_MAX));
    }
  }

 private:
  using Key = std::conditional_t<Named, unsigned long long, unsigned>;
  static constexpr int name_bits = Named ? 32 : 0;

  NEARFIELD_INLINE static Key key(float squared, int name) {
    return Key{same_bits<unsigned>(squared)} << name_bits | (Named ? name : 0);
  }

  Key keys_[brick_size];
};

/// For a lone CPU thread, with a cell in each vector.
template <class Octet, bool Named>
class CellAnswers<Octet, 1, Named> {
 public:
  NEARFIELD_INLINE void clear(float squared_reach, const Cube<brick_side>& cube,
                              const Warp<1>& /*lone*/) {
    for (int cell = 0; cell < 8; ++cell) {
      samples_[cell] = cube.cell<Octet>(cell);
      nearest_[cell] = Nearest<Octet, Named>(squared_reach);
    }
  }

  NEARFIELD_INLINE void offer(const TightTree& tree, int triangle, int cell,
                              const Cube<brick_side>& /*cube*/, const Warp<1>& /*lone*/) {
    nearest_[cell].offer(squared_distance(tree.triangles[triangle].triangle, samples_[cell]),
                         [&](int) { return tree.names[triangle]; });
  }

  NEARFIELD_INLINE void store(const Search& search, const Vec3i& corner,
                              const Warp<1>& /*lone*/) const {
    // Copies, so that the compiler need not read them again after every store.
    const Window window = search.samples.window;
    const Results results = search.results;
    for (int cell = 0; cell < 8; ++cell) {
      const Vec3i first = corner + octant(cell) * cell_side;
      const std::int64_t offset = window.offset(first);
      const bool whole = within(first + octant(7), window.shape);
      for (int i = 0; i < 8; ++i) {
        if (!whole && !within(first + octant(i), window.shape)) continue;
        results.store(offset + window.offset(octant(i)), nearest_[cell].squared[i],
                      nearest_[cell].name[i]);
      }
    }
  }

 private:
  Vec3<Octet> samples_[8];
  Nearest<Octet, Named> nearest_[8];
};

}  // namespace nearfield::detail
