// Makes any heap of triangles into an oriented, closed surface, for signs alone.
#pragma once

#include <cstdint>
#include <nearfield/types.hpp>

#include "kernels/sign/rule.hpp"
#include "kernels/sign/shell.hpp"
#include "kernels/sign/surplus.hpp"
#include "portability/views.hpp"
#include "variants/tree/mesh_view.hpp"

namespace nearfield::detail {

template <class Exec>
struct RepairedMesh {
  MeshView<Exec> mesh;  ///< as it was read
  InsideRule rule;      ///< the one asked for, unless the repair knows better
  /// For each triangle: 1 if it counts as it is, -1 if turned over, 0 if not at all.
  Array<const std::int8_t, Exec> weights;
  /// For each vertex, the one that stands for it and for those across a crack. Empty without
  /// cracks.
  Array<const int, Exec> stitched_to;
  /// Triangles that close the holes, and for each a bit for every side on a boundary loop, or
  /// else `floor_mark`.
  Array<const Vec3i, Exec> caps;
  Array<const std::uint8_t, Exec> boundary_sides;
  /// Pieces of faces that have the outside on both sides. Their solid angle is taken back.
  Array<const Facet, Exec> eaves;
  RepairReport report;

  Surplus surplus() const {
    return {mesh.vertices.data(),          caps.data(),
            boundary_sides.data(),         eaves.data(),
            static_cast<int>(caps.size()), static_cast<int>(eaves.size())};
  }

  Shell shell() const {
    return {mesh.vertices.data(),
            mesh.triangles.data(),
            weights.data(),
            stitched_to.size() != 0 ? stitched_to.data() : nullptr,
            caps.data(),
            static_cast<int>(mesh.triangles.size()),
            static_cast<int>(caps.size())};
  }
};

/// The result depends on the mesh and the rule alone, and refers to the mesh's arrays.
template <class Exec>
RepairedMesh<Exec> repair(const Exec& exec, const MeshView<Exec>& mesh, InsideRule rule);

}  // namespace nearfield::detail
