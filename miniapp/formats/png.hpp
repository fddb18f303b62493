// Pictures as PNG files.
#pragma once

#include <array>
#include <cstdint>
#include <nearfield/miniapp/formats/output_file.hpp>
#include <vector>

namespace nearfield::app {

/// Red, green and blue in sRGB, row by row from the top.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::array<std::uint8_t, 3>> pixels;
};

void write_png(const Image& image, OutputFile& file);

}  // namespace nearfield::app
