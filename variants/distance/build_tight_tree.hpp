// Building the tight tree: sort the triangles, split their run level by level from the top, and fit
// the boxes level by level from the bottom.
#pragma once

#include <nearfield/kernels/distance/fit.hpp>
#include <nearfield/kernels/distance/tuning.hpp>
#include <nearfield/variants/distance/surface.hpp>
#include <vector>

namespace nearfield::detail {

/// A node before it has a box.
struct Run {
  int first, count, children, parent;
};

/// Cuts the longest part of a run of sorted keys where its highest bit changes, until there are
/// `arity` parts.
NEARFIELD_INLINE void split_run(const std::uint64_t* keys, const Run& run, int node, Run* parts) {
  static_assert(tuning::leaf_size >= arity - 1);
  int ends[arity + 1] = {run.first, run.first + run.count};
  for (int made = 1; made < arity; ++made) {
    int longest = 0;
    for (int p = 1; p < made; ++p) {
      if (ends[p + 1] - ends[p] > ends[longest + 1] - ends[longest]) longest = p;
    }
    for (int p = made; p > longest; --p) ends[p + 1] = ends[p];
    ends[longest + 1] = morton_split(keys, ends[longest], ends[longest + 2] - 1);
  }
  for (int p = 0; p < arity; ++p) parts[p] = {ends[p], ends[p + 1] - ends[p], 0, node};
}

/// Fills `runs` with the nodes, level after level. Returns where each level begins, and the end.
template <class Exec>
std::vector<int> split_levels(const Exec& exec, const Array<std::uint64_t, Exec>& keys,
                              const Array<Run, Exec>& runs) {
  const Run root{0, static_cast<int>(keys.size()), 0, 0};
  Kokkos::parallel_for(
      "nearfield::tight_tree::root", range(exec, 1), KOKKOS_LAMBDA(int) { runs(0) = root; });
  std::vector<int> levels{0, 1};
  for (int depth = 0;; ++depth) {
    const int begin = levels[depth];
    const int end = levels[depth + 1];
    int made = 0;
    Kokkos::parallel_scan(
        "nearfield::tight_tree::number", range(exec, end - begin),
        KOKKOS_LAMBDA(std::int64_t i, int& before, bool final) {
          if (runs(begin + i).count <= tuning::leaf_size) return;
          if (final) runs(begin + i).children = end + before;
          before += arity;
        },
        made);
    if (made == 0) break;
    Kokkos::parallel_for(
        "nearfield::tight_tree::split", range(exec, end - begin), KOKKOS_LAMBDA(int i) {
          const Run run = runs(begin + i);
          if (run.children != 0) split_run(keys.data(), run, begin + i, &runs(run.children));
        });
    levels.push_back(end + made);
  }
  return levels;
}

template <class Exec>
struct TightTreeArrays {
  Array<Node, Exec> nodes;
  Array<int, Exec> parents;
  Array<BoundedTriangle, Exec> triangles;
  Array<int, Exec> leaves;
  Array<int, Exec> names;

  static TightTreeArrays build(const Exec& exec, const Surface<Exec>& surface) {
    const int count = surface.count();
    const KeyedValues<Exec> order = surface.sorted(exec);
    // With one triangle in each leaf, there are a third as many inner nodes as leaves.
    const auto runs = uninitialized<Run, Exec>("nearfield::tight_tree::runs", count + count / 3);
    const std::vector<int> levels = split_levels(exec, order.keys, runs);

    const TightTreeArrays tree{
        uninitialized<Node, Exec>("nearfield::tight_tree::nodes", levels.back()),
        uninitialized<int, Exec>("nearfield::tight_tree::parents", levels.back()),
        uninitialized<BoundedTriangle, Exec>("nearfield::tight_tree::triangles", count),
        uninitialized<int, Exec>("nearfield::tight_tree::leaves", count),
        order.values};
    const auto corners = uninitialized<Corners, Exec>("nearfield::tight_tree::corners", count);
    Kokkos::parallel_for(
        "nearfield::tight_tree::triangles", range(exec, count), KOKKOS_LAMBDA(int t) {
          const Corners own = surface.corners(tree.names(t));
          corners(t) = own;
          tree.triangles(t) = {make_triangle(own), diamond_around(own)};
        });

    for (auto end = levels.rbegin(); *end != 0; ++end) {
      const int begin = end[1];
      Kokkos::parallel_for(
          "nearfield::tight_tree::fit", uneven_range(exec, *end - begin), KOKKOS_LAMBDA(int i) {
            const int index = begin + i;
            const Run run = runs(index);
            const Contents contents =
                run.children == 0 ? Contents{run.first, run.count} : Contents{run.children, 0};
            const Node bare{{}, {}, {}, {}, run.first + run.count / 2, contents};
            tree.nodes(index) = fit_box(tree.nodes.data(), corners.data(), bare);
            tree.parents(index) = run.parent;
            if (!contents.is_leaf()) return;
            for (int t = run.first; t < run.first + run.count; ++t) tree.leaves(t) = index;
          });
    }
    exec.fence();  // `runs` and `corners` end here
    return tree;
  }

  TightTree tree() const {
    return {nodes.data(),    parents.data(), triangles.data(),
            leaves.data(),  names.data()};
  }
};

}  // namespace nearfield::detail
