// The answers of a brick that needs only a few triangles. Each is measured from all 64 samples, and
// the answers stay in registers.
#pragma once

#include "kernels/distance/brick_store.hpp"

namespace nearfield::detail {

/// The 16 samples of a plane are 16 lanes of a warp, or the elements of one `Real` on a CPU. The
/// four planes share their x and y, so the compiler multiplies those only once.
template <class Real, bool TrackIds>
class BrickAnswers {
 public:
  static constexpr int lanes = brick_side * brick_side / elements<Real>;

  /// For the brick at `first` in a block's `cube`.
  NEARFIELD_INLINE BrickAnswers(const Cube<block_side>& cube, const Vec3i& first,
                                float squared_reach, int lane)
      : lane_(lane) {
    NEARFIELD_ALWAYS_UNROLL
    for (int i = 0; i < elements<Real>; ++i) {
      set_element(x_, i, cube.at(first + place(i, 0)).x);
      set_element(y_, i, cube.at(first + place(i, 0)).y);
    }
    NEARFIELD_ALWAYS_UNROLL
    for (int plane = 0; plane < brick_side; ++plane) {
      z_[plane] = cube.at(first + place(0, plane)).z;
      nearest_[plane] = Nearest<Real, TrackIds>(squared_reach);
    }
  }

  template <bool IsVertex>
  NEARFIELD_INLINE void offer(const ObbTree& tree, int t) {
    Fetched<Triangle> triangle = tree.triangles[t].triangle;
    const int id = TrackIds ? tree.triangle_ids[t] : 0;
    NEARFIELD_ALWAYS_UNROLL
    for (int plane = 0; plane < brick_side; ++plane) {
      nearest_[plane].offer(squared_distance(triangle, Vec3<Real>{x_, y_, z_[plane]}, IsVertex),
                            [&](int) { return id; });
    }
  }

  /// The brick lies at `corner` of the window.
  NEARFIELD_INLINE void store(const Query& query, const Vec3i& corner) const {
    store_rows(query, corner, nearest_, [&](int plane, int i) { return place(i, plane); });
  }

 private:
  NEARFIELD_INLINE Vec3i place(int element, int plane) const {
    const int i = lanes > 1 ? lane_ : element;
    return {i & 3, i >> 2, plane};
  }

  int lane_;
  Real x_ = 0.0F;
  Real y_ = 0.0F;
  float z_[brick_side];
  Nearest<Real, TrackIds> nearest_[brick_side];
};

}  // namespace nearfield::detail
