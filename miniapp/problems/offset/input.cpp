#include "miniapp/problems/offset/input.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

#include "formats/io/strings.hpp"
#include "kernels/offset/accuracy.hpp"
#include "library/offset/offset_grid.hpp"
#include "miniapp/backends/host.hpp"
#include "miniapp/console/log.hpp"

namespace nearfield::app {
namespace {

detail::OffsetRequest request_of(const Arguments& arguments) {
  detail::OffsetRequest request;
  if (!arguments.has("--by")) throw BadInput("say how far to offset, as in --by 0.5");
  const Value by = arguments.get("--by");
  request.by = by.number();
  if (arguments.has("--unsigned") && request.by <= 0) by.refuse("must be positive with --unsigned");
  if (const auto spacing = arguments.find("--spacing")) request.spacing = spacing->positive();
  if (const auto grid = arguments.find("--grid")) {
    request.shape.fill(grid->integer(2, detail::max_grid_side));
  }
  return request;
}

/// An STL file has floats, and no vertex numbers. Rounding must not bring two vertices together.
void check_fits_stl(const std::string& path, const detail::Box<double>& mesh, double by,
                    double spacing) {
  const double farthest = std::fmax(max_norm(mesh.low), max_norm(mesh.high)) + std::fmax(by, 0);
  const double float_step = std::ldexp(FLT_EPSILON, std::ilogb(farthest));
  if (farthest < FLT_MAX && 2 * float_step <= detail::vertex_clearance * spacing) return;
  throw BadInput(path, fmt::format("STL's float32 is too coarse for a spacing of {:g} at {:g} from "
                                   "the origin; write .ply, .obj or .off, or move the mesh",
                                   spacing, farthest));
}

}  // namespace

Usage offset_usage() {
  return {"offset",
          "Grow or shrink the solid of a mesh, and write its closed surface",
          "nearfield offset part.stl --by 0.5 -o grown.stl",
          {{"MESH", "", "An .obj, .stl, .ply, .off, .glb, .gltf or .3mf; or knot:N or rock:N",
            Option::required},
           {"--by", "D", "How far. Negative shrinks, and 0 makes a clean solid of a dirty mesh"},
           {"-o", "MESH", "An .stl, .ply, .obj or .off. May be repeated", Option::repeated},
           {"--grid", "N", "Use the spacing that distance --grid N would. Default: 256"},
           Option{"--spacing", "H", "Instead of --grid: the step between samples"}.excluding(
               {"--grid"}),
           {"--unsigned", "", "Wrap the faces themselves, on both sides, whatever they enclose"}}};
}

OffsetInput::OffsetInput(const Arguments& arguments)
    : path(arguments.get("MESH").text()),
      test_mesh(TestMesh::named_by(path)),
      sign(arguments.has("--unsigned") ? Sign::none : Sign::winding),
      request(request_of(arguments)) {
  const std::vector<std::string> outputs = arguments.all("-o");
  for (const std::string& output : outputs) check_mesh_output(output);
  mesh = test_mesh ? test_mesh->make()
                   : read_mesh(path, log_warning, {free_host_bytes(), "the free memory"});
  if (mesh.triangles.empty()) throw BadInput(path, "has no faces");

  detail::Box<double> box;
  for (const Vec3i& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) box.include(mesh.vertices[triangle[corner]]);
  }
  const double spacing = refusing([&] { return offset_spacing(request, box, sign != Sign::none); });
  request.spacing = spacing;
  for (const std::string& output : outputs) {
    if (extension_of(output) == ".stl") check_fits_stl(output, box, request.by, spacing);
  }
}

}  // namespace nearfield::app
