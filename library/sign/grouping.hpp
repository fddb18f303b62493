// Grouping the sides or the faces of a welded mesh by their vertices.
#pragma once

#include <cstdint>

#include "kernels/scramble.hpp"
#include "library/sign/welding.hpp"

namespace nearfield::detail {

/// Each item goes into the bucket of its lowest vertex, which is mostly in cache. That fails at the
/// hub of a fan, whose items must then be spread by a hash of all their vertices.
enum class Buckets { by_vertex, hubs_by_hash };

// These two are each no KOKKOS_LAMBDA, which nvcc would call through a pointer on the host.
struct BucketOf {
  static constexpr int most_at_vertex = 32;

  int* buckets;
  int count;
  const int* items_at;  ///< each vertex; null if none is taken for a hub

  NEARFIELD_INLINE int* operator()(const Vec3i& key) const {
    if (items_at == nullptr || items_at[key.x] <= most_at_vertex) return buckets + key.x;
    return buckets + draw_below(count, scramble(scramble(key.x) + key.y) + key.z);
  }
};

struct SideKey {
  Topology topology;

  NEARFIELD_INLINE Vec3i operator()(int side) const {
    const int from = topology.from(side);
    const int to = topology.to(side);
    return {min(from, to), max(from, to), 0};
  }
};

/// How many of the items each vertex is the lowest of.
template <class Exec, class KeyOf>
Array<int, Exec> count_at_vertices(const std::string& label, const Exec& exec, int vertices,
                                   int items, const KeyOf& key_of) {
  const Array<int, Exec> counts(Kokkos::view_alloc(exec, label), vertices);
  Kokkos::parallel_for(
      label, range(exec, items),
      KOKKOS_LAMBDA(int item) { Kokkos::atomic_fetch_add(&counts(key_of(item).x), 1); });
  return counts;
}

/// Groups the items, `PerFace` to each face that counts, by key_of(item): vertices in ascending
/// order, of which the first two must differ. It calls visit(leader) for each group. If it raises
/// MeshFlags::overflow, it has to be done again with hubs by hash.
template <int PerFace, class Exec, class KeyOf, class Visit>
void group(const std::string& label, const Exec& exec, const WeldedMesh<Exec>& welded,
           const Groups& groups, Buckets kind, const KeyOf& key_of, const Visit& visit) {
  static_assert(Groups::end == PositionTable::vacant);
  const bool by_vertex = kind == Buckets::by_vertex;
  const int count = by_vertex ? welded.vertices : max(welded.vertices, welded.faces);
  Array<int, Exec> items_at;
  if (!by_vertex) {
    items_at =
        count_at_vertices(label + "_hubs", exec, welded.vertices, PerFace * welded.faces, key_of);
  }
  const BucketOf bucket_of{welded.vacant_slots(exec, count), count, items_at.data()};
  const std::int8_t* weights = welded.weights.data();
  Kokkos::parallel_for(
      label + "_buckets", range(exec, welded.faces), KOKKOS_LAMBDA(int face) {
        for (int i = 0; i < PerFace; ++i) {
          const int item = PerFace * face + i;
          groups.leads[item] = false;
          const Vec3i key = key_of(item);
          if (weights[face] != 0 && key.x != key.y) groups.put(item, bucket_of(key));
        }
      });

  // A bucket is split by the item on top of it. In the order of the items, most of what that
  // touches is in cache. A CPU visits the groups while they still are; a GPU has no lanes to spare
  // for it.
  constexpr bool is_gpu = BackendTraits<Exec>::is_gpu;
  constexpr int items_each = is_gpu ? 1 : PerFace;
  const std::int64_t steps = by_vertex ? 1024 : INT64_MAX;
  const MeshFlags flags = welded.flags();
  Kokkos::parallel_for(
      label, range(exec, PerFace / items_each * welded.faces), KOKKOS_LAMBDA(int index) {
        int on_top = 0;
        for (int i = 0; i < items_each; ++i) {
          const int item = items_each * index + i;
          on_top |= int{*bucket_of(key_of(item)) == item} << i;
        }
        while (on_top != 0) {
          const int i = highest_bit(on_top);
          on_top ^= 1 << i;
          const bool done = groups.split(items_each * index + i, steps, key_of, [&](int leader) {
            if (!is_gpu) visit(leader);
          });
          if (!done) flags.raise(MeshFlags::overflow);
        }
      });
  if (!by_vertex) exec.fence();  // `items_at` ends with this function
  if (!is_gpu) return;
  Kokkos::parallel_for(
      label + "_visit", range(exec, PerFace * welded.faces), KOKKOS_LAMBDA(int item) {
        if (groups.leads[item]) visit(item);
      });
}

}  // namespace nearfield::detail
