// The grid that an offset is found on.
#pragma once

#include <functional>
#include <nearfield/detail/distance_field.hpp>

#include "kernels/geometry/box.hpp"
#include "kernels/geometry/grid.hpp"

namespace nearfield::detail {

/// The spacing that is asked for, or that a field of the mesh in that box would have. This checks
/// the request, and throws std::invalid_argument.
double offset_spacing(const OffsetRequest& request, const Box<double>& mesh, bool is_signed);

/// Whole blocks that hold the offset of faces with that box and area. It throws likewise if the
/// offset is far too large.
SampleGrid offset_grid(double by, double spacing, const Box<double>& faces,
                       const std::function<double()>& area);

}  // namespace nearfield::detail
