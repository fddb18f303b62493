// Cubes of samples, each made of eight smaller ones: a region of blocks, a block of bricks, a brick
// of cells, a cell of samples.
#pragma once

#include "kernels/distance/search.hpp"
#include "kernels/distance/vectors.hpp"
#include "portability/warp.hpp"

namespace nearfield::detail {

static_assert(block_side == 2 * brick_side);
constexpr int region_side = 2 * block_side;
constexpr int cell_side = 2;

/// The first sample of a cube in the window, by its number.
NEARFIELD_INLINE Vec3i corner_of(const Window& window, int side, int cube) {
  return cubes_of(window, side).local(static_cast<unsigned>(cube)) * side;
}

/// Calls visit(part) for all eight, side by side.
template <class Visit>
NEARFIELD_INLINE void for_each_part(const Visit& visit) {
  NEARFIELD_ALWAYS_UNROLL
  for (int part = 0; part < 8; ++part) visit(part);
}

/// Where the eight parts of a cube lie.
struct Parts {
  Vec3f low, high;  ///< the centres of the first and the last part
  Vec3f half;       ///< no sample is farther than this from its part's centre, on each axis
  float radius;     ///< the length of `half`

  NEARFIELD_INLINE Vec3f centre(int part) const {
    const Vec3i upper = octant(part);
    return {upper.x != 0 ? high.x : low.x, upper.y != 0 ? high.y : low.y,
            upper.z != 0 ? high.z : low.z};
  }
  template <class Real8>
  NEARFIELD_INLINE Vec3<Real8> centres() const {
    return {Real8::template alternating<1>(low.x, high.x),
            Real8::template alternating<2>(low.y, high.y),
            Real8::template alternating<4>(low.z, high.z)};
  }
};

/// The coordinates of a cube's samples, as floats round them. It lies in scratch.
template <int Side>
class Cube {
 public:
  /// `corner` counts from the window's. Samples past the window's end repeat its last ones.
  template <int Width>
  NEARFIELD_INLINE void place(const Query& query, const Vec3i& corner, const Warp<Width>& warp) {
    const Samples& samples = query.samples;
    NEARFIELD_KEEP_ROLLED
    for (int i = warp.lane; i < Side; i += Width) {
      const Vec3i local = min(corner + Vec3i{i, i, i}, samples.window.shape - Vec3i{1, 1, 1});
      diagonal_[i] = query.frame.local(samples.grid.position(samples.index(local)));
    }
    warp.sync();
  }

  NEARFIELD_INLINE Parts parts() const {
    const Vec3f* lower = diagonal_;
    const Vec3f* upper = diagonal_ + Side / 2;
    constexpr int last = Side / 2 - 1;
    const Vec3f low = (lower[0] + lower[last]) * 0.5F;
    const Vec3f high = (upper[0] + upper[last]) * 0.5F;
    const Vec3f half =
        max(max(low - lower[0], lower[last] - low), max(high - upper[0], upper[last] - high)) *
        (1 + margin);
    return {low, high, half, ::sqrtf(squared_length(half))};
  }

  NEARFIELD_INLINE Vec3f at(const Vec3i& index) const {
    return {diagonal_[index.x].x, diagonal_[index.y].y, diagonal_[index.z].z};
  }

  /// The samples at the corners of a part, which are all that a cell has.
  template <class Real8>
  NEARFIELD_INLINE Vec3<Real8> corners(int part) const {
    const Vec3i first = octant(part) * (Side / 2);
    return Parts{at(first), at(first + octant(7) * (Side / 2 - 1)), {}, 0}.centres<Real8>();
  }

 private:
  Vec3f diagonal_[Side];
};

}  // namespace nearfield::detail
