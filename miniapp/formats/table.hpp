// Points from a table of text, as scanners, scripts and spreadsheets save one.
#pragma once

#include <nearfield/kernels/vec3.hpp>
#include <nearfield/miniapp/formats/input_file.hpp>
#include <vector>

namespace nearfield::app {

/// Throws BadInput if the layout is in doubt, or a row below the header is no finite point.
std::vector<detail::Vec3d> read_table(const InputFile& file, const Warn& warn);

}  // namespace nearfield::app
