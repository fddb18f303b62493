// Points from a table of text, as scanners, scripts and spreadsheets save one.
#pragma once

#include <nearfield/kernels/vec3.hpp>
#include <nearfield/miniapp/formats/input_file.hpp>
#include <vector>

namespace nearfield::app {

/// Finds the separator, the first row of data and the columns of x, y and z. Throws BadInput where
/// that would take a guess, and for any later row that is not a finite point.
std::vector<detail::Vec3d> read_table(const InputFile& file, const Warn& warn);

}  // namespace nearfield::app
