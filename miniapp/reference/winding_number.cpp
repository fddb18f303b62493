#include "miniapp/reference/winding_number.hpp"

#include <utility>

namespace nearfield::reference {

WindingNumber::WindingNumber(const BoxTree& tree, std::vector<std::int8_t> weights)
    : tree_(tree), weights_(std::move(weights)), dipoles_(tree.nodes().size()) {
  for (std::size_t index = dipoles_.size(); index-- > 0;) {
    const BoxTree::Node& node = tree.nodes()[index];
    Dipole dipole{};
    Vec3d lever{};
    const auto add = [&](const Dipole& part) {
      lever = lever + (part.centre - node.box.low) * part.area;
      dipole.moment = dipole.moment + part.moment;
      dipole.area += part.area;
    };
    if (node.second_child != 0) {
      add(dipoles_[index + 1]);
      add(dipoles_[node.second_child]);
    } else {
      for (int i = node.begin; i < node.end; ++i) {
        const int id = tree.ids()[i];
        const Vec3d& a = tree.primitives().corner(id, 0);
        const Vec3d ab = tree.primitives().corner(id, 1) - a;
        const Vec3d ac = tree.primitives().corner(id, 2) - a;
        const Vec3d moment = cross(ab, ac) * (0.5 * weights_[id]);
        add({a + (ab + ac) * (1.0 / 3), moment, norm(moment), 0});
      }
    }
    dipole.centre = node.box.low + lever * (dipole.area > 0 ? 1 / dipole.area : 0);
    dipole.radius = norm(max(dipole.centre - node.box.low, node.box.high - dipole.centre));
    dipoles_[index] = dipole;
  }
}

double WindingNumber::at(const Vec3d& point, double separation) const {
  return solid_angle(0, point, separation) / (4 * M_PI);
}

double WindingNumber::of_ribbons(const Vec3d& point, const std::vector<int>& stitched_to) const {
  if (stitched_to.empty()) return 0;
  const std::vector<Vec3d>& vertices = *tree_.primitives().vertices;
  double angle = 0;
  for (std::size_t id = 0; id < weights_.size(); ++id) {
    const Vec3i corners = (*tree_.primitives().triangles)[id];
    for (int side = 0; side < 3; ++side) {
      const int from = corners[side];
      const int to = corners[(side + 1) % 3];
      const Vec3d& moved_from = vertices[stitched_to[from]];
      const Vec3d& moved_to = vertices[stitched_to[to]];
      angle += weights_[id] *
               (signed_solid_angle(point, Triangle{vertices[to], vertices[from], moved_from}) +
                signed_solid_angle(point, Triangle{vertices[to], moved_from, moved_to}));
    }
  }
  return angle / (4 * M_PI);
}

double WindingNumber::of_triangles(
    const Vec3d& point, const std::vector<std::array<std::array<double, 3>, 3>>& triangles) {
  const auto place = [](const std::array<double, 3>& p) { return Vec3d{p[0], p[1], p[2]}; };
  double angle = 0;
  for (const auto& [a, b, c] : triangles) {
    angle += signed_solid_angle(point, Triangle{place(a), place(b), place(c)});
  }
  return angle / (4 * M_PI);
}

double WindingNumber::solid_angle(int index, const Vec3d& point, double separation) const {
  const Dipole& dipole = dipoles_[index];
  const Vec3d to = dipole.centre - point;
  if (const double distance = norm(to); distance > separation * dipole.radius) {
    return dot(dipole.moment, to) / (distance * distance * distance);
  }
  const BoxTree::Node& node = tree_.nodes()[index];
  if (node.second_child != 0) {
    return solid_angle(index + 1, point, separation) +
           solid_angle(node.second_child, point, separation);
  }
  double angle = 0;
  for (int i = node.begin; i < node.end; ++i) {
    const int id = tree_.ids()[i];
    angle += weights_[id] * signed_solid_angle(point, tree_.primitives()[id]);
  }
  return angle;
}

}  // namespace nearfield::reference
