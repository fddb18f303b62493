// Rung 7: cull the tree once for a whole region of samples, and hand ever shorter lists down to its
// blocks, their bricks and their cells. A brick whose lists would grow too long, as under a mesh
// far finer than the grid, walks the tree. So do loose points, which have no blocks.
#pragma once

#include <cstdint>

#include "variants/distance/build_cones.hpp"
#include "variants/distance/cull_on_gpu.hpp"
#include "variants/distance/loose_points.hpp"
#include "variants/distance/make_solver.hpp"

namespace nearfield::detail {

/// A thread takes a region through all the steps, or a block if there would be too few to share.
template <class Exec>
void cull_on_cpu(const Exec& exec, const Search& search, int* seeds) {
  const Window& window = search.samples.window;
  const bool by_regions =
      search.has_regions() && cubes_of(window, region_side).size() > 32 * (exec.concurrency() - 1);
  const auto& kernels = vector_kernels<DistanceKernels>();
  const auto cull = by_regions ? kernels.cull_region : kernels.cull_block;
  const int side = by_regions ? region_side : block_side;
  Kokkos::parallel_for("nearfield::distance::cull",
                       uneven_range(exec, cubes_of(window, side).size(), by_regions ? 2 : 8),
                       [=](int cube) { cull(search, corner_of(window, side, cube), seeds); });
}

template <class Exec>
void cull(const Exec& exec, const Search& search, int* seeds, [[maybe_unused]] Arena<Exec>& arena) {
  if constexpr (!BackendTraits<Exec>::is_gpu) {
    cull_on_cpu(exec, search, seeds);
  } else if (search.results.closest != nullptr) {
    GpuCull<Exec, true>{exec, search, seeds}.run(arena);
  } else {
    GpuCull<Exec, false>{exec, search, seeds}.run(arena);
  }
}

template <class Exec>
struct TreeHierarchical {
  using Structure = ObbTreeArrays<Exec>;
  static double cost(int /*triangles*/) { return 25; }

  /// Normal cones pay where many samples are far from a fine mesh.
  static void extend(const Exec& exec, const Primitives<Exec>& primitives, Structure& arrays,
                     const SampleGrid& grid, double band) {
    const std::int64_t triangles = primitives.count();
    if (arrays.cones.size() != 0 || arrays.largest_triangle == 0) return;
    if (triangles < tuning::fewest_for_cones || primitives.vertex_count() > 3 * triangles) return;
    if (Window{{}, grid.shape}.size() < tuning::samples_for_cones * triangles) return;
    const double spacing = max_component(grid.spacing);
    if (band < 4 * region_side * spacing) return;
    // Among larger triangles, blocks are light anyway.
    const auto block =
        static_cast<float>(min(primitives.frame().local_length(block_side * spacing), 1.0));
    if (!is_fine_and_smooth(exec, arrays.view(), primitives.count(), block)) return;
    arrays.cones = build_cones(exec, primitives, arrays.view(), arrays.nodes.extent_int(0));
  }

  static void answer(const Exec& exec, const Structure& arrays, const Query& query) {
    if (!query.samples.on_grid()) return answer_points(exec, arrays, query);

    const Search search{query, arrays.view()};
    const std::int64_t bricks = search.bricks();
    Arena<Exec> arena("nearfield::distance::grid",
                      2 * bricks * sizeof(int) + region_list_bytes<Exec>(search));
    const auto both = arena.template take<int>("nearfield::distance::seeds", 2 * bricks);
    int* const seeds = both.data();
    int* const left_over = seeds + bricks;
    Kokkos::parallel_for(
        "nearfield::distance::no_seeds", range(exec, bricks),
        KOKKOS_LAMBDA(std::int64_t brick) { seeds[brick] = answered; });
    cull(exec, search, seeds, arena);

    int count = 0;
    Kokkos::parallel_scan(
        "nearfield::distance::left_over", range(exec, bricks),
        KOKKOS_LAMBDA(std::int64_t brick, int& before, bool final) {
          if (seeds[brick] == answered) return;
          if (final) left_over[before] = static_cast<int>(brick);
          ++before;
        },
        count);
    walk_best(exec, search, seeds, left_over, count);
  }
};

template <class Exec>
constexpr bool extends_for_grids<TreeHierarchical<Exec>> = true;

}  // namespace nearfield::detail
