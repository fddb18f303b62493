// Joining boundary vertices that nearly coincide. A soup whose corners differ by rounding would
// otherwise need rays and a cap for every face.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/geometry/facet.hpp"
#include "kernels/sign/stitch_cells.hpp"
#include "library/lists.hpp"
#include "library/sign/welding.hpp"

namespace nearfield::detail {

/// The size of a vertex that is not on the boundary.
constexpr int not_loose = 1 << 20;

/// From the sum of some exponents, and their number.
inline int mean_exponent(const LoopTotals<2>& totals) {
  return static_cast<int>(std::floor(static_cast<double>(totals.of[0]) /
                                     static_cast<double>(max<std::int64_t>(totals.of[1], 1))));
}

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
          const int size = exponent_of(min(sides[i], sides[(i + 2) % 3]));
          int* least = &sizes(topology.from(3 * face + i));
          if (size < *least) Kokkos::atomic_fetch_min(least, size);
        }
        sums.of[0] += exponent_of(min(sides[0], min(sides[1], sides[2])));
        sums.of[1] += 1;
      });
  return mean_exponent(totals);
}

struct VertexList {
  const int* items;  ///< null for all
  int count;

  NEARFIELD_INLINE int operator[](int i) const { return items != nullptr ? items[i] : i; }
};

/// The loose vertices of a list, and the cells of a grid that they lie in.
struct LooseVertices {
  VertexList list;
  int least_size;        ///< Even the finest grid is too coarse for a vertex below this.
  std::uint32_t* slots;  ///< for each place in the list, that of its cell
  StitchCells cells;

  NEARFIELD_INLINE int& size(int i) const { return cells.sizes[list[i]]; }
  NEARFIELD_INLINE bool has_cell(int i) const {
    return size(i) != not_loose && size(i) >= least_size;
  }
  NEARFIELD_INLINE int first_in_cell(int i) const {
    return has_cell(i) ? cells.table.first_in(slots[i]) : list[i];
  }
  NEARFIELD_INLINE int ahead_of(int i) const {
    return min(i + PositionTable::look_ahead, list.count - 1);
  }
};

/// A cell with a vertex that is too fine for it may hold both ends of that one's side. So the first
/// of the cell takes that size, and the whole cell waits.
template <class Exec>
void enter_cells(const Exec& exec, const LooseVertices& loose) {
  const auto all = range(exec, loose.list.count);
  Kokkos::parallel_for(
      "nearfield::repair::cells", all, KOKKOS_LAMBDA(int i) {
        loose.slots[i] = 0;
        if (!loose.has_cell(i)) return;
        loose.cells.table.expect(loose.cells.cell_of(loose.list[loose.ahead_of(i)]));
        loose.slots[i] = loose.cells.enter(loose.list[i]);
      });
  Kokkos::parallel_for(
      "nearfield::repair::fine_cells", all, KOKKOS_LAMBDA(int i) {
        if (!loose.cells.waits(loose.list[i])) return;
        Kokkos::atomic_fetch_min(loose.cells.sizes + loose.first_in_cell(i), loose.size(i));
      });
}

/// How far in cells a cluster may be thought to reach: far more than a sample of them do.
template <class Exec>
double estimate_reach(const Exec& exec, const LooseVertices& loose) {
  constexpr int stride = 61;
  constexpr int measured = 0, gaps = 1;
  constexpr double gap_unit = 0x1p-24;
  const LoopTotals<2> totals = totals_of<2>(
      "nearfield::repair::gaps", exec, loose.list.count / stride,
      KOKKOS_LAMBDA(int sample, LoopTotals<2>& sums) {
        const int i = stride * sample;
        const int first = loose.first_in_cell(i);
        if (first == loose.list[i] || loose.cells.waits(first)) return;
        const double gap = loose.cells.gap(loose.list[i], first);
        sums.of[measured] += 1;
        sums.of[gaps] +=
            1 + static_cast<std::int64_t>(gap * loose.cells.grid.cells_per_unit / gap_unit);
      });
  if (totals.of[measured] < 64) return 1;
  return 8 * gap_unit * static_cast<double>(totals.of[gaps]) /
         static_cast<double>(totals.of[measured]);
}

/// Joins the vertices in each cell to the first of them. That one, and those that wait, join the
/// first of a cell nearby if it is close. Returns how many were joined.
template <class Exec>
std::int64_t join_in_cells(const Exec& exec, const LooseVertices& loose, int* names) {
  enter_cells(exec, loose);
  const double reach = estimate_reach(exec, loose);
  return total_of(
      "nearfield::repair::join", exec, loose.list.count, KOKKOS_LAMBDA(int i) {
        const int vertex = loose.list[i];
        prefetch(loose.cells.vertices + loose.list[loose.ahead_of(i)]);
        loose.cells.table.expect(loose.slots[loose.ahead_of(i)]);
        if (loose.size(i) == not_loose) return 0;
        int first = loose.first_in_cell(i);
        if (first != vertex && loose.cells.waits(first)) {
          loose.size(i) = loose.cells.sizes[first];
          first = vertex;
        }
        if (first == vertex) first = loose.cells.first_nearby(vertex, reach);
        names[vertex] = first;
        return first != vertex ? 1 : 0;
      });
}

/// Returns RepairedMesh::stitched_to.
template <class Exec>
Array<int, Exec> follow_stitches(const Exec& exec, const WeldedMesh<Exec>& welded) {
  const auto stitched_to = uninitialized<int, Exec>("nearfield::repair::stitches", welded.vertices);
  const int* names = welded.names.data();
  Kokkos::parallel_for(
      "nearfield::repair::stitches", range(exec, welded.vertices), KOKKOS_LAMBDA(int vertex) {
        int name = vertex;
        while (names[name] != name) name = names[name];
        stitched_to(vertex) = name;
      });
  return stitched_to;
}

/// The edges are then out of date.
template <class Exec>
void rename_stitched(const Exec& exec, const WeldedMesh<Exec>& welded, const int* stitched_to) {
  int* corners = welded.corners.data();
  Kokkos::parallel_for(
      "nearfield::repair::rename_stitched", range(exec, welded.sides()),
      KOKKOS_LAMBDA(int side) { corners[side] = stitched_to[corners[side]]; });
}

/// Returns how many vertices it joined to another, in `names`.
template <class Exec>
std::int64_t stitch(const Exec& exec, const WeldedMesh<Exec>& welded, std::int64_t boundary_edges) {
  const auto sizes = uninitialized<int, Exec>("nearfield::repair::sizes", welded.vertices);
  const auto slots =
      uninitialized<std::uint32_t, Exec>("nearfield::repair::cells", welded.vertices);
  const int typical = measure_boundary(exec, welded, sizes);
  std::int64_t joined = 0;
  Array<int, Exec> waiting;
  VertexList list{nullptr, welded.vertices};
  int* names = welded.names.data();
  const int finest = typical - 13;
  for (int cell_size = typical - 5; cell_size >= finest && list.count != 0; cell_size -= 2) {
    const StitchCells cells{
        welded.mesh.vertices.data(), sizes.data(), StitchGrid(cell_size),
        welded.vacant_table(exec, min<std::int64_t>(2 * boundary_edges, list.count))};
    joined +=
        join_in_cells(exec, {list, StitchGrid(finest).least_size(), slots.data(), cells}, names);
    waiting = select_items<int>(
        "nearfield::repair::waiting", exec, list.count,
        KOKKOS_LAMBDA(int i) { return cells.waits(list[i]) && names[list[i]] == list[i]; },
        KOKKOS_LAMBDA(int i) { return list[i]; });
    list = {waiting.data(), static_cast<int>(waiting.size())};
  }
  return joined;
}

}  // namespace nearfield::detail
