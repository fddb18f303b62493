// How the default variant answers samples that it cannot cull together: loose points, and the
// bricks of a grid whose lists would grow too long. A GPU walks wide, and a CPU in batches.
#pragma once

#include <cstdint>

#include "variants/distance/make_solver.hpp"
#include "variants/distance/seeded_bricks.hpp"
#include "variants/distance/wide_launches.hpp"

namespace nearfield::detail {

/// From so many points on, sorting them into packets saves a GPU more time than it takes.
constexpr int least_large_batch = 160'000;

/// Answers the bricks in `list`, or all of them if that is null. A CPU can do without `seeds`.
template <class Exec>
void walk_best(const Exec& exec, const Search& search, const int* seeds, const int* list,
               std::int64_t count, std::uint8_t* marks = nullptr) {
  if constexpr (!BackendTraits<Exec>::is_gpu) {
    const auto walk = vector_kernels<DistanceKernels>().walk_in_batches;
    const auto bricks = uneven_range(exec, count, count < 1024 * exec.concurrency() ? 1 : 8);
    Kokkos::parallel_for("nearfield::distance::batches", bricks, [=](int i) {
      const int brick = list != nullptr ? list[i] : i;
      walk(search, brick, seeds != nullptr ? seeds[brick] : 0);
    });
  } else if (search.results.closest != nullptr) {
    answer_wide<true>(exec, search, seeds, list, count, marks);
  } else {
    answer_wide<false>(exec, search, seeds, list, count, marks);
  }
  exec.fence();  // the caller's arrays may end now
}

/// Two launches, and no sort, allocation or waiting.
template <class Exec>
void answer_small_batch(const Exec& exec, const Search& search) {
  walk_wide_singly(
      "nearfield::distance::small_batch", exec, search, search.samples.count(),
      KOKKOS_LAMBDA(int i) { return search.samples.points[i]; },
      KOKKOS_LAMBDA(int i, float squared, int id) { search.store(i, squared, id); });
  refine_singly(exec, search);
}

/// Under `least_refined_wide` points in doubt lie too far apart to share their walks.
template <class Exec>
void answer_large_batch(const Exec& exec, Search search, int least_refined_wide = 50'000) {
  const auto count = static_cast<int>(search.samples.count());
  const std::int64_t bricks = search.bricks();
  Arena<Exec> arena("nearfield::distance::points", count * morton_order_bytes + 12 * bricks);
  const Vec3d* points = search.samples.points;
  const KeyedValues<Exec> order = sort_points(
      exec, count, KOKKOS_LAMBDA(std::int64_t i) { return points[i]; }, arena);
  search.point_order = order.values.data();

  const auto seeds = arena.template take<int>("nearfield::distance::seeds", bricks);
  Search for_leaves = search;
  for_leaves.tree.triangle_ids = search.tree.leaves;
  walk_wide_singly(
      "nearfield::distance::seeds", exec, for_leaves, bricks,
      KOKKOS_LAMBDA(int brick) { return search.in_brick(brick, brick_size / 2).position; },
      KOKKOS_LAMBDA(int brick, float /*squared*/, int leaf) {
        seeds(brick) = leaf == INT_MAX ? 0 : leaf;
      });
  const auto marks = arena.template take<std::uint8_t>("nearfield::distance::marks", 8 * bricks);
  walk_best(exec, search, seeds.data(), nullptr, bricks, marks.data());

  // The keys have served, and make room for a list.
  search = only_marked(exec, search, marks.data(), reinterpret_cast<int*>(order.keys.data()));
  if (search.samples.count() >= least_refined_wide && search.tree.fine_boxes == nullptr) {
    refine_wide(exec, search, marks.data());
    search = only_marked(exec, search, marks.data(), order.values.data());
  }
  refine_singly(exec, search);
  exec.fence();  // `arena` ends here
}

/// Refinement included.
template <class Exec>
void answer_points(const Exec& exec, const ObbTreeArrays<Exec>& arrays, const Query& query) {
  const Search search{query, arrays.view()};
  if constexpr (!BackendTraits<Exec>::is_gpu) {
    const auto order = SeededBricks<Exec>::order_of(exec, query.samples);
    walk_best(exec, {query, search.tree, order.data()}, nullptr, nullptr, search.bricks());
    refine(exec, search.tree, query);
  } else if (query.samples.count() < least_large_batch) {
    answer_small_batch(exec, search);
  } else {
    answer_large_batch(exec, search);
  }
}

template <class Exec>
struct TreeHierarchical;
template <class Exec>
constexpr bool refines_its_points<TreeHierarchical<Exec>> = true;

}  // namespace nearfield::detail
