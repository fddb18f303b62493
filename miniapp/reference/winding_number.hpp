// The generalised winding number as a sum of solid angles, where the kernels count crossings.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "miniapp/reference/box_tree.hpp"

namespace nearfield::reference {

class WindingNumber {
 public:
  /// Each triangle counts as often as its weight says, which is negative if it is turned over.
  /// `tree` must outlive this.
  WindingNumber(const BoxTree& tree, std::vector<std::int8_t> weights);

  /// A node that is more than `separation` times its radius away counts as one dipole (Barill and
  /// others, 2018). With 2 the result is good to about 0.1, and with infinity it is exact.
  double at(const Vec3d& point, double separation) const;

  /// What the ribbons add that lead from each side of a triangle to that side with its ends at
  /// `stitched_to`. It is exact, and 0 for an empty list.
  double of_ribbons(const Vec3d& point, const std::vector<int>& stitched_to) const;

  /// What more triangles add, exactly.
  static double of_triangles(const Vec3d& point,
                             const std::vector<std::array<std::array<double, 3>, 3>>& triangles);

 private:
  struct Dipole {
    Vec3d centre;  ///< of the area
    Vec3d moment;  ///< the sum of the normals, each as long as its triangle's area
    double area;
    double radius;
  };

  double solid_angle(int index, const Vec3d& point, double separation) const;

  const BoxTree& tree_;
  std::vector<std::int8_t> weights_;
  std::vector<Dipole> dipoles_;  // one for each node
};

}  // namespace nearfield::reference
