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
#include "library/sign/wall_probes.hpp"
#include "library/sign/welding.hpp"

namespace nearfield::detail {

/// For each sheet that may be a roof: whether at some non-manifold edge the other faces do not
/// close up without it.
template <class Exec>
std::vector<std::int8_t> find_needed_sheets(const Exec& exec, const WeldedMesh<Exec>& welded,
                                            const int* sheet_of, const std::vector<Sheet>& sheets) {
  const auto is_in_doubt = [](const Sheet& sheet) { return sheet.jointed && sheet.may_be_roof(); };
  if (std::none_of(sheets.begin(), sheets.end(), is_in_doubt))
    return std::vector<std::int8_t>(sheets.size());
  const Array<std::int8_t, Exec> is_needed(Kokkos::view_alloc(exec, "nearfield::repair::needed"),
                                           sheets.size());
  const Topology topology = welded.topology();
  Kokkos::parallel_for(
      "nearfield::repair::needed", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (topology.kinds[edge] < EdgeKind::non_manifold || !topology.edges.leads[edge]) return;
        const EdgeUse use = topology.use_of(edge);
        topology.for_each_side(edge, [&](int side) {
          if (use.faces <= 2 || use.flow != topology.flow(side)) is_needed(sheet_of[side / 3]) = 1;
        });
      });
  return download(exec, is_needed, 0, sheets.size());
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
Overhang find_eaves(const Exec& exec, WeldedMesh<Exec>& welded, const RayTree& tree,
                    const RayTargets& targets, const std::vector<Sheet>& sheets,
                    const BoundaryLoops& loops) {
  const Roofs roofs(sheets, find_needed_sheets(exec, welded, targets.sheet_of, sheets), loops,
                    probe_wall_ends(exec, welded, tree, targets, sheets, loops.edges));
  return roofs.eaves(gather_roofs(exec, targets, welded.faces, roofs.is_roof()));
}

}  // namespace nearfield::detail
