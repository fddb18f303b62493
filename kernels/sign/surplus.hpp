// The triangles that a row's crossings count, but that are no part of the winding number.
#pragma once

#include <cstdint>

#include "kernels/geometry/facet.hpp"

namespace nearfield::detail {

/// The caps of the holes, and then the pieces of eaves. The arrays are those of RepairedMesh.
struct Surplus {
  const Vec3d* vertices;
  const Vec3i* caps;
  const std::uint8_t* boundary_sides_of_caps;
  const Facet* eaves;
  int cap_count;
  int eave_count;

  NEARFIELD_INLINE int count() const { return cap_count + eave_count; }
  NEARFIELD_INLINE Facet facet(int i) const {
    return i < cap_count ? facet_of(vertices, caps[i]) : eaves[i - cap_count];
  }
  NEARFIELD_INLINE int boundary_sides(int i) const {
    return i < cap_count ? boundary_sides_of_caps[i] : 0b111;
  }
};

}  // namespace nearfield::detail
