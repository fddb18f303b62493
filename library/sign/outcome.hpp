// What the repair did, brought to the host for a check of the signs.
#pragma once

#include <nearfield/detail/distance_field.hpp>

#include "kernels/sign/cluster.hpp"
#include "library/lists.hpp"
#include "library/sign/repair.hpp"

namespace nearfield::detail {

template <class Exec>
RepairOutcome outcome_of(const Exec& exec, const RepairedMesh<Exec>& repaired) {
  const auto whole = [&](const auto& array) { return download(exec, array, 0, array.size()); };
  RepairOutcome outcome{repaired.rule, whole(repaired.weights), whole(repaired.stitched_to), {}};
  const auto add = [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    outcome.added_faces.push_back({{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}});
  };
  const Surplus surplus = repaired.surplus();
  const auto floors = select_items<Facet>(
      "nearfield::repair::floors", exec, surplus.cap_count,
      KOKKOS_LAMBDA(int cap) { return surplus.boundary_sides(cap) == floor_mark; },
      KOKKOS_LAMBDA(int cap) { return surplus.facet(cap); });
  for (const Facet& floor : whole(floors)) add(floor.a, floor.b, floor.c);
  for (const Facet& piece : whole(repaired.eaves)) add(piece.a, piece.c, piece.b);
  return outcome;
}

}  // namespace nearfield::detail
