// Where the repair's rays start and which way they go. All follows from numbers in the mesh, so
// every run casts the same rays.
#pragma once

#include <cstdint>

#include "kernels/geometry/facet.hpp"
#include "kernels/scramble.hpp"

namespace nearfield::detail {

/// Numbers from 0 to 1.
class UniformDraws {
 public:
  NEARFIELD_INLINE UniformDraws(int face, int stream)
      : bits_(static_cast<std::uint64_t>(face) << 32 | static_cast<std::uint32_t>(stream)) {}

  NEARFIELD_INLINE double next() {
    bits_ = scramble(bits_);
    return (static_cast<double>(bits_ >> 32) + 0.5) * 0x1p-32;
  }

 private:
  std::uint64_t bits_;
};

struct ProbeRay {
  Vec3d origin, direction;

  NEARFIELD_INLINE Vec3d inverse_direction() const {
    return {1 / direction.x, 1 / direction.y, 1 / direction.z};
  }
};

/// A place on a face, from both sides of which rays are cast.
struct SheetProbe {
  static constexpr int most_rays = 8;

  int sheet;
  int face;
  int number;  ///< among the probes of its face

  /// The ray starts just off the side that `normal` points to, and is more likely to leave it
  /// steeply. `near_corner` finds a part of which only a tip sticks out.
  NEARFIELD_INLINE ProbeRay ray(const Facet& facet, const Vec3d& normal, int ray_number,
                                bool near_corner) const {
    const int stream = (most_rays + 1) * number + 1;
    UniformDraws draws(face, stream);
    double u = draws.next();
    double v = draws.next();
    if (u + v > 1) {
      u = 1 - u;
      v = 1 - v;
    }
    Vec3d place = (facet.b - facet.a) * u + (facet.c - facet.a) * v;
    if (near_corner) {
      const double which = 3 * draws.next();
      const Vec3d corner = (which < 1 ? facet.a : which < 2 ? facet.b : facet.c) - facet.a;
      place = corner + (place - corner) * 0x1p-7;
    }
    // Just beyond rounding, so that the ray starts past any face that coincides with this one.
    const double step = 0x1p-30 * max_component(facet.box().sides()) + 0x1p-48 * max_norm(facet.a);
    return {facet.a + (place + normal * step),
            normal * 1.001 + on_sphere(UniformDraws(face, stream + 1 + ray_number))};
  }

  /// By rejection, since sines and cosines differ between backends.
  NEARFIELD_INLINE static Vec3d on_sphere(UniformDraws draws) {
    while (true) {
      const Vec3d point{2 * draws.next() - 1, 2 * draws.next() - 1, 2 * draws.next() - 1};
      if (dot(point, point) <= 1) return point * (1 / length(point));
    }
  }
};

}  // namespace nearfield::detail
