// Recognising faces that a file holds more than once.
#pragma once

#include "kernels/sign/fold.hpp"
#include "kernels/sign/predicates.hpp"
#include "kernels/sign/topology.hpp"

namespace nearfield::detail {

/// The faces of the file that one face stands for.
struct Copies {
  int count;
  int net;  ///< how many more of them face as it does than the other way
};

NEARFIELD_INLINE Vec3i sorted(const Vec3i& corners) {
  const int low = min(corners.x, corners.y);
  const int high = max(corners.x, corners.y);
  return {min(low, corners.z), max(low, min(high, corners.z)), max(high, corners.z)};
}

/// 1 or -1: equal for two faces on the same three vertices just when they face the same way.
NEARFIELD_INLINE int handedness(const Vec3i& corners) {
  return ((corners.x < corners.y) != (corners.y < corners.z)) != (corners.z < corners.x) ? 1 : -1;
}

/// Two copies of a quadrilateral that were split along different diagonals make a flat tetrahedron.
struct DoubledQuads {
  static constexpr int none = -1;

  Topology topology;
  const Vec3d* vertices;
  const int* edge_of;  ///< for each side

  /// If `side` is the diagonal of a quadrilateral's first copy: the side of the second copy that
  /// lies along another side of the same face.
  NEARFIELD_INLINE int twin_of(int side) const {
    if (topology.kinds[side] > EdgeKind::irregular) return none;
    const int other = across(side);
    if (other == none) return none;
    const int c = topology.opposite(side);
    const int d = topology.opposite(other);
    // Both faces go round the quadrilateral the same way, so that each finds a twin of its own.
    const bool backward = (topology.from(side) < topology.to(side)) != (c < d);
    const int near = backward ? Topology::after(Topology::after(side)) : Topology::after(side);
    const int far = backward ? Topology::after(side) : Topology::after(Topology::after(side));
    const int twin = side_facing(near, d);
    const int second_twin = side_facing(far, d);
    if (twin == none || second_twin == none) return none;
    if (min(twin, second_twin) < min(side, other)) return none;

    const int pivot = backward ? topology.from(side) : topology.to(side);
    const int diagonal =
        topology.to(twin) == pivot ? Topology::after(Topology::after(twin)) : Topology::after(twin);
    if (across(diagonal) == none || !is_attached(side, other)) return none;
    return is_flat(topology.from(side), topology.to(side), c, d) &&
                   is_flat(c, d, topology.from(side), topology.to(side))
               ? twin
               : none;
  }

 private:
  /// The one other side at this one's edge, if there is just one.
  NEARFIELD_INLINE int across(int side) const {
    const EdgeUse use = topology.use_of(edge_of[side]);
    return use.faces != 2 ? none : use.first == side ? use.second : use.first;
  }

  /// The side at this one's edge whose face has its third corner at `vertex`. An edge with very
  /// many faces is not searched, since each of them would do so.
  NEARFIELD_INLINE int side_facing(int side, int vertex) const {
    int found = none;
    int steps_left = 64;
    for (int other = edge_of[side]; other != Groups::end; other = topology.edges.next[other]) {
      if (--steps_left < 0) return none;
      if (topology.weights[other / 3] != 0 && topology.opposite(other) == vertex) found = other;
    }
    return found;
  }

  /// A tetrahedron on its own is a solid, however flat.
  NEARFIELD_INLINE bool is_attached(int side, int other) const {
    bool attached = false;
    for (int i = 0; i < 3; ++i) {
      attached = attached || topology.kinds[side / 3 * 3 + i] == EdgeKind::non_manifold ||
                 topology.kinds[other / 3 * 3 + i] == EdgeKind::non_manifold;
    }
    return attached;
  }

  /// True if the triangles abc and bad fold by under 45 degrees.
  NEARFIELD_INLINE bool is_flat(int a, int b, int c, int d) const {
    return fold_cosine(vertices, a, b, c, d) < -0.7;
  }
};

}  // namespace nearfield::detail
