#include <cfloat>
#include <cmath>
#include <nearfield/miniapp/bad_input.hpp>
#include <nearfield/miniapp/console/log.hpp>
#include <nearfield/miniapp/console/text.hpp>
#include <nearfield/miniapp/distance/engine.hpp>
#include <nearfield/miniapp/distance/question.hpp>
#include <utility>

namespace nearfield::app {
namespace {

using detail::Box;

Box<double> box_around(const std::vector<Vec3d>& points) {
  Box<double> box;
  for (const Vec3d& point : points) box.include(point);
  return box;
}

Box<double> box_around_faces(const Mesh& mesh) {
  Box<double> box;
  for (const Vec3i& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) box.include(mesh.vertices[triangle[corner]]);
  }
  return box;
}

void check_mesh_scale(const std::string& path, const Box<double>& box) {
  const double longest = largest(box.sides());
  if (longest > FLT_MAX || (longest > 0 && longest < FLT_MIN)) {
    throw BadInput(path, concat("a mesh ", longest,
                                " across has distances that float32 cannot "
                                "hold; save it in other units"));
  }
}

void check_reach(const Box<double>& mesh, const Box<double>& samples) {
  const Vec3d apart = greater(samples.high - mesh.low, mesh.high - samples.low);
  const double longest = largest(mesh.sides());
  const double reach = std::fmin(max_reach() * (longest > 0 ? longest : 1), FLT_MAX);
  // Overflow in placing the grid shows here too, as infinity or NaN.
  if (!(std::sqrt(dot(apart, apart)) <= reach)) {
    throw BadInput(concat("some samples lie more than ", reach,
                          " from the mesh, which is too far for float32 arithmetic"));
  }
}

}  // namespace

Question::Question(DistanceOptions chosen)
    : options(std::move(chosen)), mesh(read_mesh(options.mesh, log_warning)) {
  if (mesh.triangles.empty() && !options.to_vertices) {
    throw BadInput(options.mesh, "has no faces; for a point cloud use --to vertices");
  }
  if (mesh.triangles.empty() && options.inside) {
    throw BadInput(options.mesh, "has no faces, so it has no inside for --signed");
  }
  box = options.to_vertices ? box_around(mesh.vertices) : box_around_faces(mesh);
  check_mesh_scale(options.mesh, box);

  if (options.points) {
    points = read_points(*options.points, log_warning);
    check_reach(box, box_around(points));
  } else {
    grid = place_grid(options.placement, box);
    check_reach(box, {grid.origin, grid.position(grid.shape - Vec3i{1, 1, 1})});
  }
}

}  // namespace nearfield::app
