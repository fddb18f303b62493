// From counted tests to flops and bytes.
#pragma once

#include <vector>

#include "kernels/distance/counter.hpp"
#include "kernels/distance/obb_tree.hpp"
#include "kernels/geometry/box.hpp"
#include "kernels/tree/binary_tree.hpp"

namespace nearfield::detail {

struct Work {
  double node_tests = 0;
  double triangle_tests = 0;
  double flops = 0;
  double bytes = 0;  ///< of the records that were read, from whichever cache or memory

  Work(const std::vector<Counts>& copies, bool on_gpu, bool to_vertices = false) {
    const auto add = [&](Test test, double& sum, double test_flops, int fetch_flops, int size) {
      for (const Counts& counts : copies) {
        const auto tests = static_cast<double>(counts.tests[static_cast<int>(test)]);
        const auto fetches = static_cast<double>(counts.fetches[static_cast<int>(test)]);
        sum += tests;
        flops += tests * test_flops + fetches * fetch_flops;
        bytes += fetches * size;
      }
    };
    // Sums and products for each place that a test measures from. Places on a lattice share their
    // offsets and most of their products with the three axes, unless they are a CPU's vector.
    constexpr double axes = 18;
    constexpr double centres_axes = 84.0 / 8;
    const double corners_axes = on_gpu ? centres_axes : axes;
    const double brick_axes = (on_gpu ? 39.0 : 23.0) / 4;
    constexpr double vertex = 8;
    constexpr double centres_vertex = 32.0 / 8;
    const double corners_vertex = on_gpu ? centres_vertex : vertex;
    const double brick_vertex = (on_gpu ? 26.0 : 18.0) / 4;
    // What is left of squared_bound(), the two squared_distance(), WidenedCone::depth() and
    // Witnesses::may_need().
    constexpr double box = 12;
    constexpr double node = 11;
    constexpr double triangle = 15;
    constexpr double cone = 6;
    constexpr double witness = 11;
    // For each fetch:
    constexpr int third_axis = 9;
    constexpr int widening = 28;
    constexpr int sides_and_sag = 27;
    add(Test::box, node_tests, box, 0, sizeof(Box<float>) + sizeof(Children) / 2);
    add(Test::node, node_tests, axes + node, third_axis, sizeof(Node));
    add(Test::batched_node, node_tests, centres_axes + node + centres_vertex + witness, third_axis,
        sizeof(Node));
    double counted_as_nodes = 0;
    add(Test::batched_cone, counted_as_nodes, cone, widening, sizeof(NormalCone));

    constexpr int bounded = sizeof(BoundedTriangle);
    const auto add_batched = [&](Test test, double test_flops, int fetch_flops) {
      add(test, triangle_tests, (to_vertices ? centres_vertex : test_flops) + witness,
          to_vertices ? 0 : fetch_flops, bounded);
    };
    add_batched(Test::batched_triangle, centres_axes + triangle, third_axis);
    add_batched(Test::batched_vertices, 96.0 / 8, sides_and_sag);

    const int normal = on_gpu && !to_vertices ? third_axis : 0;  // A CPU loads it.
    const double lone = to_vertices ? vertex : axes + triangle;
    const double in_cube = to_vertices ? corners_vertex : corners_axes + triangle;
    const double in_brick = to_vertices ? brick_vertex : brick_axes + triangle;
    add(Test::triangle, triangle_tests, lone, normal, sizeof(Triangle));
    add(Test::corner_triangle, triangle_tests, in_cube + corners_vertex + 1, normal, bounded);
    add(Test::cell_triangle, triangle_tests, in_cube, normal, sizeof(Triangle));
    add(Test::brick_triangle, triangle_tests, in_brick, normal, sizeof(Triangle));
  }
};

}  // namespace nearfield::detail
