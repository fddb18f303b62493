// The triangles between the inside samples and the outside ones, before their vertices are placed.
#pragma once

#include <cstdint>

#include "library/offset/cube_cases.hpp"
#include "library/offset/sampled_level.hpp"

namespace nearfield::detail {

template <class Exec>
struct Contour {
  Array<GridEdge, Exec> edges;  ///< the one that each vertex lies on
  Array<Vec3i, Exec> triangles;
  /// For the first triangle of each polygon, how many corners that has. For the others, 0.
  Array<std::uint8_t, Exec> polygon_sizes;
};

template <class Exec>
Array<CubeCase, Exec> upload_cube_cases(const Exec& exec) {
  const auto& table = cube_cases();
  const auto cases = uninitialized<CubeCase, Exec>("nearfield::offset::cases", table.size());
  Kokkos::deep_copy(exec, cases,
                    Kokkos::View<const CubeCase*, Kokkos::HostSpace>(table.data(), table.size()));
  return cases;
}

template <class Exec>
Contour<Exec> march_cubes(const Exec& exec, const SampledLevel<Exec>& sampled,
                          const MemoryGuard& memory) {
  const BlockLayers layers = sampled.layers();
  const LayerBits* inside = sampled.inside.data();
  const int layer_count = sampled.inside.extent_int(0);
  const auto cases = upload_cube_cases(exec);
  constexpr int chunk = 1024;  // Most layers are empty, and cost less than handing them out.

  const auto crossed = uninitialized<CrossedEdges, Exec>("nearfield::offset::crossed", layer_count);
  const Places<Exec> vertices = number_items(
      "nearfield::offset::number_vertices", exec, layer_count,
      KOKKOS_LAMBDA(int layer) {
        crossed(layer) = CrossedEdges::of(layers, inside, layer);
        return crossed(layer).count();
      },
      chunk);
  const Places<Exec> triangles = number_items(
      "nearfield::offset::number_triangles", exec, layer_count,
      KOKKOS_LAMBDA(int layer) {
        int count = 0;
        for_each_cut_cube(layers, inside, layer,
                          [&](int, int number) { count += cases(number).triangles; });
        return count;
      },
      chunk);

  memory.require(OffsetMemoryUse::per_vertex * vertices.total +
                 OffsetMemoryUse::per_triangle * triangles.total);
  const Contour<Exec> contour{
      uninitialized<GridEdge, Exec>("nearfield::offset::edges", vertices.total),
      uninitialized<Vec3i, Exec>("nearfield::offset::triangles", triangles.total),
      uninitialized<std::uint8_t, Exec>("nearfield::offset::polygon_sizes", triangles.total)};
  Kokkos::parallel_for(
      "nearfield::offset::edges", range(exec, layer_count), KOKKOS_LAMBDA(int layer) {
        int vertex = vertices.first(layer);
        for (int axis = 0; axis < 3; ++axis) {
          for (LayerBits left = crossed(layer).along[axis]; left != 0; left &= left - 1) {
            contour.edges(vertex++) = {layer * layer_size + lowest_bit(left), axis};
          }
        }
      });
  Kokkos::parallel_for(
      "nearfield::offset::triangles", uneven_range(exec, layer_count, chunk),
      KOKKOS_LAMBDA(int layer) {
        int triangle = triangles.first(layer);
        for_each_cut_cube(layers, inside, layer, [&](int cube, int number) {
          const CubeCase& cube_case = cases(number);
          const CubeEdge* edge = cube_case.edges;
          const auto next_vertex = [&] {
            const int sample = layers.beside(cube, octant(edge->corner));
            const int owner = sample / layer_size;
            return vertices.first(owner) + crossed(owner).rank((edge++)->axis, sample % layer_size);
          };
          for (int polygon = 0; polygon < cube_case.polygons; ++polygon) {
            const std::uint8_t size = cube_case.sizes[polygon];
            Vec3i corners{next_vertex(), 0, next_vertex()};
            for (int i = 2; i < size; ++i, ++triangle) {
              corners = {corners.x, corners.z, next_vertex()};
              contour.triangles(triangle) = corners;
              contour.polygon_sizes(triangle) = i == 2 ? size : 0;
            }
          }
        });
      });
  exec.fence();  // the work arrays end here
  return contour;
}

}  // namespace nearfield::detail
