// The membranes that close a mesh's holes: the surfaces, away from any face, where the sign changes
// because the winding number passes halfway between two integers.
#pragma once

#include <cmath>

#include "kernels/sign/cap_tree.hpp"
#include "library/offset/marching_cubes.hpp"
#include "variants/tree/mesh_view.hpp"

namespace nearfield::detail {

/// The blocks within a cell of a membrane, and those at the caps. They are found from the top down.
template <class Exec>
Array<Vec3i, Exec> blocks_at_holes(const Exec& exec, const CapTree& caps, const SampleGrid& grid) {
  int side = block_side;
  while (2 * side < max_component(grid.shape)) side *= 2;
  Array<Vec3i, Exec> cubes(Kokkos::view_alloc(exec, "nearfield::offset::root"), 1);
  for (; side >= block_side; side /= 2) {
    const auto part = KOKKOS_LAMBDA(int i) { return cubes(i / 8) + octant(i % 8) * side; };
    const auto kept = uninitialized<bool, Exec>("nearfield::offset::at_hole", 8 * cubes.size());
    Kokkos::parallel_for(
        "nearfield::offset::at_hole", uneven_range(exec, kept.size(), 8), KOKKOS_LAMBDA(int i) {
          const Vec3d half = grid.spacing * (0.5 * (side - 1));
          const Ball ball{grid.position(part(i)) + half, length(half + grid.spacing)};
          kept(i) =
              max_component(part(i) - grid.shape) < 0 && !caps.rounded_beyond_doubt(ball).settled;
        });
    cubes = select_items<Vec3i>(
        "nearfield::offset::holes", exec, kept.size(), KOKKOS_LAMBDA(int i) { return kept(i); },
        part);
  }
  return sorted_blocks(exec, cubes);
}

/// As triangles of marching cubes. `level` is at 0, and measures to the faces.
template <class Exec>
MeshView<Exec> find_membranes(const Exec& exec, const Level& level, const CapTree& caps) {
  const auto sampled = sample_level(exec, level, blocks_at_holes(exec, caps, level.grid));
  const Contour<Exec> contour = march_cubes(exec, sampled, level.memory);
  const int count = contour.edges.extent_int(0);
  const BlockLayers layers = sampled.layers();
  const auto vertices = uninitialized<Vec3d, Exec>("nearfield::offset::membranes", count);
  const auto in_hole = uninitialized<bool, Exec>("nearfield::offset::in_hole", count);
  Kokkos::parallel_for(
      "nearfield::offset::membranes", uneven_range(exec, count), KOKKOS_LAMBDA(int vertex) {
        const GridEdge edge = contour.edges(vertex);
        const int samples[] = {edge.sample, layers.beside(edge.sample, step_along(edge.axis))};
        Vec3d ends[2];
        double values[2];
        for (int i = 0; i < 2; ++i) {
          ends[i] = level.grid.position(layers.index(samples[i]));
          values[i] = level.value(sampled.distances(samples[i]));
        }
        // With a face between them, the two distances could not add up to more than a cell.
        in_hole(vertex) = abs(values[0] - values[1]) > 1 + vertex_tolerance;
        for (int i = 0; i < 2 && in_hole(vertex); ++i) {
          const double winding = caps.estimate({ends[i], 0}, 1e-4).value;
          values[i] = winding - ::floor(winding) - 0.5;
        }
        double share = values[0] == values[1] ? 0.5 : values[0] / (values[0] - values[1]);
        if (in_hole(vertex)) share = caps.share_to_floor(ends[0], ends[1], share);
        vertices(vertex) = ends[0] + (ends[1] - ends[0]) * min(max(share, 0.0), 1.0);
      });
  const Vec3i* triangles = contour.triangles.data();
  return {vertices, select_items<Vec3i>(
                        "nearfield::offset::membranes", exec, contour.triangles.size(),
                        KOKKOS_LAMBDA(int t) {
                          return in_hole(triangles[t].x) || in_hole(triangles[t].y) ||
                                 in_hole(triangles[t].z);
                        },
                        KOKKOS_LAMBDA(int t) { return triangles[t]; })};
}

}  // namespace nearfield::detail
