// Cutting a grid into windows that follow one another in its files.
#pragma once

#include <cstdint>
#include <nearfield/kernels/grid.hpp>

namespace nearfield::app {

/// The shape of all windows but those at the far edges: whole planes if they fit, else whole rows,
/// else part of a row. It has at most `room` samples. It aims at `batch`, but grows up to eightfold
/// if that brings the side that is cut closer to `alignment`.
detail::Vec3i window_shape(const detail::Vec3i& grid, std::int64_t batch, std::int64_t room,
                           int alignment);

/// The window of that shape whose first sample is the grid's `offset`th.
detail::Window window_at(const detail::Vec3i& grid, const detail::Vec3i& shape,
                         std::int64_t offset);

}  // namespace nearfield::app
