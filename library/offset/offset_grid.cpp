#include "library/offset/offset_grid.hpp"

#include <cfloat>
#include <cmath>

#include "kernels/geometry/blocks.hpp"
#include "kernels/offset/accuracy.hpp"
#include "library/checks.hpp"
#include "library/placement.hpp"

namespace nearfield::detail {
namespace {

double spacing_of_field(const std::array<std::int64_t, 3>& shape, const Box<double>& mesh) {
  Placement placement;
  for (int axis = 0; axis < 3; ++axis) {
    if (shape[axis] < 2 || shape[axis] > max_grid_side) {
      refuse_argument("shape", "the grid of an offset has from 2 to ", max_grid_side,
                      " samples a side, not ", shape[axis]);
    }
    placement.shape[axis] = static_cast<int>(shape[axis]);
  }
  if (max_component(mesh.sides()) == 0) refuse("the mesh is a single point, so give a spacing");
  return place_grid(placement, mesh).spacing.x;
}

}  // namespace

double offset_spacing(const OffsetRequest& request, const Box<double>& mesh, bool is_signed) {
  const double by = request.by;
  if (!std::isfinite(by)) refuse_argument("by", "an offset must be finite, not ", by);
  if (!is_signed && by <= 0) refuse_argument("by", "an unsigned offset must be positive, not ", by);
  const double spacing = request.spacing ? *request.spacing : spacing_of_field(request.shape, mesh);
  if (!(spacing > 0 && std::isfinite(spacing))) {
    refuse("the spacing must be positive and finite, not ", spacing);
  }
  if (!is_signed && spacing > 2 * by) {
    refuse("a skin at ", by, " would slip between samples that are ", spacing,
           " apart; choose a spacing of at most ", 2 * by);
  }
  return spacing;
}

SampleGrid offset_grid(double by, double spacing, const Box<double>& faces,
                       const std::function<double()>& area) {
  // Samples lie at odd fractions of a cell from the box, and so on no plane of a regular part.
  constexpr Vec3d spare_cells{4.382, 4.586, 4.268};
  const double growth = max(by, 0.0) / spacing;
  SampleGrid grid{{}, {spacing, spacing, spacing}, {}};
  double samples = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double margin = growth + spare_cells[axis];
    const double cells = faces.sides()[axis] / spacing + 2 * margin;
    if (!(cells < max_grid_side)) {
      refuse("the offset is more than ", max_grid_side, " cells across; choose a larger spacing");
    }
    grid.origin[axis] = faces.low[axis] - margin * spacing;
    grid.shape[axis] = divide_up(static_cast<int>(cells) + 1, block_side) * block_side;
    samples *= grid.shape[axis];
  }

  // The blocks are counted later. This spares listing them where they would be far too many.
  constexpr double sphere = 12.566;
  if (samples > 0x1p30 && area() / (spacing * spacing) + sphere * growth * growth > 0x1p28) {
    refuse("the offset has too many faces; choose a larger spacing");
  }

  const Box<double> box{grid.origin, grid.position(grid.shape)};
  if (!within_reach(faces, box) || spacing * vertex_clearance < 0x1p10 * FLT_MIN) {
    refuse("a spacing of ", spacing, " is beyond the range of distances");
  }
  if (spacing * vertex_clearance < 4 * DBL_EPSILON * max(max_norm(box.low), max_norm(box.high))) {
    refuse("the mesh is too far from the origin for a spacing of ", spacing);
  }
  return grid;
}

}  // namespace nearfield::detail
