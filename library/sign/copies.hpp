// Counting a repeated face once.
#pragma once

#include <cstdint>

#include "kernels/sign/copies.hpp"
#include "library/sign/grouping.hpp"

namespace nearfield::detail {

/// Each face stands for itself alone.
template <class Exec>
Array<Copies, Exec> single_copies(const Exec& exec, int faces) {
  const auto copies = uninitialized<Copies, Exec>("nearfield::repair::copies", faces);
  Kokkos::deep_copy(exec, copies, Copies{1, 1});
  return copies;
}

template <class Exec>
bool group_faces(const Exec& exec, const WeldedMesh<Exec>& welded, const Groups& groups,
                 Buckets buckets) {
  const Topology topology = welded.topology();
  Kokkos::deep_copy(exec, welded.raised, false);
  group<1>(
      "nearfield::repair::faces", exec, welded, groups, buckets,
      KOKKOS_LAMBDA(int face) { return sorted(topology.corners_of(face)); }, KOKKOS_LAMBDA(int){});
  return !welded.read_flags(exec)[MeshFlags::overflow];
}

/// Of the faces on the same three vertices only the first goes on counting, and it faces as most of
/// them do. Its `copies` take in theirs. Returns how many with area no longer count.
template <class Exec>
std::int64_t merge_copies(const Exec& exec, const WeldedMesh<Exec>& welded, Copies* copies) {
  const Topology topology = welded.topology();
  const auto next = uninitialized<int, Exec>("nearfield::repair::next_faces", welded.faces);
  const auto leads = uninitialized<bool, Exec>("nearfield::repair::leading_faces", welded.faces);
  const Groups alike{next.data(), leads.data()};
  if (!group_faces(exec, welded, alike, Buckets::by_vertex))
    group_faces(exec, welded, alike, Buckets::hubs_by_hash);
  return total_of(
      "nearfield::repair::merge", exec, welded.faces, KOKKOS_LAMBDA(int leader) {
        if (!leads(leader)) return 0;
        int first = leader;
        int merged = -1;
        int count = 0;
        int balance = 0;
        for (int face = leader; face != Groups::end; face = next(face)) {
          first = min(first, face);
          merged += 1;
          count += copies[face].count;
          balance += copies[face].net * handedness(topology.corners_of(face));
          topology.weights[face] = 0;
        }
        copies[first] = {count, balance * handedness(topology.corners_of(first))};
        topology.weights[first] = copies[first].net < 0 ? -1 : 1;
        return topology.with_area[first] ? merged : 0;
      });
}

/// The same for quadrilaterals, after merge_copies() and find_edges().
template <class Exec>
std::int64_t merge_quads(const Exec& exec, const WeldedMesh<Exec>& welded, Copies* copies) {
  const Topology topology = welded.topology();
  const auto edges = uninitialized<int, Exec>("nearfield::repair::edge_of", welded.sides());
  int* edge_of = edges.data();
  Kokkos::parallel_for(
      "nearfield::repair::edge_of", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (!topology.edges.leads[edge]) return;
        topology.for_each_side(edge, [&](int side) { edge_of[side] = edge; });
      });

  const DoubledQuads quads{topology, welded.mesh.vertices.data(), edge_of};
  const auto twins = uninitialized<int, Exec>("nearfield::repair::twins", welded.faces);
  Kokkos::parallel_for(
      "nearfield::repair::find_twins", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        int twin = DoubledQuads::none;
        for (int i = 0; i < 3 && twin == DoubledQuads::none && topology.counts(face); ++i) {
          twin = quads.twin_of(3 * face + i);
        }
        twins(face) = twin;
      });
  return total_of(
      "nearfield::repair::merge_twins", exec, welded.faces, KOKKOS_LAMBDA(int face) {
        const int twin = twins(face);
        if (twin == DoubledQuads::none) return 0;
        int own = 3 * face;
        while (edge_of[own] != edge_of[twin]) ++own;
        copies[face].count += copies[twin / 3].count;
        copies[face].net +=
            topology.direction(own) * topology.direction(twin) * copies[twin / 3].net;
        topology.weights[twin / 3] = 0;
        return 1;
      });
}

}  // namespace nearfield::detail
