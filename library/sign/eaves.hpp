// Finding the parts of roofs that have the outside on both sides. Beneath a pitched roof they
// would raise the winding number over 1/2.
#pragma once

#include <algorithm>
#include <vector>

#include "kernels/sign/ray_tree.hpp"
#include "library/lists.hpp"
#include "library/sign/holes.hpp"
#include "library/sign/loops.hpp"
#include "library/sign/roofs.hpp"
#include "library/sign/welding.hpp"

namespace nearfield::detail {

struct WallProbe {
  BoundaryEdge edge;
  double reach;
};

/// Steps past a boundary edge, in the plane of its face and just behind it.
NEARFIELD_INLINE WallTop probe_wall_top(const WallProbe& probe, const RayTree& tree,
                                        const RayTargets& targets) {
  const BoundaryEdge edge = probe.edge;
  const int own = edge.side / 3;
  const Facet wall = targets.facet(own);
  const Vec3d area = area_normal(wall.a, wall.b, wall.c);
  WallTop top{RayTargets::no_sheet, targets.vertices[edge.from], {}};
  if (length(area) == 0) return top;
  const Vec3d normal = area * (targets.weights[own] / length(area));
  const Vec3d along = targets.vertices[edge.from] - targets.vertices[edge.to];
  top.up = cross(along, normal);
  const Vec3d half_step = top.up * (probe.reach / length(along));
  // The middle of the edge might lie just under a side of the roof.
  const Vec3d start = targets.vertices[edge.to] + along * 0.4142 - normal * (0.1 * probe.reach);
  tree.for_each_in_step(targets, {start - half_step, half_step * 2.0}, [&](int face, int way) {
    const int sheet = targets.sheet_of[face];
    if (way * targets.weights[face] > 0 && sheet != edge.sheet) top.roof = max(top.roof, sheet);
    return true;
  });
  return top;
}

template <class Exec>
std::vector<WallTop> probe_wall_tops(const Exec& exec, const RayTree& tree,
                                     const RayTargets& targets, const std::vector<Sheet>& sheets,
                                     const std::vector<BoundaryEdge>& boundary) {
  std::vector<WallProbe> list;
  list.reserve(boundary.size());
  for (const BoundaryEdge& edge : boundary)
    list.push_back({edge, 0.01 * std::sqrt(sheets[edge.sheet].area)});
  const auto probes = upload("nearfield::repair::wall_probes", exec, list);
  const auto tops = uninitialized<WallTop, Exec>("nearfield::repair::wall_tops", list.size());
  Kokkos::parallel_for(
      "nearfield::repair::wall_tops", uneven_range(exec, list.size()),
      KOKKOS_LAMBDA(int i) { tops(i) = probe_wall_top(probes(i), tree, targets); });
  return download(exec, tops, 0, tops.size());
}

template <class Exec>
std::vector<SheetJoints> survey_joints(const Exec& exec, const WeldedMesh<Exec>& welded,
                                       const int* sheet_of, std::size_t sheets) {
  const Array<SheetJoints, Exec> joints(Kokkos::view_alloc(exec, "nearfield::repair::joints"),
                                        sheets);
  const Topology topology = welded.topology();
  Kokkos::parallel_for(
      "nearfield::repair::joints", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (topology.kinds[edge] != EdgeKind::non_manifold || !topology.edges.leads[edge]) return;
        const EdgeUse use = topology.use_of(edge);
        topology.for_each_side(edge, [&](int side) {
          SheetJoints& of_sheet = joints(sheet_of[side / 3]);
          (use.faces > 2 && use.flow == topology.flow(side) ? of_sheet.spare : of_sheet.needed) =
              true;
        });
      });
  return download(exec, joints, 0, sheets);
}

/// The faces of the roofs, turned as they count.
template <class Exec>
std::vector<RoofFace> gather_roofs(const Exec& exec, const RayTargets& targets, int faces,
                                   const std::vector<std::int8_t>& is_roof) {
  if (std::count(is_roof.begin(), is_roof.end(), 1) == 0) return {};
  const auto wanted = upload("nearfield::repair::is_roof", exec, is_roof);
  const auto found = select_items<RoofFace>(
      "nearfield::repair::roofs", exec, faces,
      KOKKOS_LAMBDA(int face) {
        return targets.weights[face] != 0 && wanted(targets.sheet_of[face]) != 0;
      },
      KOKKOS_LAMBDA(int face) {
        const Facet read = targets.facet(face);
        return RoofFace{targets.sheet_of[face],
                        targets.weights[face] > 0 ? read : Facet{read.a, read.c, read.b}};
      });
  return download(exec, found, 0, found.size());
}

template <class Exec>
Overhang find_eaves(const Exec& exec, const WeldedMesh<Exec>& welded, const RayTree& tree,
                    const RayTargets& targets, const std::vector<Sheet>& sheets,
                    const BoundaryLoops& loops) {
  if (!may_have_eaves(sheets, loops)) return {};
  const Roofs roofs(sheets, survey_joints(exec, welded, targets.sheet_of, sheets.size()), loops,

                    probe_wall_tops(exec, tree, targets, sheets, loops.edges));
  return roofs.eaves(gather_roofs(exec, targets, welded.faces, roofs.is_roof()));
}

}  // namespace nearfield::detail
