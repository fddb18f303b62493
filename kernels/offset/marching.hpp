// Marching cubes on one layer of samples. A sample owns the three edges and the cube that lead from
// it towards higher indices.
#pragma once

#include <cstdint>

#include "kernels/offset/cube_case.hpp"
#include "kernels/offset/layers.hpp"

namespace nearfield::detail {

/// The edges of a layer that have one end inside and one outside. Each gets a vertex.
struct CrossedEdges {
  LayerBits along[3];
  std::uint8_t before[4];  ///< how many there are along the earlier axes

  NEARFIELD_INLINE static CrossedEdges of(const BlockLayers& layers, const LayerBits* inside,
                                          int layer) {
    CrossedEdges crossed{};
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3i step = step_along(axis);
      crossed.along[axis] =
          (inside[layer] ^ layers.shifted(inside, layer, step)) & layers.listed(layer, step);
      crossed.before[axis + 1] =
          static_cast<std::uint8_t>(crossed.before[axis] + count_bits(crossed.along[axis]));
    }
    return crossed;
  }

  NEARFIELD_INLINE int count() const { return before[3]; }

  /// How many come before this one: all those of earlier axes, and those of earlier samples.
  NEARFIELD_INLINE int rank(int axis, int bit) const {
    return before[axis] + count_bits(along[axis] & ((LayerBits{1} << bit) - 1));
  }

  /// Whether one of the four cubes around some edge reaches into the block that is a step away.
  NEARFIELD_INLINE bool reach_into(int layer, const Vec3i& step) const {
    LayerBits edges = 0;
    for (int axis = 0; axis < 3; ++axis) edges |= step[axis] >= 0 ? along[axis] : 0;
    return (edges & BlockLayers::facing(layer, step)) != 0;
  }
};

/// A grid's edge, by the sample that it starts from.
struct GridEdge {
  int sample;
  int axis;
};

/// Calls visit(sample, case) for each cube of a layer that is listed whole and holds some surface.
template <class Visit>
NEARFIELD_INLINE void for_each_cut_cube(const BlockLayers& layers, const LayerBits* inside,
                                        int layer, const Visit& visit) {
  LayerBits corners[8];
  LayerBits any = 0;
  LayerBits all = ~LayerBits{0};
  for (int c = 0; c < 8; ++c) {
    corners[c] = layers.shifted(inside, layer, octant(c));
    any |= corners[c];
    all &= corners[c];
  }
  LayerBits cut = any & ~all;
  for (int c = 1; c < 8 && cut != 0; ++c) cut &= layers.listed(layer, octant(c));

  for (; cut != 0; cut &= cut - 1) {
    const int bit = lowest_bit(cut);
    int number = 0;
    for (int c = 0; c < 8; ++c) number |= static_cast<int>(corners[c] >> bit & 1) << c;
    visit(layer * layer_size + bit, number);
  }
}

/// The samples of a layer that the surface would enclose all alone: a speck or a bubble that is too
/// small for the grid. Such a sample is usually the tip of a thin wedge.
NEARFIELD_INLINE LayerBits lone_samples(const BlockLayers& layers, const LayerBits* inside,
                                        int layer) {
  LayerBits specks = inside[layer];
  LayerBits bubbles = ~inside[layer];
  for (int slot = 0; slot < neighbourhood_size && (specks | bubbles) != 0; ++slot) {
    const Vec3i step = step_to_neighbour(slot);
    // The cases join inside samples across the diagonal of a face, but outside ones only by edges.
    if (dot(step, step) == 0 || dot(step, step) == 3) continue;
    const LayerBits other = layers.shifted(inside, layer, step);
    specks &= ~other & layers.listed(layer, step);
    if (dot(step, step) == 1) bubbles &= other;
  }
  return specks | bubbles;
}

}  // namespace nearfield::detail
