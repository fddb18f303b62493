// The parts of a roof that reach beyond the walls beneath it. This runs on the host.
#pragma once

#include <vector>

#include "kernels/geometry/facet.hpp"

namespace nearfield::detail {

/// The loop at the top of a building's walls, and the endless prism that it sweeps along its axis.
class WallLoop {
 public:
  /// `up` says only which way the axis points. Seen from there, the loop runs anticlockwise around
  /// a building and clockwise around a courtyard.
  WallLoop(std::vector<Vec3d> loop, const Vec3d& up);

  const Vec3d& axis() const { return axis_; }

  /// Adds triangles that sum to the part of `face` within the prism. Some may face backward, and
  /// cancel others.
  void clip(const Facet& face, std::vector<Facet>& pieces) const;

 private:
  Vec3d from_above(const Vec3d& point) const;
  Box<double> bound(std::size_t first, std::size_t last);
  void clip(const Facet& face, const Box<double>& shadow, std::size_t first, std::size_t last,
            std::vector<Facet>& pieces) const;

  // The corners from `first` to `last` bound the triangle of those two and the middle one, plus
  // what the two halves bound. That holds for any polygon, if backward triangles count as negative.
  std::vector<Vec3d> loop_;
  std::vector<Box<double>> boxes_;  ///< around each such run of corners, by its middle one
  Vec3d axis_{};
  Vec3d east_{};
  Vec3d north_{};
};

/// Triangles that sum to the parts of a roof's faces outside all the walls. There are none if
/// it does not look like the roof of those walls.
struct Overhang {
  std::vector<Facet> pieces;
  int faces = 0;  ///< how many of the roof's have a part in them
};

Overhang find_overhang(const std::vector<Facet>& roof, const std::vector<const WallLoop*>& walls);

}  // namespace nearfield::detail
