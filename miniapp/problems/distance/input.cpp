#include "miniapp/problems/distance/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <string_view>
#include <utility>

#include "formats/io/bad_input.hpp"
#include "formats/io/binary.hpp"
#include "formats/points/point_files.hpp"
#include "kernels/distance/limits.hpp"
#include "miniapp/backends/backend.hpp"
#include "miniapp/backends/host.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/mpi/ranks.hpp"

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
  if (fits_float(box)) return;
  throw BadInput(
      path, fmt::format(
                "a mesh {:g} across has distances that float32 cannot hold; save it in other units",
                max_component(box.sides())));
}

void check_reach(const Box<double>& mesh, const Box<double>& samples) {
  if (within_reach(mesh, samples)) return;
  throw BadInput(fmt::format(
      "some samples lie more than {:g} from the mesh, which is too far for float32 arithmetic",
      reach_of(mesh)));
}

template <class T>
std::size_t hash_of(const std::vector<T>& elements) {
  return std::hash<std::string_view>()(bytes_of(elements.data(), elements.size()));
}

/// Copies on the nodes' own disks may differ, and the field would then be a patchwork.
void check_ranks_read_alike(const Mesh& mesh, const std::vector<Vec3d>& points) {
  if (rank_count() == 1) return;
  const auto hashes =
      fmt::format("{} {} {}", hash_of(mesh.vertices), hash_of(mesh.triangles), hash_of(points));
  if (!same_on_all_ranks(hashes)) throw BadInput("the input files are not the same on all ranks");
}

detail::SampleGrid placed_grid(const detail::Placement& placement, const Box<double>& mesh) {
  try {
    return place_grid(placement, mesh);
  } catch (const detail::BadPlacement& error) {
    throw BadInput(fmt::format("--{}", error.member), error.what());
  }
}

/// Whether --columns is meant for a table in place of the mesh, and not for the points.
bool columns_are_for_mesh(const DistanceOptions& options) {
  return !options.points ||
         (!is_table_file(*options.points) && !options.test_mesh && is_table_file(options.mesh));
}

UnpackingLimit unpacking_limit(const DistanceOptions& options) {
  UnpackingLimit free{free_host_bytes() / ranks_on_this_node(), "the free memory"};
  if (!options.memory_limit) return free;
  // Reading itself takes a little. A small file is always read, so that the memory budget can say
  // how much the job needs.
  constexpr std::int64_t for_reading = 8 << 20;
  constexpr std::int64_t small_file = 2 << 20;
  const std::int64_t left =
      std::max(*options.memory_limit - resident_bytes() - for_reading, small_file);
  return left < free.bytes ? UnpackingLimit{left, "--memory-limit"} : free;
}

Mesh mesh_of(const DistanceOptions& options) {
  const std::string columns = columns_are_for_mesh(options) ? options.columns : "";
  if (!options.test_mesh) {
    return read_mesh_or_points(
        options.mesh, columns, log_warning, unpacking_limit(options),
        options.to_vertices ? NeededVertices::all : NeededVertices::of_faces);
  }
  if (!columns.empty()) throw BadInput("--columns", "needs a table of --points");
  return options.test_mesh->make();
}

}  // namespace

DistanceInput::DistanceInput(DistanceOptions chosen)
    : options(std::move(chosen)), mesh(mesh_of(options)) {
  if (mesh.triangles.empty() && !options.to_vertices) {
    throw BadInput(options.mesh, "has no faces; for a point cloud use --to vertices");
  }
  if (mesh.triangles.empty() && options.inside) {
    throw BadInput(options.mesh, "has no faces, so it has no inside for --signed");
  }
  box = options.to_vertices ? box_around(mesh.vertices) : box_around_faces(mesh);
  check_mesh_scale(options.mesh, box);

  if (options.points) {
    const std::string columns = columns_are_for_mesh(options) ? "" : options.columns;
    PointArray array = read_points(*options.points, columns, log_warning, unpacking_limit(options));
    points = std::move(array.points);
    point_shape = std::move(array.shape);
    sample_box = box_around(points);
  } else {
    grid = placed_grid(options.placement, box);
    if (options.band_cells) {
      options.band =
          std::clamp(*options.band_cells * max_component(grid.spacing), DBL_MIN, DBL_MAX);
    }
    sample_box = {grid.origin, grid.position(grid.shape - Vec3i{1, 1, 1})};
  }
  check_reach(box, sample_box);
  check_ranks_read_alike(mesh, points);
}

/// No sample is farther from the mesh than from one of its points.
double DistanceInput::distance_bound() const {
  const Vec3d corner = target()[0][0];
  const detail::Box<double>& samples = sample_box;
  const double farthest = reference::norm(max(samples.high - corner, corner - samples.low));
  const double rounding = 1e-6 * reference::norm(box.sides());
  return std::min(farthest + rounding, options.band.value_or(INFINITY));
}

}  // namespace nearfield::app
