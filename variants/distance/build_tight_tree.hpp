// Building the tight tree: sort the triangles, split their run level by level from the top, and fit
// the boxes level by level from the bottom.
#pragma once

#include <cstdint>
#include <nearfield/kernels/distance/fit.hpp>
#include <nearfield/kernels/distance/tuning.hpp>
#include <nearfield/variants/distance/surface.hpp>
#include <nearfield/variants/distance/vector_path.hpp>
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
  Arena<Exec> memory;

  static TightTreeArrays build(const Exec& exec, const Surface<Exec>& surface) {
    const int count = surface.count();
    // With one triangle in each leaf, there are a third as many inner nodes as leaves.
    const std::int64_t most_nodes = count + count / 3;
    Arena<Exec> work("nearfield::tight_tree::work",
                     count * (morton_order_bytes + sizeof(Corners)) + most_nodes * sizeof(Run));
    const KeyedValues<Exec> order = surface.sorted(exec, &work);
    const auto runs = take<Run>(&work, "nearfield::tight_tree::runs", most_nodes);
    const auto corners = take<Corners>(&work, "nearfield::tight_tree::corners", count);
    const std::vector<int> levels = split_levels(exec, order.keys, runs);

    const TightTreeArrays tree = allocate(count, levels.back());
    // Scattered loads overlap best in a loop that does nothing else.
    Kokkos::parallel_for(
        "nearfield::tight_tree::gather", range(exec, count), KOKKOS_LAMBDA(int t) {
          tree.names(t) = order.values(t);
          corners(t) = surface.corners(order.values(t));
        });
    Kokkos::parallel_for(
        "nearfield::tight_tree::triangles", range(exec, count), KOKKOS_LAMBDA(int t) {
          const Corners own = corners(t);
          tree.triangles(t) = {make_triangle(own), diamond_around(own)};
        });

    const auto fit_on_cpu = vector_path().fit_box;
    for (auto end = levels.rbegin(); *end != 0; ++end) {
      const int begin = end[1];
      Kokkos::parallel_for(
          "nearfield::tight_tree::fit", uneven_range(exec, *end - begin), KOKKOS_LAMBDA(int i) {
            const int index = begin + i;
            const Run run = runs(index);
            const Contents contents =
                run.children == 0 ? Contents{run.first, run.count} : Contents{run.children, 0};
            const Node bare{{}, {}, {}, {}, run.first + run.count / 2, contents};
            tree.nodes(index) =
                Backend<Exec>::is_gpu
                    ? fit_box<Octet<OneFloat>>(tree.nodes.data(), corners.data(), bare)
                    : fit_on_cpu(tree.nodes.data(), corners.data(), bare);
            tree.parents(index) = run.parent;
            if (!contents.is_leaf()) return;
            for (int t = run.first; t < run.first + run.count; ++t) tree.leaves(t) = index;
          });
    }
    exec.fence();  // `work` ends here
    return tree;
  }

  static TightTreeArrays allocate(int triangles, int nodes) {
    Arena<Exec> arena("nearfield::tight_tree",
                      nodes * (sizeof(Node) + sizeof(int)) +
                          triangles * (sizeof(BoundedTriangle) + 2 * sizeof(int)));
    return {take<Node>(&arena, "nearfield::tight_tree::nodes", nodes),
            take<int>(&arena, "nearfield::tight_tree::parents", nodes),
            take<BoundedTriangle>(&arena, "nearfield::tight_tree::triangles", triangles),
            take<int>(&arena, "nearfield::tight_tree::leaves", triangles),
            take<int>(&arena, "nearfield::tight_tree::names", triangles),
            arena};
  }

  TightTree tree() const {
    return {nodes.data(), parents.data(), triangles.data(), leaves.data(), names.data()};
  }
};

}  // namespace nearfield::detail
