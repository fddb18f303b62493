// Building the tree of the faces' shadows.
#pragma once

#include <cstdint>

#include "kernels/sign/row_curve.hpp"
#include "kernels/sign/shadow_tree.hpp"
#include "variants/tree/bulk.hpp"
#include "variants/tree/morton_order.hpp"

namespace nearfield::detail {

template <class Exec>
struct ShadowTreeArrays {
  EightWayHeap heap;
  Array<EightShadows, Exec> children;
  Array<FaceRun, Exec> runs;
  Bulk bulk{};

  ShadowTree tree() const { return {heap, children.data(), runs.data(), bulk.centre}; }
  RowCurve curve() const { return {bulk.centre, 8 * bulk.radius}; }
};

/// All faces that count, in the order of the shell.
template <class Exec>
Array<FaceRun, Exec> cut_into_runs(const Exec& exec, const Shell& shell) {
  constexpr int longest = FaceRun::longest;
  const int blocks = divide_up(shell.faces(), longest);
  // The faces of the run that starts at each face, or 0.
  const auto counts = uninitialized<std::uint8_t, Exec>("nearfield::sign::cuts", blocks * longest);
  int total = 0;
  Kokkos::parallel_reduce(
      "nearfield::sign::cuts", range(exec, blocks),
      KOKKOS_LAMBDA(int block, int& sum) {
        const int end = min(shell.faces(), (block + 1) * longest);
        for (int i = 0; i < longest; ++i) counts(block * longest + i) = 0;
        for (int face = block * longest; face < end;) {
          const int count = FaceRun::starting_at(shell, face, end).count;
          counts(face) = static_cast<std::uint8_t>(count);
          sum += count != 0 ? 1 : 0;
          face += max(count, 1);
        }
      },
      total);

  const auto runs = uninitialized<FaceRun, Exec>("nearfield::sign::runs", total);
  Kokkos::parallel_scan(
      "nearfield::sign::runs", range(exec, blocks), KOKKOS_LAMBDA(int block, int& run, bool final) {
        for (int face = block * longest; face < (block + 1) * longest; ++face) {
          if (counts(face) == 0) continue;
          if (final) runs(run) = {face, counts(face)};
          ++run;
        }
      });
  exec.fence();  // `counts` ends here
  return runs;
}

template <class Exec>
ShadowTreeArrays<Exec> build_shadow_tree(const Exec& exec, const Shell& shell) {
  const auto unsorted = cut_into_runs(exec, shell);
  const EightWayHeap heap(static_cast<int>(unsorted.size()));
  ShadowTreeArrays<Exec> arrays{
      heap, uninitialized<EightShadows, Exec>("nearfield::sign::shadows", heap.inner),
      uninitialized<FaceRun, Exec>("nearfield::sign::leaves", heap.leaves)};
  if (heap.leaves != 0) {
    arrays.bulk = find_bulk(exec, {shell.vertices, shell.triangles}, shell.triangle_count);
  }

  const auto place_of = KOKKOS_LAMBDA(int run) {
    return shell.facet(unsorted(run).first + unsorted(run).count / 2).box().centre();
  };
  Arena<Exec> arena("nearfield::sign::sort", morton_order_bytes * heap.leaves);
  const auto order =
      order_along(exec, heap.leaves, arrays.curve(), place_of, RowCurve::bits, arena).values;

  // Node n is the child (n - 1) % 8 of the node (n - 1) / 8. The last parent may have some to
  // spare.
  EightShadows* children = arrays.children.data();
  FaceRun* runs = arrays.runs.data();
  const Vec3d origin = arrays.bulk.centre;
  Kokkos::parallel_for(
      "nearfield::sign::leaves", range(exec, 7 * heap.inner + 1), KOKKOS_LAMBDA(int leaf) {
        const int node = heap.inner + leaf;
        Shadow shadow;
        if (leaf < heap.leaves) {
          runs[leaf] = unsorted(order(heap.place_of(node)));
          shadow = runs[leaf].shadow(shell, origin);
        }
        children[(node - 1) / 8].set((node - 1) % 8, shadow);
      });
  for (int end = heap.inner, first = (heap.first_deepest - 1) / 8; first > 0;
       first = (first - 1) / 8) {
    Kokkos::parallel_for(
        "nearfield::sign::shadows", range(exec, end - first), KOKKOS_LAMBDA(int i) {
          const int node = first + i;
          Shadow shadow;
          for (int k = 0; k < 8; ++k) shadow = Shadow::merge(shadow, children[node].get(k));
          children[(node - 1) / 8].set((node - 1) % 8, shadow);
        });
    end = first;
  }
  exec.fence();  // the sort's arrays end here
  return arrays;
}

}  // namespace nearfield::detail
