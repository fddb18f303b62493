// Putting each vertex where the level crosses its edge. All vertices ask the tree together, round
// after round, and those that have arrived drop out.
#pragma once

#include <cstdint>

#include "kernels/offset/bracket.hpp"
#include "library/offset/marching_cubes.hpp"

namespace nearfield::detail {

/// places[i] becomes the probe of the i-th of the `vertices`.
template <class Exec>
void place_on_edges(const Exec& exec, const Level& level, const BlockLayers& layers,
                    const GridEdge* edges, const Bracket* brackets,
                    const Array<int, Exec>& vertices, Vec3d* places) {
  Kokkos::parallel_for(
      "nearfield::offset::probes", range(exec, vertices.size()), KOKKOS_LAMBDA(int i) {
        const int vertex = vertices(i);
        Vec3d place = level.grid.position(layers.index(edges[vertex].sample));
        place[edges[vertex].axis] += brackets[vertex].probe * level.spacing();
        places[i] = place;
      });
}

/// Takes the values at the probes of the vertices in `seeking`, and returns those that go on.
template <class Exec>
Array<int, Exec> narrow_brackets(const Exec& exec, const Level& level, const float* distances,
                                 const Array<int, Exec>& seeking, Bracket* brackets) {
  // At 0, flat faces should come out flat, and not only near enough.
  const auto tolerance = static_cast<float>(vertex_tolerance / (level.by == 0 ? 20 : 2));
  const auto goes_on = uninitialized<bool, Exec>("nearfield::offset::goes_on", seeking.size());
  Kokkos::parallel_for(
      "nearfield::offset::narrow", range(exec, seeking.size()), KOKKOS_LAMBDA(int i) {
        const float value = level.value(distances[i]);
        // A distance near 0 inside the solid may be that to a buried face.
        const bool arrived = abs(value) <= tolerance && (level.by != 0 || value >= 0);
        goes_on(i) = brackets[seeking(i)].narrow(value, arrived, tolerance);
      });
  return select_items<int>(
      "nearfield::offset::seeking", exec, seeking.size(),
      KOKKOS_LAMBDA(int i) { return goes_on(i); }, KOKKOS_LAMBDA(int i) { return seeking(i); });
}

/// Fills `places` for `count` of the `edges`.
template <class Exec>
void place_some_vertices(const Exec& exec, const Level& level, const SampledLevel<Exec>& sampled,
                         const GridEdge* edges, int count, Vec3d* places) {
  const BlockLayers layers = sampled.layers();
  const float* samples = sampled.distances.data();
  const auto brackets = uninitialized<Bracket, Exec>("nearfield::offset::brackets", count);
  const auto all = uninitialized<int, Exec>("nearfield::offset::seeking", count);
  Kokkos::parallel_for(
      "nearfield::offset::brackets", range(exec, count), KOKKOS_LAMBDA(int vertex) {
        const GridEdge edge = edges[vertex];
        const int end = layers.beside(edge.sample, step_along(edge.axis));
        brackets(vertex) =
            Bracket::between(level.value(samples[edge.sample]), level.value(samples[end]));
        all(vertex) = vertex;
      });

  const auto distances = uninitialized<float, Exec>("nearfield::offset::probed", count);
  const auto place_at_probes = [&](const Array<int, Exec>& vertices) {
    place_on_edges(exec, level, layers, edges, brackets.data(), vertices, places);
  };
  for (Array<int, Exec> seeking = all; seeking.size() != 0;) {
    place_at_probes(seeking);
    measure(exec, level, Samples::list(places, seeking.extent_int(0)), distances.data());
    seeking = narrow_brackets(exec, level, distances.data(), seeking, brackets.data());
  }
  place_at_probes(all);
  exec.fence();  // the work arrays end here
}

template <class Exec>
Array<Vec3d, Exec> place_vertices(const Exec& exec, Level level, const SampledLevel<Exec>& sampled,
                                  const Array<GridEdge, Exec>& edges) {
  // This far out, no edge that the level crosses can touch the solid.
  if (level.by >= Level::reach * level.spacing()) level.signer = nullptr;

  // This bounds the work arrays. Smaller parts would each pay for the last rounds' few vertices.
  constexpr int most_at_once = 1 << 22;
  const int count = edges.extent_int(0);
  level.memory.require(OffsetMemoryUse::per_vertex * count +
                       OffsetMemoryUse::per_probe * min(count, most_at_once));
  const auto places = uninitialized<Vec3d, Exec>("nearfield::offset::vertices", count);
  for (int first = 0; first < count; first += most_at_once) {
    place_some_vertices(exec, level, sampled, edges.data() + first,
                        min(count - first, most_at_once), places.data() + first);
  }
  return places;
}

}  // namespace nearfield::detail
