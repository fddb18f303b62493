// What a raytrace variant is given.
#pragma once

#include <nearfield/kernels/raytrace/pixel.hpp>

namespace nearfield::detail::raytrace {

struct Shot {
  Scene scene;
  Pixel* pixels;  ///< row by row from the top
};

/// `count` runs of `length` pixels, `stride` apart: all of a picture, or a sample of it.
struct PixelRuns {
  int count, length, stride;

  NEARFIELD_INLINE int size() const { return count * length; }
  NEARFIELD_INLINE int operator[](int i) const { return i / length * stride + i % length; }
};

}  // namespace nearfield::detail::raytrace
