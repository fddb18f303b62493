// Sampling all the blocks that a level passes through, so that its surface is closed.
#pragma once

#include <cmath>

#include "library/offset/sampled_level.hpp"

namespace nearfield::detail {

/// The blocks that the surface leads into, but that are not listed.
template <class Exec>
Array<Vec3i, Exec> missing_blocks(const Exec& exec, const SampledLevel<Exec>& sampled) {
  const BlockLayers layers = sampled.layers();
  const LayerBits* inside = sampled.inside.data();
  const auto slots = uninitialized<int, Exec>("nearfield::offset::missing", sampled.blocks.size());
  Kokkos::parallel_for(
      "nearfield::offset::missing", range(exec, slots.size()), KOKKOS_LAMBDA(int block) {
        slots(block) = 0;
        for (int layer = block * block_side; layer < (block + 1) * block_side; ++layer) {
          const CrossedEdges crossed = CrossedEdges::of(layers, inside, layer);
          if (crossed.count() == 0) continue;
          for (int slot = 0; slot < neighbourhood_size; ++slot) {
            const Vec3i step = step_to_neighbour(slot);
            if (layers.neighbour(block, step) != BlockLayers::unlisted) continue;
            if (crossed.reach_into(layer, step)) slots(block) |= 1 << slot;
          }
        }
      });
  const auto repeated = sorted_blocks(
      exec, select_items<Vec3i>(
                "nearfield::offset::missing", exec, sampled.neighbours.size(),
                KOKKOS_LAMBDA(int i) {
                  return (slots(i / neighbourhood_size) >> i % neighbourhood_size & 1) != 0;
                },
                KOKKOS_LAMBDA(int i) {
                  return layers.blocks[i / neighbourhood_size] +
                         step_to_neighbour(i % neighbourhood_size) * block_side;
                }));
  if (repeated.size() == 0) return {};
  return select_items<Vec3i>(
      "nearfield::offset::distinct", exec, repeated.size(),
      KOKKOS_LAMBDA(int i) { return i == 0 || !(repeated(i) == repeated(i - 1)); },
      KOKKOS_LAMBDA(int i) { return repeated(i); });
}

template <class Exec>
void drop_lone_samples(const Exec& exec, SampledLevel<Exec>& sampled) {
  const BlockLayers layers = sampled.layers();
  const auto before = sampled.inside;
  const auto after = uninitialized<LayerBits, Exec>("nearfield::offset::inside", before.size());
  Kokkos::parallel_for(
      "nearfield::offset::lone_samples", range(exec, after.size()), KOKKOS_LAMBDA(int layer) {
        after(layer) = before(layer) ^ lone_samples(layers, before.data(), layer);
      });
  exec.fence();  // `before` ends here
  sampled.inside = after;
}

/// Distances say which blocks are needed. Signs can also change where no face is near, and then the
/// surface itself is followed.
template <class Exec>
SampledLevel<Exec> enclose_level(const Exec& exec, const Level& level) {
  const double diagonal = std::sqrt(3.0) * level.spacing();
  Array<Vec3i, Exec> blocks =
      blocks_between(exec, *level.solver, level.grid, std::abs(level.by) - diagonal,
                     std::max(std::abs(level.by), level.spacing() / 2) + diagonal);
  for (;;) {
    SampledLevel<Exec> sampled = sample_level(exec, level, blocks);
    const Array<Vec3i, Exec> missing = missing_blocks(exec, sampled);
    if (missing.size() == 0) {
      drop_lone_samples(exec, sampled);
      return sampled;
    }
    blocks = merged_blocks(exec, blocks, missing);
  }
}

}  // namespace nearfield::detail
