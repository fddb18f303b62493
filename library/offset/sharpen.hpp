// Working the feature vertices into a surface. Each becomes the centre of its polygon's fan. Then
// the sides that cut across a sharp edge are flipped, so that they run along it.
#pragma once

#include <cstdint>

#include "library/offset/features.hpp"

namespace nearfield::detail {

template <class Exec>
struct SurfaceArrays {
  Array<Vec3d, Exec> vertices;
  Array<Vec3i, Exec> triangles;
};

/// The polygons that have a feature vertex. Side i of the f-th has the number 7 f + i.
struct FeatureFans {
  const FeatureVertex* features;
  const Vec3i* old_triangles;
  const std::uint8_t* polygon_sizes;
  int old_vertex_count;
  int old_triangle_count;

  NEARFIELD_INLINE Polygon polygon(int side) const {
    const int first = features[side / most_polygon_corners].first_triangle;
    return Polygon::of(old_triangles + first, polygon_sizes[first]);
  }
  NEARFIELD_INLINE int centre(int side) const {
    return old_vertex_count + side / most_polygon_corners;
  }
  /// A fan from the centre has two triangles more than one from a corner. They go at the end.
  NEARFIELD_INLINE int triangle(int side) const {
    const int feature = side / most_polygon_corners;
    const int i = side % most_polygon_corners;
    return i < 2 ? old_triangle_count + 2 * feature + i : features[feature].first_triangle + i - 2;
  }
};

/// Whether a triangle is tall enough to survive rounding, and does not face against that normal.
NEARFIELD_INLINE bool is_sound(const Facet& facet, const Vec3d& normal, double spacing) {
  const Vec3d area = area_normal(facet);
  return dot(area, normal) > vertex_clearance * spacing * length(facet.box().sides());
}

/// `sides` are sorted by their ends, so the two copies of a side lie together.
template <class Exec>
void flip_sides(const Exec& exec, const FeatureFans& fans, const KeyedValues<Exec>& sides,
                const TangentPlanes& planes, const SurfaceArrays<Exec>& surface) {
  Kokkos::parallel_for(
      "nearfield::offset::flip", range(exec, sides.keys.extent_int(0) - 1), KOKKOS_LAMBDA(int i) {
        if (sides.keys(i) == no_key || sides.keys(i) != sides.keys(i + 1)) return;
        const int left = sides.values(i);
        const int right = sides.values(i + 1);
        // Two sides between the same polygons would flip to the same edge.
        if (fans.polygon(left).corners_shared_with(fans.polygon(right)) != 2) return;
        const Vec3i old = surface.triangles(fans.triangle(left));
        if (dot(planes.normals[old.y], planes.normals[old.z]) > sharp_cosine) return;
        const Vec3i first{old.y, fans.centre(right), old.x};
        const Vec3i second{old.z, old.x, fans.centre(right)};
        const auto sound = [&](const Vec3i& corners) {
          return is_sound(facet_of(surface.vertices.data(), corners), planes.normals[corners.x],
                          planes.spacing);
        };
        if (!sound(first) || !sound(second)) return;
        surface.triangles(fans.triangle(left)) = first;
        surface.triangles(fans.triangle(right)) = second;
      });
}

template <class Exec>
SurfaceArrays<Exec> sharpen(const Exec& exec, const Skin<Exec>& skin, const Level& level,
                            const LayerBits* inside, const Contour<Exec>& contour,
                            const Array<Vec3d, Exec>& vertices) {
  const double spacing = level.spacing();
  level.memory.require(OffsetMemoryUse::per_normal * vertices.extent_int(0));
  const auto normals = vertex_normals(exec, skin, spacing, vertices, contour.edges.data(), inside);
  const TangentPlanes planes{vertices.data(), normals.data(), spacing};
  const auto features = find_features(exec, skin, level, contour, planes);
  const int count = features.extent_int(0);
  if (count == 0) return {vertices, contour.triangles};

  const FeatureFans fans{features.data(), contour.triangles.data(), contour.polygon_sizes.data(),
                         vertices.extent_int(0), contour.triangles.extent_int(0)};
  level.memory.require(OffsetMemoryUse::per_vertex * fans.old_vertex_count +
                       OffsetMemoryUse::per_triangle * fans.old_triangle_count +
                       OffsetMemoryUse::per_feature * count);
  const SurfaceArrays<Exec> surface{
      uninitialized<Vec3d, Exec>("nearfield::offset::vertices", fans.old_vertex_count + count),
      uninitialized<Vec3i, Exec>("nearfield::offset::triangles",
                                 fans.old_triangle_count + 2 * count)};
  Kokkos::deep_copy(exec, Array<Vec3d, Exec>(surface.vertices.data(), vertices.size()), vertices);
  Kokkos::deep_copy(exec, Array<Vec3i, Exec>(surface.triangles.data(), contour.triangles.size()),
                    contour.triangles);

  const int side_count = most_polygon_corners * count;
  KeyedValues<Exec> sides{uninitialized<std::uint64_t, Exec>("nearfield::offset::ends", side_count),
                          uninitialized<int, Exec>("nearfield::offset::sides", side_count)};
  Kokkos::parallel_for(
      "nearfield::offset::fans", range(exec, side_count), KOKKOS_LAMBDA(int side) {
        const Polygon polygon = fans.polygon(side);
        const int i = side % most_polygon_corners;
        sides.keys(side) = no_key;
        sides.values(side) = side;
        if (i >= polygon.size) return;
        const int from = polygon.corners[i];
        const int to = polygon.after(i);
        if (i == 0)
          surface.vertices(fans.centre(side)) = features(side / most_polygon_corners).place;
        surface.triangles(fans.triangle(side)) = {fans.centre(side), from, to};
        sides.keys(side) = static_cast<std::uint64_t>(min(from, to)) << 32 | max(from, to);
      });
  Arena<Exec> no_room;
  radix_sort(exec, sides, key_bits, no_room);
  flip_sides(exec, fans, sides, planes, surface);
  exec.fence();  // the work arrays end here
  return surface;
}

}  // namespace nearfield::detail
