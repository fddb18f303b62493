#include "miniapp/problems/common/test_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <vector>

#include "formats/io/strings.hpp"
#include "miniapp/backends/backend.hpp"
#include "miniapp/problems/common/knot.hpp"

namespace nearfield::app {
namespace {

const std::vector<std::string>& test_shapes() {
  static const std::vector<std::string> names{"knot", "rock"};
  return names;
}

/// The point of the rock in a direction from its centre. Each octave of bumps is finer and lower.
Vec3d rock_point(const Vec3d& way) {
  double radius = 1;
  for (const double waves : {2.0, 5.0, 13.0, 31.0}) {
    radius += 0.5 / waves * std::sin(waves * way.x + 1) * std::sin(waves * way.y + 2) *
              std::sin(waves * way.z + 3);
  }
  return Vec3d{way.x, 0.75 * way.y, 0.6 * way.z} * radius;
}

/// A lumpy ball, meshed like a globe. Unlike the knot it is thick, and its faces narrow to slivers
/// at the poles.
Mesh rock(int vertices) {
  constexpr double pi = 3.141592653589793;
  const int rings = static_cast<int>(std::lround(std::sqrt(vertices / 2.0)));
  const int sides = (vertices - 2 + rings / 2) / rings;
  const int north = rings * sides;
  const int south = north + 1;
  const auto number = [&](int ring, int side) {
    return ring < 0 ? north : ring == rings ? south : ring * sides + side % sides;
  };

  Mesh mesh;
  mesh.vertices.reserve(static_cast<std::size_t>(south) + 1);
  mesh.triangles.reserve(2 * static_cast<std::size_t>(north));
  for (int ring = 0; ring < rings; ++ring) {
    const double down = pi * (ring + 1) / (rings + 1);
    for (int side = 0; side < sides; ++side) {
      const double around = 2 * pi * side / sides;
      mesh.vertices.push_back(rock_point(
          {std::sin(down) * std::cos(around), std::sin(down) * std::sin(around), std::cos(down)}));
      const int here = number(ring, side);
      const int next = number(ring, side + 1);
      mesh.triangles.push_back({here, next, number(ring - 1, side + 1)});
      mesh.triangles.push_back({here, number(ring + 1, side), next});
    }
  }
  mesh.vertices.push_back(rock_point({0, 0, 1}));
  mesh.vertices.push_back(rock_point({0, 0, -1}));
  return mesh;
}

}  // namespace

TestMesh::TestMesh(const Value& shape, const Value& vertices)
    : shape_(shape.choice(test_shapes())),
      vertices_(static_cast<int>(vertices.integer(min_knot_vertices, max_knot_vertices))) {}

bool TestMesh::is_named_by(const std::string& word) {
  return std::any_of(test_shapes().begin(), test_shapes().end(),
                     [&](const std::string& shape) { return has_prefix(word, shape + ":"); });
}

std::optional<TestMesh> TestMesh::named_by(const std::string& word) {
  std::error_code ignored;
  if (!is_named_by(word) || std::filesystem::exists(word, ignored)) return std::nullopt;
  const std::size_t colon = word.find(':');
  return TestMesh({word, word.substr(0, colon)}, {word, word.substr(colon + 1)});
}

const std::string& TestMesh::shape() const { return test_shapes()[shape_]; }

Mesh TestMesh::make() const {
  require_room(reference_backend(), vertices_, knot_bytes_per_vertex);
  return shape() == "knot" ? knot(vertices_) : rock(vertices_);
}

}  // namespace nearfield::app
