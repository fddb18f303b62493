// Neighbours in a file are mostly neighbours in space. So a tree can take runs of consecutive faces
// as its leaves, and has far fewer things to sort.
#pragma once

#include "kernels/sign/shadow.hpp"
#include "kernels/sign/shell.hpp"

namespace nearfield::detail {

struct FaceRun {
  /// No run reaches across a multiple of this.
  static constexpr int longest = 8;

  int first;
  int count;

  /// The longest run from `first` to before `end` whose faces all count, and fill a good part of a
  /// rectangle around their shadows.
  NEARFIELD_INLINE static FaceRun starting_at(const Shell& shell, int first, int end) {
    const Facet start = shell.facet(first);
    const Vec3d normal = vec_cast<double>(across_shadow(start));
    const auto along = [&](const Vec3d& to) { return normal.z * to.y - normal.y * to.z; };
    const auto across = [&](const Vec3d& to) { return normal.y * to.y + normal.z * to.z; };
    Interval<double> length, width;
    double areas = 0;
    double sizes = 0;
    int face = first;
    for (; face < end && shell.weight(face) != 0; ++face) {
      const Facet facet = shell.facet(face);
      const Vec3d a = facet.a - start.a;
      const Vec3d b = facet.b - start.a;
      const Vec3d c = facet.c - start.a;
      length.include(along(a), along(b), along(c));
      width.include(across(a), across(b), across(c));
      areas += max_norm(cross(b - a, c - a)) / 2;
      sizes += max(max_norm(b - a), max_norm(c - a));
      const bool is_compact =
          4 * length.radius() * width.radius() <= 4 * areas && max_norm(a) <= sizes;
      if (face != first && !is_compact) break;
    }
    return {first, face - first};
  }

  NEARFIELD_INLINE Shadow shadow(const Shell& shell, const Vec3d& origin) const {
    return Shadow::around(across_shadow(shell.facet(first)), [&](const auto& include) {
      const auto moved = [&](const Facet& facet) {
        return Facet{facet.a - origin, facet.b - origin, facet.c - origin};
      };
      for (int face = first; face < first + count; ++face) {
        include(moved(shell.facet(face)));
        if (shell.pieces(face) != 1) include(moved(shell.stitched_facet(face)));
      }
    });
  }
};

}  // namespace nearfield::detail
