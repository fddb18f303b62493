// The vertices that put back the sharp edges and corners of a mesh.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/offset/accuracy.hpp"
#include "kernels/offset/feature.hpp"
#include "library/offset/skin.hpp"
#include "variants/tree/radix_sort.hpp"

namespace nearfield::detail {

/// For each point, the closest face of the skin, or -1 if none is that near.
template <class Exec>
Array<int, Exec> faces_within(const Exec& exec, const Skin<Exec>& skin,
                              const Array<Vec3d, Exec>& points, double reach) {
  const auto faces = uninitialized<int, Exec>("nearfield::offset::closest", points.size());
  const auto distances = uninitialized<float, Exec>("nearfield::offset::gaps", points.size());
  skin.to_faces().answer(
      Samples::list(points.data(), points.extent_int(0)),
      {distances.data(), faces.data(), nullptr, nullptr, static_cast<float>(reach)});
  exec.fence();  // `distances` ends here
  return faces;
}

/// The normal of the face that each vertex lies on. It points to the outside end of its edge.
template <class Exec>
Array<Vec3d, Exec> vertex_normals(const Exec& exec, const Skin<Exec>& skin, double spacing,
                                  const Array<Vec3d, Exec>& vertices, const GridEdge* edges,
                                  const LayerBits* inside) {
  const auto faces = faces_within(exec, skin, vertices, vertex_tolerance * spacing);
  const MeshView<Exec> mesh = skin.faces();
  const auto normals = uninitialized<Vec3d, Exec>("nearfield::offset::normals", vertices.size());
  Kokkos::parallel_for(
      "nearfield::offset::normals", range(exec, normals.size()), KOKKOS_LAMBDA(int vertex) {
        normals(vertex) = {};
        if (faces(vertex) < 0) return;
        const Facet facet = facet_of(mesh.vertices.data(), mesh.triangles(faces(vertex)));
        const Vec3d normal = area_normal(facet);
        const GridEdge edge = edges[vertex];
        const bool leaves = (inside[edge.sample / layer_size] >> edge.sample % layer_size & 1) != 0;
        normals(vertex) = normal * (((normal[edge.axis] > 0) == leaves ? 1 : -1) / length(normal));
      });
  exec.fence();  // `faces` ends here
  return normals;
}

struct FeatureVertex {
  Vec3d place;
  int first_triangle;  ///< of the polygon that it belongs to
};

constexpr std::uint64_t no_key = ~std::uint64_t{0};

/// Moves each place onto the mesh, and clear of the grid's planes. It gets the key of its cell, or
/// `no_key` if it is too far from the mesh.
template <class Exec>
KeyedValues<Exec> settle_on_mesh(const Exec& exec, const Skin<Exec>& skin, const SampleGrid& grid,
                                 const Array<Vec3d, Exec>& places) {
  const double spacing = grid.spacing.x;
  const auto faces = faces_within(exec, skin, places, spacing);
  const MeshView<Exec> mesh = skin.faces();
  const KeyedValues<Exec> cells{
      uninitialized<std::uint64_t, Exec>("nearfield::offset::cells", places.size()),
      uninitialized<int, Exec>("nearfield::offset::features", places.size())};
  Kokkos::parallel_for(
      "nearfield::offset::settle", range(exec, places.size()), KOKKOS_LAMBDA(int i) {
        cells.keys(i) = no_key;
        cells.values(i) = i;
        if (faces(i) < 0) return;
        const Facet facet = facet_of(mesh.vertices.data(), mesh.triangles(faces(i)));
        Vec3d place = places(i) + step_to_triangle(places(i), facet.a, facet.b, facet.c);
        cells.keys(i) = 0;
        for (int axis = 0; axis < 3; ++axis) {
          const auto cell = static_cast<int>((place[axis] - grid.origin[axis]) / spacing);
          const double gap = vertex_clearance * spacing;
          place[axis] = min(max(place[axis], grid.coordinate(axis, cell) + gap),
                            grid.coordinate(axis, cell + 1) - gap);
          cells.keys(i) |= static_cast<std::uint64_t>(cell) << (48 - 16 * axis);
        }
        places(i) = place;
      });
  exec.fence();  // `faces` ends here
  return cells;
}

/// At most one for each polygon. Where several polygons find the same corner, the first keeps it.
template <class Exec>
Array<FeatureVertex, Exec> find_features(const Exec& exec, const Skin<Exec>& skin,
                                         const Level& level, const Contour<Exec>& contour,
                                         const TangentPlanes& planes) {
  const auto feature_at = KOKKOS_LAMBDA(int triangle) {
    const int size = contour.polygon_sizes(triangle);
    if (size == 0) return TangentPlanes::Feature{};
    return planes.feature_of(Polygon::of(&contour.triangles(triangle), size));
  };
  // Few polygons have one, so their places are computed again, and not stored for all.
  const auto is_sharp =
      uninitialized<bool, Exec>("nearfield::offset::is_sharp", contour.triangles.size());
  Kokkos::parallel_for(
      "nearfield::offset::is_sharp", range(exec, is_sharp.size()),
      KOKKOS_LAMBDA(int triangle) { is_sharp(triangle) = feature_at(triangle).found; });
  const auto polygons = indices_where(
      "nearfield::offset::sharp", exec, is_sharp.size(),
      KOKKOS_LAMBDA(int triangle) { return is_sharp(triangle); });
  const int count = polygons.extent_int(0);
  if (count == 0) return {};
  level.memory.require(OffsetMemoryUse::per_feature * count);
  const auto places = uninitialized<Vec3d, Exec>("nearfield::offset::features", count);
  Kokkos::parallel_for(
      "nearfield::offset::features", range(exec, count),
      KOKKOS_LAMBDA(int i) { places(i) = feature_at(polygons(i)).place; });

  KeyedValues<Exec> cells = settle_on_mesh(exec, skin, level.grid, places);
  Arena<Exec> no_room;
  radix_sort(exec, cells, 48, no_room);
  return select_items<FeatureVertex>(
      "nearfield::offset::distinct_features", exec, count,
      KOKKOS_LAMBDA(int i) {
        if (cells.keys(i) == no_key) return false;
        for (int j = i - 1; j >= 0 && cells.keys(j) == cells.keys(i); --j) {
          const Vec3d apart = places(cells.values(i)) - places(cells.values(j));
          if (max_norm(apart) < vertex_clearance * planes.spacing) return false;
        }
        return true;
      },
      KOKKOS_LAMBDA(int i) {
        return FeatureVertex{places(cells.values(i)), polygons(cells.values(i))};
      });
}

}  // namespace nearfield::detail
