// The samples of some blocks, told apart by which side of a level they are on.
#pragma once

#include <cfloat>
#include <cmath>

#include "kernels/offset/marching.hpp"
#include "library/band/blocks.hpp"
#include "library/offset/memory_guard.hpp"
#include "library/offset/scans.hpp"
#include "library/sign/signer.hpp"

namespace nearfield::detail {

/// The places whose signed distance is `by`, as a grid of cubic cells sees them.
struct Level {
  /// No edge that the level crosses has an end that is this many cells from it.
  static constexpr double reach = 1.0625;
  /// So many samples at each end of the grid count as outside, so that every surface closes.
  static constexpr int border = 2;

  SampleGrid grid;
  double by;
  const Solver* solver;
  Signer* signer;  ///< null if all is outside
  MemoryGuard memory;

  NEARFIELD_INLINE double spacing() const { return grid.spacing.x; }
  float band() const { return static_cast<float>(std::abs(by) + reach * spacing()); }

  /// In cells, and negative inside.
  NEARFIELD_INLINE float value(float distance) const {
    const auto cells = static_cast<float>((distance - by) / spacing());
    return distance < by ? min(cells, -FLT_MIN) : cells;
  }
};

/// Distances within the level's band.
template <class Exec>
void measure(const Exec& exec, const Level& level, Samples samples, float* distance) {
  samples.grid = level.grid;
  level.solver->answer(samples, {distance, nullptr, nullptr, nullptr, level.band()});
  if (level.signer == nullptr) return;
  // A distance of 0 takes no sign, so a sample on a buried face would be a bubble.
  Kokkos::parallel_for(
      "nearfield::offset::nonzero", range(exec, samples.count()),
      KOKKOS_LAMBDA(std::int64_t i) { distance[i] = max(distance[i], FLT_MIN); });
  level.signer->apply(samples, distance);
}

template <class Exec>
struct SampledLevel {
  Array<Vec3i, Exec> blocks;
  Array<int, Exec> neighbours;
  Array<float, Exec> distances;
  Array<LayerBits, Exec> inside;

  BlockLayers layers() const { return {blocks.data(), neighbours.data()}; }
};

template <class Exec>
Array<int, Exec> find_neighbours(const Exec& exec, const Array<Vec3i, Exec>& blocks) {
  const int count = blocks.extent_int(0);
  const auto neighbours =
      uninitialized<int, Exec>("nearfield::offset::neighbours", neighbourhood_size * count);
  // Three neighbours along x follow each other in the list, so one search serves them.
  Kokkos::parallel_for(
      "nearfield::offset::neighbours", range(exec, neighbours.size() / 3), KOKKOS_LAMBDA(int row) {
        Vec3i wanted = blocks(row / 9) + step_to_neighbour(row % 9 * 3) * block_side;
        int place = first_block_from(blocks.data(), count, max(wanted, Vec3i{}));
        for (int i = 3 * row; i < 3 * row + 3; ++i, wanted.x += block_side) {
          neighbours(i) =
              place < count && blocks(place) == wanted ? place++ : BlockLayers::unlisted;
        }
      });
  return neighbours;
}

template <class Exec>
SampledLevel<Exec> sample_level(const Exec& exec, const Level& level,
                                const Array<Vec3i, Exec>& blocks) {
  constexpr int most_blocks = 1 << 21;
  if (blocks.size() > most_blocks) {
    refuse("the offset needs ", blocks.size(), " blocks of samples, and the limit is ", most_blocks,
           "; choose a larger spacing");
  }
  if (blocks.size() == 0) return {};
  level.memory.require(OffsetMemoryUse::per_block * blocks.extent_int(0));
  const Samples samples = Samples::of_blocks(level.grid, blocks.data(), blocks.extent_int(0));
  const auto distances = uninitialized<float, Exec>("nearfield::offset::samples", samples.count());
  measure(exec, level, samples, distances.data());

  const auto inside =
      uninitialized<LayerBits, Exec>("nearfield::offset::inside", samples.count() / layer_size);
  const BlockLayers layers{blocks.data(), nullptr};
  Kokkos::parallel_for(
      "nearfield::offset::classify", range(exec, inside.size()), KOKKOS_LAMBDA(int layer) {
        LayerBits bits = 0;
        for (int i = 0; i < layer_size; ++i) {
          bits |= LayerBits{distances(layer * layer_size + i) < level.by} << i;
        }
        const auto on_border = [&](int i) {
          const Vec3i index = layers.index(layer * layer_size + i);
          // Not by the largest negated index: for Hopper, CUDA's ptxas drops one of the three
          // signs.
          return min(index.x, min(index.y, index.z)) < Level::border ||
                 max_component(index - level.grid.shape) >= -Level::border;
        };
        for (int i = on_border(0) || on_border(layer_size - 1) ? 0 : layer_size; i < layer_size;
             ++i) {
          if (!on_border(i) || (bits >> i & 1) == 0) continue;
          bits ^= LayerBits{1} << i;
          distances(layer * layer_size + i) = static_cast<float>(level.by + level.spacing());
        }
        inside(layer) = bits;
      });
  return {blocks, find_neighbours(exec, blocks), distances, inside};
}

}  // namespace nearfield::detail
