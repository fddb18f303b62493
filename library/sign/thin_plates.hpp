// Stitching brings the two copies of a two-sided face onto the same vertices, and also the two
// sides of a thin plate. Only the plate's are further apart than rounding explains.
#pragma once

#include <cmath>
#include <cstdint>

#include "library/sign/stitching.hpp"

namespace nearfield::detail {

/// A generous bound on how far rounding has moved a corner. It goes by the nearest corner to each
/// stitched vertex, which is on the same side of a plate.
template <class Exec>
double estimate_rounding(const Exec& exec, const WeldedMesh<Exec>& welded, const int* stitched_to) {
  const Vec3d* vertices = welded.mesh.vertices.data();
  const auto least = uninitialized<int, Exec>("nearfield::repair::least_gaps", welded.vertices);
  Kokkos::deep_copy(exec, least, not_loose);
  Kokkos::parallel_for(
      "nearfield::repair::least_gaps", range(exec, welded.vertices), KOKKOS_LAMBDA(int vertex) {
        const double gap = max_norm(vertices[vertex] - vertices[stitched_to[vertex]]);
        if (gap != 0) Kokkos::atomic_fetch_min(&least(stitched_to[vertex]), exponent_of(gap));
      });
  const LoopTotals<2> totals = totals_of<2>(
      "nearfield::repair::rounding", exec, welded.vertices,
      KOKKOS_LAMBDA(int vertex, LoopTotals<2>& sums) {
        if (least(vertex) == not_loose) return;
        sums.of[0] += least(vertex);
        sums.of[1] += 1;
      });
  return std::ldexp(64.0, mean_exponent(totals));
}

/// Gives the file's corners back to each face that stitching has moved by more than rounding, so
/// that it is no copy of another. Returns how many those are.
template <class Exec>
std::int64_t unstitch_plates(const Exec& exec, const WeldedMesh<Exec>& welded,
                             const int* stitched_to) {
  const double rounding = estimate_rounding(exec, welded, stitched_to);
  const Vec3d* vertices = welded.mesh.vertices.data();
  const Vec3i* triangles = welded.mesh.triangles.data();
  int* corners = welded.corners.data();
  return total_of(
      "nearfield::repair::unstitch_plates", exec, welded.faces, KOKKOS_LAMBDA(int face) {
        const Vec3i read = triangles[face];
        double gap = 0;
        double size = 0;
        for (int i = 0; i < 3; ++i) {
          gap = max(gap, max_norm(vertices[read[i]] - vertices[stitched_to[read[i]]]));
          size = max(size, max_norm(vertices[read[i]] - vertices[read[(i + 1) % 3]]));
        }
        if (gap <= min(rounding, 0x1p-10 * size)) return 0;
        for (int i = 0; i < 3; ++i) corners[3 * face + i] = read[i];
        return 1;
      });
}

}  // namespace nearfield::detail
