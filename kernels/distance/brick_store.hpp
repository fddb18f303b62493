// Storing some of a brick's answers at once.
#pragma once

#include <cstdint>

#include "kernels/distance/nearest.hpp"
#include "kernels/distance/parts.hpp"

namespace nearfield::detail {

/// Element i of a row of answers belongs to the sample at place_of(row, i) in the brick at `corner`
/// of the window.
template <class Real, bool TrackIds, int Rows, class PlaceOf>
NEARFIELD_INLINE void store_rows(const Query& shared, const Vec3i& corner,
                                 const Nearest<Real, TrackIds> (&rows)[Rows],
                                 const PlaceOf& place_of) {
  const Query query = shared;  // a copy, which the compiler need not read again after every store
  const Window& window = query.samples.window;
  const std::int64_t first = window.offset(corner + place_of(0, 0));
  const bool whole = within(corner + octant(7) * (brick_side - 1), window.shape);
  NEARFIELD_ALWAYS_UNROLL
  for (int row = 0; row < Rows; ++row) {
    float lengths[elements<Real>];
    NEARFIELD_KEEP_AS_VECTOR
    for (int i = 0; i < elements<Real>; ++i) {
      lengths[i] = query.frame.world_length(::sqrtf(element(rows[row].squared, i)));
    }
    NEARFIELD_ALWAYS_UNROLL
    for (int i = 0; i < elements<Real>; ++i) {
      if (!whole && !within(corner + place_of(row, i), window.shape)) continue;
      const std::int64_t offset = first + window.offset(place_of(row, i) - place_of(0, 0));
      query.store_length<TrackIds>(offset, lengths[i], rows[row].id[i]);
    }
  }
}

}  // namespace nearfield::detail
