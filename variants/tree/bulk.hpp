// Where most of a mesh lies. Its box does not tell, if a stray face has stretched that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "kernels/geometry/facet.hpp"
#include "portability/loops.hpp"
#include "portability/views.hpp"

namespace nearfield::detail {

/// A cube that holds about half of a mesh's corners.
struct Bulk {
  Vec3d centre;
  double radius;

  Box<double> grown(double factor) const {
    const Vec3d half = Vec3d{1, 1, 1} * (factor * radius);
    return {centre - half, centre + half};
  }
};

/// By the medians of a fixed choice of corners. It is static for the reason given in
/// portability/loops.hpp.
template <class Exec>
static Bulk find_bulk(const Exec& exec, const Facets& facets, int count) {
  constexpr int chosen = 255;
  const auto corners = uninitialized<Vec3d, Exec>("nearfield::mesh::bulk", chosen);
  Kokkos::parallel_for(
      "nearfield::mesh::bulk", range(exec, chosen), KOKKOS_LAMBDA(int i) {
        // Steps of the golden ratio are even, and keep in step with no pattern in the mesh.
        const std::uint64_t share = (i * std::uint64_t{0x9e3779b9}) & 0xffffffff;
        const Facet facet = facets[static_cast<int>(share * count >> 32)];
        corners(i) = i % 3 == 0 ? facet.a : i % 3 == 1 ? facet.b : facet.c;
      });
  const std::vector<Vec3d> on_host = download(exec, corners, 0, chosen);

  const auto median = [&](const auto& value_of) {
    std::vector<double> values(chosen);
    std::transform(on_host.begin(), on_host.end(), values.begin(), value_of);
    std::nth_element(values.begin(), values.begin() + chosen / 2, values.end());
    return values[chosen / 2];
  };
  Vec3d centre{};
  for (int axis = 0; axis < 3; ++axis) {
    centre[axis] = median([&](const Vec3d& corner) { return corner[axis]; });
  }
  return {centre, median([&](const Vec3d& corner) { return max_norm(corner - centre); })};
}

}  // namespace nearfield::detail
