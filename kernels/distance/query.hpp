// One call, as a distance kernel sees it.
#pragma once

#include <cstdint>

#include "kernels/distance/frame.hpp"
#include "kernels/distance/results.hpp"
#include "kernels/distance/rounding.hpp"
#include "kernels/geometry/facet.hpp"
#include "kernels/geometry/samples.hpp"

namespace nearfield::detail {

/// Kernels compute in floats, in the mesh's frame. This takes samples into it, and results out.
struct Query {
  Samples samples;
  Results results;
  Frame frame;
  Tolerance tolerance;
  Facets mesh;
  bool to_vertices = false;  ///< whether every triangle is a lone vertex

  NEARFIELD_INLINE Vec3f point(std::int64_t offset) const {
    return frame.local(samples.position(offset));
  }

  /// Just past the band: a search need not look farther.
  NEARFIELD_INLINE float reach() const {
    const double local = min(frame.local_length(double{results.band}), 1e18);
    return static_cast<float>(max(local, 1e-18)) * (1 + margin);
  }
  NEARFIELD_INLINE float squared_reach() const { return reach() * reach(); }

  NEARFIELD_INLINE void store(std::int64_t offset, float squared, int id) const {
    store_length(offset, frame.world_length(::sqrtf(squared)), id);
  }
  template <bool MayTrackIds = true>
  NEARFIELD_INLINE void store_length(std::int64_t offset, float length, int id) const {
    results.distance[offset] = min(length, results.band);
    if (MayTrackIds && results.closest != nullptr)
      results.closest[offset] = length <= results.band ? id : -1;
  }

  NEARFIELD_INLINE float stored_distance(std::int64_t offset) const {
    return frame.local_length(results.distance[offset]);
  }
  NEARFIELD_INLINE bool doubts(std::int64_t offset) const {
    return tolerance.doubts(point(offset), stored_distance(offset));
  }
};

}  // namespace nearfield::detail
