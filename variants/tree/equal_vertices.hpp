// Finding the vertices that lie at equal positions.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/tree/position_table.hpp"
#include "portability/loops.hpp"

namespace nearfield::detail {

/// Gives each vertex the number of the first at its position. The `table` must be vacant.
template <class Exec>
static void name_equal_vertices(const std::string& label, const Exec& exec, const Vec3d* vertices,
                                int count, const PositionTable& table, int* names) {
  Kokkos::parallel_for(
      label + "::weld", range(exec, count), KOKKOS_LAMBDA(int vertex) {
        table.expect(vertices[min(vertex + PositionTable::look_ahead, count - 1)]);
        names[vertex] =
            static_cast<int>(table.enter(vertex, [&](int item) { return vertices[item]; }));
      });
  Kokkos::parallel_for(
      label + "::name", range(exec, count), KOKKOS_LAMBDA(int vertex) {
        names[vertex] = table.first_in(static_cast<std::uint32_t>(names[vertex]));
      });
}

}  // namespace nearfield::detail
