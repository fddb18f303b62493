// Building the tree of the caps.
#pragma once

#include <cstdint>

#include "kernels/sign/cap_tree.hpp"
#include "variants/tree/bounding_box.hpp"
#include "variants/tree/hierarchy.hpp"
#include "variants/tree/morton_order.hpp"

namespace nearfield::detail {

template <class Exec>
struct CapTreeArrays {
  Array<Children, Exec> children;
  Array<int, Exec> caps;
  Array<Cluster, Exec> clusters;

  TreeShape shape() const { return {children.data(), caps.data(), static_cast<int>(caps.size())}; }
};

template <class Exec>
CapTreeArrays<Exec> build_cap_tree(const Exec& exec, const Surplus& surplus) {
  if (surplus.count() == 0) return {};
  const auto centre_of = KOKKOS_LAMBDA(int cap) { return surplus.facet(cap).box().centre(); };
  const Box<double> box =
      bounding_box<double>("nearfield::sign::caps_box", exec, surplus.count(), centre_of);
  const KeyedValues<Exec> order = morton_order(exec, surplus.count(), box, centre_of);
  const Hierarchy<Exec> hierarchy = build_hierarchy(exec, order.keys);
  const int* caps = order.values.data();
  const auto clusters = fold_upward<Cluster>(
      "nearfield::sign::clusters", exec, hierarchy,
      KOKKOS_LAMBDA(int leaf) {
        return Cluster::of(surplus.facet(caps[leaf]), surplus.boundary_sides(caps[leaf]));
      },
      KOKKOS_LAMBDA(const Cluster& left, const Cluster& right) {
        return Cluster::merge(left, right);
      });
  return {hierarchy.children, order.values, clusters};
}

}  // namespace nearfield::detail
