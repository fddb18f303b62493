// Joining boundary vertices that nearly coincide. A soup whose corners differ by rounding would
// otherwise need rays and a cap for every face.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/geometry/facet.hpp"
#include "library/lists.hpp"
#include "library/sign/welding.hpp"

namespace nearfield::detail {

/// Sizes are powers of two here, and go by their exponents. This one marks a vertex that is not on
/// the boundary, or has been joined to another.
constexpr int not_loose = 1 << 20;

/// Gives each boundary vertex the size of the shortest side that a face with its boundary edges
/// has. Returns the mean of those faces' sizes, which no outlier sways.
template <class Exec>
int measure_boundary(const Exec& exec, const WeldedMesh<Exec>& welded,
                     const Array<int, Exec>& sizes) {
  const Topology topology = welded.topology();
  const Vec3d* vertices = welded.mesh.vertices.data();
  Kokkos::deep_copy(exec, sizes, not_loose);
  const LoopTotals<2> totals = totals_of<2>(
      "nearfield::repair::measure_boundary", exec, welded.faces,
      KOKKOS_LAMBDA(int face, LoopTotals<2>& sums) {
        const auto is_boundary = [&](int i) {
          return topology.kinds[3 * face + i % 3] == EdgeKind::boundary;
        };
        if (!topology.counts(face) || !(is_boundary(0) || is_boundary(1) || is_boundary(2))) return;
        const Facet f = facet_of(vertices, topology.corners_of(face));
        const double sides[] = {max_norm(f.b - f.a), max_norm(f.c - f.b), max_norm(f.a - f.c)};
        for (int i = 0; i < 3; ++i) {
          if (!is_boundary(i) && !is_boundary(i + 2)) continue;
          const int size = ::ilogb(min(sides[i], sides[(i + 2) % 3]));
          int* least = &sizes(topology.from(3 * face + i));
          if (size < *least) Kokkos::atomic_fetch_min(least, size);
        }
        sums.of[0] += ::ilogb(min(sides[0], min(sides[1], sides[2])));
        sums.of[1] += 1;
      });
  return static_cast<int>(std::floor(static_cast<double>(totals.of[0]) /
                                     static_cast<double>(max<std::int64_t>(totals.of[1], 1))));
}

/// Cubes whose side is 2^size, shifted along the diagonal by a share of that.
struct StitchGrid {
  int size;
  double cells_per_unit;
  double shift;

  StitchGrid(int exponent, double by)
      : size(exponent), cells_per_unit(std::ldexp(1.0, -exponent)), shift(by) {}

  NEARFIELD_INLINE Vec3d place(const Vec3d& point) const {
    return point * cells_per_unit + Vec3d{shift, shift, shift};
  }
  NEARFIELD_INLINE Vec3d cell(const Vec3d& point) const {
    // The sum rounds to a whole number. Without SSE4, floor() would be a call into the library.
    constexpr Vec3d large{0x3p51, 0x3p51, 0x3p51};
    return (place(point) + large) - large;
  }
  /// In cells.
  NEARFIELD_INLINE double to_wall(const Vec3d& point) const {
    return 0.5 - max_norm(place(point) - cell(point));
  }
  /// A vertex with a side under four cells long waits for a finer grid.
  NEARFIELD_INLINE bool is_too_coarse_for(int vertex_size) const { return vertex_size < size + 2; }
};

struct VertexList {
  const int* items;  ///< null for all
  int count;

  NEARFIELD_INLINE int operator[](int i) const { return items != nullptr ? items[i] : i; }
};

struct Joining {
  std::int64_t joined;
  std::int64_t waiting;
  /// How far in cells a cluster may be thought to reach: far more than the joined ones do.
  double reach;
};

/// Joins the loose vertices of a `list` in each cell to the first of them. `slots` is for its work.
template <class Exec>
Joining join_in_cells(const Exec& exec, const WeldedMesh<Exec>& welded, VertexList list, int* sizes,
                      std::uint32_t* slots, std::int64_t most_loose, const StitchGrid& grid) {
  const Vec3d* vertices = welded.mesh.vertices.data();
  int* names = welded.names.data();
  const PositionTable table = welded.vacant_table(
      exec, welded.slots_for_vertices(min<std::int64_t>(most_loose, list.count)));
  Kokkos::parallel_for(
      "nearfield::repair::cells", range(exec, list.count), KOKKOS_LAMBDA(int i) {
        if (sizes[list[i]] == not_loose || grid.is_too_coarse_for(sizes[list[i]])) return;
        prefetch(vertices + list[min(i + 2 * PositionTable::look_ahead, list.count - 1)]);
        table.expect(grid.cell(vertices[list[min(i + PositionTable::look_ahead, list.count - 1)]]));
        slots[i] = table.enter(list[i], [&](int item) { return grid.cell(vertices[item]); });
      });
  constexpr int joined = 0, waiting = 1, measured = 2, gaps = 3;
  constexpr double gap_unit = 0x1p-24;
  const LoopTotals<4> totals = totals_of<4>(
      "nearfield::repair::join", exec, list.count, KOKKOS_LAMBDA(int i, LoopTotals<4>& sums) {
        const int vertex = list[i];
        if (sizes[vertex] == not_loose) return;
        if (grid.is_too_coarse_for(sizes[vertex])) {
          sums.of[waiting] += 1;
        } else if (const int first = table.slots[slots[i]]; first != vertex) {
          names[vertex] = first;
          sizes[vertex] = not_loose;
          sums.of[joined] += 1;
          if (i % 61 != 0) return;
          const double gap = max_norm(vertices[vertex] - vertices[first]) * grid.cells_per_unit;
          sums.of[measured] += 1;
          sums.of[gaps] += 1 + static_cast<std::int64_t>(gap / gap_unit);
        }
      });
  const double reach = totals.of[measured] < 64
                           ? 1
                           : 8 * gap_unit * static_cast<double>(totals.of[gaps]) /
                                 static_cast<double>(totals.of[measured]);
  return {totals.of[joined], totals.of[waiting], reach};
}

/// Renames the corners, and returns RepairedMesh::stitched_to. The edges are then out of date.
template <class Exec>
Array<int, Exec> rename_stitched(const Exec& exec, const WeldedMesh<Exec>& welded) {
  const auto stitched_to = uninitialized<int, Exec>("nearfield::repair::stitches", welded.vertices);
  const int* names = welded.names.data();
  Kokkos::parallel_for(
      "nearfield::repair::stitches", range(exec, welded.vertices), KOKKOS_LAMBDA(int vertex) {
        int name = vertex;
        while (names[name] != name) name = names[name];
        stitched_to(vertex) = name;
      });
  int* corners = welded.corners.data();
  Kokkos::parallel_for(
      "nearfield::repair::rename_stitched", range(exec, welded.sides()),
      KOKKOS_LAMBDA(int side) { corners[side] = stitched_to(corners[side]); });
  return stitched_to;
}

/// Returns how many vertices it joined to another, in `names`.
template <class Exec>
std::int64_t stitch(const Exec& exec, const WeldedMesh<Exec>& welded, std::int64_t boundary_edges) {
  const auto sizes = uninitialized<int, Exec>("nearfield::repair::sizes", welded.vertices);
  const auto slots =
      uninitialized<std::uint32_t, Exec>("nearfield::repair::cells", welded.vertices);
  const int typical = measure_boundary(exec, welded, sizes);
  const Vec3d* vertices = welded.mesh.vertices.data();
  std::int64_t joined = 0;
  const auto join = [&](VertexList list, const StitchGrid& grid) {
    const Joining done = join_in_cells(exec, welded, list, sizes.data(), slots.data(),
                                       2 * boundary_edges - joined, grid);
    joined += done.joined;
    return done;
  };

  Array<int, Exec> still_loose;
  VertexList loose{nullptr, welded.vertices};
  for (int cell_size = typical - 5; cell_size >= typical - 13; cell_size -= 4) {
    const StitchGrid grid(cell_size, 0.1);
    const Joining first = join(loose, grid);
    still_loose = select_items<int>(
        "nearfield::repair::loose", exec, loose.count,
        KOKKOS_LAMBDA(int i) { return sizes(loose[i]) != not_loose; },
        KOKKOS_LAMBDA(int i) { return loose[i]; });
    loose = {still_loose.data(), static_cast<int>(still_loose.size())};

    // A wall may have cut a cluster. Of four grids shifted along the diagonal, one cuts none that
    // is under a quarter of a cell wide.
    const auto at_walls = select_items<int>(
        "nearfield::repair::at_walls", exec, loose.count,
        KOKKOS_LAMBDA(int i) { return grid.to_wall(vertices[loose[i]]) <= first.reach; },
        KOKKOS_LAMBDA(int i) { return loose[i]; });
    for (const double shift : {-0.15, 0.35, -0.4}) {
      join({at_walls.data(), static_cast<int>(at_walls.size())}, StitchGrid(cell_size, shift));
    }
    if (first.waiting == 0) break;
  }
  return joined;
}

}  // namespace nearfield::detail
