// What the repair did, brought to the host for a check of the signs.
#pragma once

#include <nearfield/detail/distance_field.hpp>

#include "kernels/sign/cluster.hpp"
#include "library/sign/loops.hpp"
#include "library/sign/repair.hpp"

namespace nearfield::detail {

template <class Exec>
RepairOutcome outcome_of(const Exec& exec, const RepairedMesh<Exec>& repaired) {
  const auto whole = [&](const auto& array) { return download(exec, array, 0, array.size()); };
  RepairOutcome outcome{repaired.rule, whole(repaired.weights), whole(repaired.stitched_to), {}};
  const auto caps = whole(repaired.caps);
  const auto marks = whole(repaired.boundary_sides);
  for (std::size_t i = 0; i < caps.size(); ++i) {
    if (marks[i] == floor_mark) outcome.floors.push_back({caps[i].x, caps[i].y, caps[i].z});
  }
  return outcome;
}

}  // namespace nearfield::detail
