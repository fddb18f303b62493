// Finding what a wall ends on: a roof, or the ground.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "kernels/sign/ray_tree.hpp"
#include "library/sign/holes.hpp"
#include "library/sign/loops.hpp"
#include "library/sign/roofs.hpp"
#include "library/sign/welding.hpp"

namespace nearfield::detail {

struct WallProbe {
  BoundaryEdge edge;
  double reach;
};

/// Steps past a boundary edge, in the plane of its face and just behind it. A sheet is ground if
/// its setting is opaque.
template <int Width>
NEARFIELD_INLINE WallEnd probe_wall_end(const Warp<Width>& warp, const WallProbe& probe,
                                        const RayTree& tree, const RayTargets& targets) {
  const BoundaryEdge edge = probe.edge;
  const int own = edge.side / 3;
  const Facet wall = targets.facet(own);
  const Vec3d area = area_normal(wall);
  WallEnd end{RayTargets::no_sheet, targets.vertices[edge.from], {}, false};
  if (length(area) == 0) return end;
  const Vec3d normal = area * (targets.weights[own] / length(area));
  const Vec3d along = targets.vertices[edge.from] - targets.vertices[edge.to];
  end.up = cross(along, normal);
  const Vec3d half_step = end.up * (probe.reach / length(along));
  // The middle of the edge might lie just under a side of the roof.
  const Vec3d start = targets.vertices[edge.to] + along * 0.4142 - normal * (0.1 * probe.reach);
  const ProbeRay step{start - half_step, half_step * 2.0};
  tree.for_each_in_step(warp, targets, step, [&](int face, int way) {
    const int sheet = targets.sheet_of[face];
    if (way * targets.weights[face] > 0 && sheet != edge.sheet) end.roof = max(end.roof, sheet);
    end.meets_ground = end.meets_ground || targets.settings[sheet].opaque;
    return true;
  });
  end.roof = warp.reduce_max(end.roof);
  end.meets_ground = warp.vote(end.meets_ground) != 0;
  return end;
}

template <class Exec>
std::vector<WallEnd> probe_wall_ends(const Exec& exec, WeldedMesh<Exec>& welded,
                                     const RayTree& tree, const RayTargets& targets,
                                     const std::vector<Sheet>& sheets,
                                     const std::vector<BoundaryEdge>& boundary) {
  std::vector<WallProbe> list;
  list.reserve(boundary.size());
  for (const BoundaryEdge& edge : boundary)
    list.push_back({edge, 0.01 * std::sqrt(sheets[edge.sheet].area)});
  const auto probes = welded.template take<WallProbe>("wall_probes", list.size());
  Kokkos::deep_copy(exec, probes, HostSpan<const WallProbe>(list.data(), list.size()));
  const auto ends = welded.template take<WallEnd>("wall_ends", list.size());
  for_each_warp<NoScratch>(
      "nearfield::repair::wall_ends", exec, static_cast<std::int64_t>(list.size()),
      KOKKOS_LAMBDA(int i, const WarpOf<Exec>& warp, NoScratch&) {
        const WallEnd found = probe_wall_end(warp, probes(i), tree, targets);
        if (warp.lane == 0) ends(i) = found;
      });
  return download(exec, ends, 0, ends.size());
}

}  // namespace nearfield::detail
