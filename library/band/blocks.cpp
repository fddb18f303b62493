#include "library/band/blocks.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <stdexcept>
#include <string>

#include "library/band/block_order.hpp"
#include "library/lists.hpp"

namespace nearfield::detail {
namespace {

template <class Exec>
Array<Vec3i, Exec> list_all_blocks(const Exec& exec, const SampleGrid& grid) {
  const Window all = all_blocks_of(grid);
  const auto blocks = uninitialized<Vec3i, Exec>("nearfield::band::blocks", all.size());
  Kokkos::parallel_for(
      "nearfield::band::all_blocks", range(exec, all.size()),
      KOKKOS_LAMBDA(int i) { blocks(i) = all.local(i) * block_side; });
  return blocks;
}

/// Each of the `centres` stands for a block of the finer grid. These are the blocks whose centre
/// is from `low` to under `high` away.
template <class Exec>
Array<Vec3i, Exec> blocks_with_centres(const Exec& exec, const Samples& centres,
                                       const float* distance, float low, float high) {
  return select_items<Vec3i>(
      "nearfield::band::blocks", exec, centres.count(),
      KOKKOS_LAMBDA(int i) {
        return low <= distance[i] && distance[i] < high && !centres.is_past_end(i);
      },
      KOKKOS_LAMBDA(int i) { return centres.index(centres.window.local(i)) * block_side; });
}

}  // namespace

/// The blocks' centres are a grid too, 8 times as coarse. A block can be between the bounds only if
/// its centre is within the block's radius of them, which is the same question for that grid.
template <class Exec>
Array<Vec3i, Exec> blocks_between(const Exec& exec, const Solver& solver, const SampleGrid& grid,
                                  double low, double high, const Counter& counter,
                                  std::int64_t most) {
  Vec3d half{};
  for (int axis = 0; axis < 3; ++axis) {
    half[axis] = 0.5 * (min(grid.shape[axis], block_side) - 1) * grid.spacing[axis];
  }
  const SampleGrid coarse{grid.origin + half, grid.spacing * double{block_side},
                          all_blocks_of(grid).shape};
  const double radius = std::sqrt(dot(half, half));
  // More than the distances of both grids can be off.
  const double error = 0.02 * max_component(grid.spacing) + 3e-4 * (high + radius);
  const auto nearest = static_cast<float>(std::clamp<double>(low - radius - error, 0, FLT_MAX));
  const auto farthest =
      static_cast<float>(std::clamp<double>(high + radius + error, FLT_MIN, FLT_MAX));

  constexpr int few = 512;
  const Array<Vec3i, Exec> candidates =
      all_blocks_of(coarse).size() <= few
          ? list_all_blocks(exec, coarse)
          : blocks_between(exec, solver, coarse, nearest, farthest, counter, most);

  constexpr int most_at_once = BackendTraits<Exec>::is_gpu ? 1 << 15 : 1 << 11;
  const auto count = static_cast<int>(candidates.size());
  const auto distance =
      uninitialized<float, Exec>("nearfield::band::centres", min(count, most_at_once) * block_size);
  std::vector<Array<Vec3i, Exec>> found;
  std::int64_t total = 0;
  for (int first = 0; first < count; first += most_at_once) {
    const Samples centres =
        Samples::of_blocks(coarse, candidates.data() + first, min(count - first, most_at_once));
    solver.answer(centres, {distance.data(), nullptr, nullptr, nullptr, farthest, counter});
    found.push_back(blocks_with_centres(exec, centres, distance.data(), nearest, farthest));
    total += static_cast<std::int64_t>(found.back().size());
    if (total > most) {
      throw std::length_error("the band has more than " + std::to_string(most) + " blocks");
    }
  }
  const auto unsorted = concatenated<Vec3i>("nearfield::band::blocks", exec, found);
  found.clear();
  return sorted_blocks(exec, unsorted);
}

template <class Exec>
Array<Vec3i, Exec> sorted_blocks(const Exec& exec, const Array<Vec3i, Exec>& unsorted) {
  const auto count = static_cast<std::int64_t>(unsorted.size());
  if (count < 2) return unsorted;
  const KeyedValues<Exec> order = order_blocks(
      exec, unsorted, KOKKOS_LAMBDA(const Vec3i& block) { return block_key(block); });
  const auto sorted = uninitialized<Vec3i, Exec>("nearfield::band::blocks", count);
  Kokkos::parallel_for(
      "nearfield::band::reorder", range(exec, count),
      KOKKOS_LAMBDA(int i) { sorted(i) = unsorted(order.values(i)); });
  exec.fence();  // `order` ends here
  return sorted;
}

template <class Exec>
Array<Vec3i, Exec> merged_blocks(const Exec& exec, const Array<Vec3i, Exec>& a,
                                 const Array<Vec3i, Exec>& b) {
  if (a.size() == 0 || b.size() == 0) return a.size() == 0 ? b : a;
  return sorted_blocks(exec, concatenated<Vec3i>("nearfield::band::blocks", exec, {a, b}));
}

#define NEARFIELD_INSTANTIATE(Exec)                                                         \
  template Array<Vec3i, Exec> blocks_between(const Exec&, const Solver&, const SampleGrid&, \
                                             double, double, const Counter&, std::int64_t); \
  template Array<Vec3i, Exec> sorted_blocks(const Exec&, const Array<Vec3i, Exec>&);        \
  template Array<Vec3i, Exec> merged_blocks(const Exec&, const Array<Vec3i, Exec>&,         \
                                            const Array<Vec3i, Exec>&);
NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_INSTANTIATE)
#undef NEARFIELD_INSTANTIATE

}  // namespace nearfield::detail
