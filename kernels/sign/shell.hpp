// The repaired mesh, with ribbons across its cracks and caps on its holes: a closed surface.
#pragma once

#include <cstdint>

#include "kernels/sign/crossing.hpp"

namespace nearfield::detail {

/// Its faces are the mesh's triangles, and then the caps.
struct Shell {
  const Vec3d* vertices;
  const Vec3i* triangles;
  const std::int8_t* weights;
  const int* stitched_to;  ///< as in RepairedMesh; null if there are no stitches
  const Vec3i* caps;
  int triangle_count;
  int cap_count;

  NEARFIELD_INLINE int faces() const { return triangle_count + cap_count; }
  NEARFIELD_INLINE int weight(int face) const { return face < triangle_count ? weights[face] : 1; }
  NEARFIELD_INLINE Vec3i corners(int face) const {
    return face < triangle_count ? triangles[face] : caps[face - triangle_count];
  }
  NEARFIELD_INLINE Facet facet(int face) const { return facet_of(vertices, corners(face)); }

  // Stitching moves no face, or signs would be wrong very near it. Instead a ribbon of two
  // triangles leads from each side to where the stitched side lies. Piece 0 is the face itself.

  NEARFIELD_INLINE int pieces(int face) const {
    return stitched_to != nullptr && face < triangle_count ? 7 : 1;
  }

  NEARFIELD_INLINE Facet piece(int face, int number) const {
    const Vec3i own = corners(face);
    if (number == 0) return facet_of(vertices, own);
    const Vec3i from_side = number <= 2   ? own
                            : number <= 4 ? Vec3i{own.y, own.z, own.x}
                                          : Vec3i{own.z, own.x, own.y};
    const int a = from_side.x;
    const int b = from_side.y;
    // The short side comes first, since row_crossing() tests it last and it is slow to test.
    return facet_of(vertices, number % 2 == 1 ? Vec3i{a, stitched_to[a], b}
                                              : Vec3i{stitched_to[b], b, stitched_to[a]});
  }

  /// Its corners and those of this triangle are all the corners of a face's pieces.
  NEARFIELD_INLINE Facet stitched_facet(int face) const {
    const Vec3i own = corners(face);
    if (pieces(face) == 1) return facet_of(vertices, own);
    return facet_of(vertices, {stitched_to[own.x], stitched_to[own.y], stitched_to[own.z]});
  }

  /// Around all of a face's pieces.
  NEARFIELD_INLINE Box<double> box(int face) const {
    Box<double> all = facet(face).box();
    if (pieces(face) != 1) all.include(stitched_facet(face).box());
    return all;
  }
};

}  // namespace nearfield::detail
