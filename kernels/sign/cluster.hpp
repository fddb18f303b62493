// What is kept of a cluster of triangles, to tell its solid angle from afar.
#pragma once

#include "kernels/geometry/facet.hpp"

namespace nearfield::detail {

/// In the place of a cap's boundary sides, this marks a floor. It closes its hole as a face of the
/// mesh would, so it is no part of the caps' winding number. It only keeps its box, since the sign
/// changes there.
constexpr int floor_mark = 8;

struct Cluster {
  Box<double> box;
  Vec3d centre;  ///< of its area
  Vec3d dipole;  ///< the integral of the normal n
  /// With d the offset from the centre, the integrals of n.x d.x and its like, and of
  /// n.y d.z + n.z d.y and its like.
  Vec3d straight;
  Vec3d mixed;
  double area;
  double spread;    ///< the integral of |d|^2
  double boundary;  ///< the length of those sides that lie on a boundary loop

  NEARFIELD_INLINE static Cluster of(const Facet& facet, int boundary_sides) {
    const Vec3d sides[] = {facet.b - facet.a, facet.c - facet.b, facet.a - facet.c};
    const Vec3d dipole = area_normal(facet) * 0.5;
    const Vec3d centre = facet.a + (sides[0] - sides[2]) * (1.0 / 3);
    if (boundary_sides == floor_mark) return {facet.box(), centre, {}, {}, {}, 0, 0, 0};
    Cluster cluster{facet.box(), centre, dipole, {}, {}, length(dipole), 0, 0};
    for (int i = 0; i < 3; ++i) {
      cluster.spread += cluster.area * dot(sides[i], sides[i]) / 36;
      if ((boundary_sides >> i & 1) != 0) cluster.boundary += length(sides[i]);
    }
    return cluster;
  }

  NEARFIELD_INLINE static Cluster merge(const Cluster& a, const Cluster& b) {
    const double share = b.area > 0 ? b.area / (a.area + b.area) : 0;
    Cluster cluster{a.box, a.centre + (b.centre - a.centre) * share, {}, {}, {}, 0, 0, 0};
    cluster.add(a);
    cluster.add(b);
    return cluster;
  }

  /// The solid angle at `point`, to first order in d. From `gap` away from the box it is out by at
  /// most 3 spread / gap^4, since third derivatives of 1 / r are at most 6 / r^4.
  NEARFIELD_INLINE double angle_from_afar(const Vec3d& point) const {
    const Vec3d r = centre - point;
    const double inverse_square = 1 / dot(r, r);
    const double trace = straight.x + straight.y + straight.z;
    const double along = dot(straight, {r.x * r.x, r.y * r.y, r.z * r.z}) +
                         dot(mixed, {r.y * r.z, r.z * r.x, r.x * r.y});
    return (dot(dipole, r) + trace - 3 * along * inverse_square) * inverse_square *
           ::sqrt(inverse_square);
  }

  NEARFIELD_INLINE void add(const Cluster& part) {
    const Vec3d n = part.dipole;
    const Vec3d d = part.centre - centre;
    box.include(part.box);
    dipole = dipole + n;
    straight = straight + part.straight + Vec3d{n.x * d.x, n.y * d.y, n.z * d.z};
    mixed = mixed + part.mixed +
            Vec3d{n.y * d.z + n.z * d.y, n.z * d.x + n.x * d.z, n.x * d.y + n.y * d.x};
    area += part.area;
    spread += part.spread + part.area * dot(d, d);
    boundary += part.boundary;
  }
};

}  // namespace nearfield::detail
