// Building the tree that carries the repair's rays. They are few, so it is built for a quick start.
#pragma once

#include <cstdint>

#include "kernels/sign/ray_tree.hpp"
#include "library/sign/loops.hpp"
#include "variants/tree/bounding_box.hpp"
#include "variants/tree/hierarchy.hpp"
#include "variants/tree/mesh_view.hpp"
#include "variants/tree/morton_order.hpp"

namespace nearfield::detail {

template <class Exec>
struct RayTreeArrays {
  Array<int, Exec> face_order;
  FaceRuns runs;
  Array<int, Exec> run_order;
  Hierarchy<Exec> hierarchy;
  Array<Box<double>, Exec> boxes;
  Array<Capsule, Exec> capsules;

  RayTree tree() const {
    return {{hierarchy.children.data(), run_order.data(), hierarchy.leaves},
            boxes.data(),
            capsules.data(),
            runs};
  }
};

/// Fills `boxes`, and returns how many times more area they have than runs of neighbours would. No
/// run counts for more than all, so a stray face does not spoil the mean.
template <class Exec>
double bound_runs(const Exec& exec, const MeshView<Exec>& mesh, const FaceRuns& runs,
                  const Array<Box<double>, Exec>& boxes) {
  const std::int64_t total = total_of(
      "nearfield::repair::bound_runs", exec, runs.count(), KOKKOS_LAMBDA(int run) {
        Box<double> all;
        double squares = 0;
        runs.for_each_face(run, 0, 1, [&](int face) {
          const Box<double> box = facet_of(mesh.vertices.data(), mesh.triangles(face)).box();
          all.include(box);
          squares += dot(box.sides(), box.sides());
        });
        boxes(run) = all;
        const double square = dot(all.sides(), all.sides());
        return square < squares * runs.count() ? 1 + static_cast<int>(square / squares)
                                               : runs.count();
      });
  return static_cast<double>(total) / runs.count();
}

/// Whether, in the mean of some runs, the faces' boxes have far more area than the faces.
template <class Exec>
bool has_many_slivers(const Exec& exec, const MeshView<Exec>& mesh, const FaceRuns& runs) {
  constexpr int most_ratio = 4096;
  const int samples = min(runs.count(), 1024);
  const std::int64_t total = total_of(
      "nearfield::repair::slivers", exec, samples, KOKKOS_LAMBDA(int sample) {
        double squares = 0;
        double areas = 0;
        runs.for_each_face(draw_below(runs.count(), sample), 0, 1, [&](int face) {
          const Facet facet = facet_of(mesh.vertices.data(), mesh.triangles(face));
          squares += dot(facet.box().sides(), facet.box().sides());
          areas += max_norm(cross(facet.b - facet.a, facet.c - facet.a));
        });
        if (areas == 0) return 0;
        return squares < most_ratio * areas ? static_cast<int>(squares / areas) : +most_ratio;
      });
  return total > 64 * std::int64_t{samples};
}

template <class Exec, class BoxOf>
Array<Box<double>, Exec> fit_boxes(const Exec& exec, const RayTreeArrays<Exec>& tree,
                                   const BoxOf& box_of_run) {
  const int* order = tree.run_order.data();
  return fold_upward<Box<double>>(
      "nearfield::repair::boxes", exec, tree.hierarchy,
      KOKKOS_LAMBDA(int leaf) { return box_of_run(order[leaf]); },
      KOKKOS_LAMBDA(Box<double> left, const Box<double>& right) {
        left.include(right);
        return left;
      });
}

template <class Exec>
Array<Capsule, Exec> fit_capsules(const Exec& exec, const MeshView<Exec>& mesh,
                                  const RayTreeArrays<Exec>& tree) {
  const FaceRuns runs = tree.runs;
  const int* order = tree.run_order.data();
  return fold_upward<Capsule>(
      "nearfield::repair::capsules", exec, tree.hierarchy,
      KOKKOS_LAMBDA(int leaf) {
        Capsule all{};
        runs.for_each_face(order[leaf], 0, 1, [&](int face) {
          const Capsule own = Capsule::around(facet_of(mesh.vertices.data(), mesh.triangles(face)));
          all = all.radius == 0 ? own : Capsule::merge(all, own);
        });
        return all;
      },
      KOKKOS_LAMBDA(const Capsule& left, const Capsule& right) {
        return Capsule::merge(left, right);
      });
}

template <class Exec, class PlaceOf>
KeyedValues<Exec> spatial_order(const Exec& exec, int count, const PlaceOf& place_of,
                                Arena<Exec>& arena) {
  const Box<double> box = bounding_box<double>("nearfield::repair::box", exec, count, place_of);
  // Finer cells would take longer to sort, and hardly make the leaves tighter.
  constexpr int bits = 32;
  const KeyedValues<Exec> order = morton_order(exec, count, box, place_of, bits, arena);
  std::uint64_t* keys = order.keys.data();
  Kokkos::parallel_for(
      "nearfield::repair::sorted_bits", range(exec, count),
      KOKKOS_LAMBDA(int i) { keys[i] >>= key_bits - bits; });
  return order;
}

/// Neighbours in a file are mostly neighbours in space. The faces are sorted only if the rays would
/// otherwise lose more time than that takes, as they do among slivers that are not side by side.
template <class Exec>
RayTreeArrays<Exec> build_ray_tree(const Exec& exec, const MeshView<Exec>& mesh,
                                   std::int64_t sheets, Arena<Exec>& arena) {
  constexpr bool is_gpu = BackendTraits<Exec>::is_gpu;
  const int faces = static_cast<int>(mesh.triangles.size());
  RayTreeArrays<Exec> tree{{}, {nullptr, faces, is_gpu ? 32 : 16}, {}, {}, {}, {}};
  auto boxes = arena.template take<Box<double>>("nearfield::repair::runs", tree.runs.count());
  const double rays = 8192 + 64 * static_cast<double>(sheets);
  const bool has_slivers = has_many_slivers(exec, mesh, tree.runs);
  if (has_slivers || 8 * rays * bound_runs(exec, mesh, tree.runs, boxes) > faces) {
    const auto centre_of = KOKKOS_LAMBDA(int face) {
      return facet_of(mesh.vertices.data(), mesh.triangles(face)).box().centre();
    };
    Arena<Exec> no_room;
    tree.face_order = spatial_order(exec, faces, centre_of, no_room).values;
    tree.runs = {tree.face_order.data(), faces, is_gpu ? 32 : 6};
    boxes = uninitialized<Box<double>, Exec>("nearfield::repair::runs", tree.runs.count());
    bound_runs(exec, mesh, tree.runs, boxes);
  }
  const KeyedValues<Exec> order = spatial_order(
      exec, tree.runs.count(), KOKKOS_LAMBDA(int run) { return boxes(run).centre(); }, arena);
  tree.run_order = order.values;
  tree.hierarchy = build_hierarchy(exec, order.keys);
  tree.boxes = fit_boxes(
      exec, tree, KOKKOS_LAMBDA(int run) { return boxes(run); });
  if (has_slivers) tree.capsules = fit_capsules(exec, mesh, tree);
  return tree;
}

/// Other boxes for the same tree.
template <class Exec>
Array<Box<double>, Exec> fit_present_faces(const Exec& exec, const RayTreeArrays<Exec>& tree,
                                           const RayTargets& targets) {
  const FaceRuns runs = tree.runs;
  return fit_boxes(
      exec, tree, KOKKOS_LAMBDA(int run) {
        Box<double> box;
        runs.for_each_face(run, 0, 1, [&](int face) {
          if (targets.is_present(face)) box.include(targets.facet(face).box());
        });
        return box;
      });
}

}  // namespace nearfield::detail
