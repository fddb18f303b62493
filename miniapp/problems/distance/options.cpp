#include "miniapp/problems/distance/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/field/vdb/writer.hpp"
#include "formats/io/bad_input.hpp"
#include "formats/io/strings.hpp"
#include "kernels/distance/limits.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"

namespace nearfield::app {
namespace {

detail::Vec3i shape_of(const Value& value) {
  const std::vector<Value> sides = value.split(",xX");
  if (sides.size() != 1 && sides.size() != 3) value.refuse("is neither N nor NX,NY,NZ");
  detail::Vec3i shape{};
  for (int axis = 0; axis < 3; ++axis) {
    shape[axis] = static_cast<int>(sides[axis % sides.size()].integer(1, detail::max_grid_side));
  }
  return shape;
}

detail::Vec3d spacing_of(const Value& value) {
  const std::vector<Value> steps = value.split(",xX");
  if (steps.size() != 1 && steps.size() != 3) {
    value.refuse("is neither H nor HX,HY,HZ; write numbers like 0.5, with no decimal comma");
  }
  detail::Vec3d spacing{};
  for (int axis = 0; axis < 3; ++axis) spacing[axis] = steps[axis % steps.size()].positive();
  return spacing;
}

detail::Box<double> box_of(const Value& value) {
  const std::vector<Value> numbers = value.split(",");
  if (numbers.size() != 6) value.refuse("is not six numbers, X0,Y0,Z0,X1,Y1,Z1");
  detail::Box<double> box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = numbers[axis].number();
    box.high[axis] = numbers[axis + 3].number();
    if (box.high[axis] < box.low[axis]) {
      value.refuse(fmt::format("has {}1 below {}0; the order is X0,Y0,Z0,X1,Y1,Z1", "XYZ"[axis],
                               "XYZ"[axis]));
    }
  }
  return box;
}

detail::Placement placement_of(const Arguments& arguments) {
  detail::Placement placement;
  if (const auto grid = arguments.find("--grid")) placement.shape = shape_of(*grid);
  if (const auto spacing = arguments.find("--spacing")) placement.spacing = spacing_of(*spacing);
  if (const auto bounds = arguments.find("--bounds")) placement.bounds = box_of(*bounds);
  if (const auto padding = arguments.find("--padding")) {
    placement.padding = padding->number();
    if (placement.padding < 0) padding->refuse("is negative; --bounds samples a part of the mesh");
    if (placement.bounds) log_warning("--padding has no effect with --bounds");
  }
  if (arguments.get("--centering", "node").choice({"node", "cell"}) == 1) {
    placement.centering = detail::Centering::cell;
  }
  return placement;
}

std::optional<std::string> path_of(const Arguments& arguments, const std::string& name) {
  if (!arguments.has(name)) return std::nullopt;
  return arguments.get(name).text();
}

void settle_sparse_options(DistanceOptions& options) {
  const std::string& path = options.sparse_fields.front();
  if (options.inside && options.to_vertices) {
    throw BadInput(path,
                   "a signed distance to vertices jumps at the faces, and is no level set; leave "
                   "out --signed or --to vertices");
  }
  if (options.band || options.band_cells) return;
  if (!options.is_sparse()) {
    throw BadInput(path,
                   "needs a band, which would clamp the other outputs too; add --band-cells 3 if "
                   "they may be, or write it in a run of its own");
  }
  options.band_cells = 3;  // as OpenVDB's tools expect
}

}  // namespace

Usage distance_usage() {
  return {
      "distance",
      "Compute the exact distance to a mesh, on a grid or at points",
      "nearfield distance knot.ply --grid 256 --signed -o field.npy -o slices.png",
      {{"MESH", "", "An .obj, .stl, .ply, .off, .glb, .gltf or .3mf; or knot:N or rock:N",
        Option::required},
       {"-o", "FILE", "A .npy, .vti, .nrrd, .sdf, .vdb, .png or .csv. May be repeated",
        Option::repeated},
       {"--grid", "N|NX,NY,NZ", "Samples along each axis. Default: 256"},
       Option{"--spacing", "H|HX,HY,HZ", "Instead of --grid: the step between samples"}.excluding(
           {"--grid"}),
       {"--padding", "P", "The margin around the mesh, in its longest sides. Default: 0.1"},
       {"--bounds", "X0,Y0,Z0,X1,Y1,Z1", "The box to sample, instead of the mesh's padded box"},
       {"--centering", "node|cell", "Start on the box's faces (default) or half a step inside"},
       Option{"--points", "FILE",
              "Instead of a grid: a table, a (..., 3) .npy, or a mesh's vertices"}
           .excluding({"--grid", "--spacing", "--padding", "--bounds", "--centering"}),
       {"--columns", "A,B,C", "The table's x, y and z, by name or by number from 1"},
       {"--to", "surface|vertices", "What distances are measured to. Default: surface"},
       {"--signed", "", "Negative inside"},
       Option{"--inside", "winding|parity", "The rule for --signed. Default: winding"}.needing(
           "--signed"),
       {"--band", "D", "Clamp magnitudes to D, and skip the work beyond it"},
       Option{"--band-cells", "N", "The same, in cells. Default for a lone .vdb: 3"}.excluding(
           {"--band", "--points"}),
       {"--closest-face", "FILE.npy", "Also write the number of the closest face or vertex"},
       {"--closest-point", "FILE.npy", "Also write the closest point"},
       {"--gradient", "FILE.npy", "Also write the field's unit gradient"},
       {"--memory-limit", "SIZE", "Such as 4GiB: work in slabs below it. Default: what is free"}}};
}

DistanceOptions::DistanceOptions(const Arguments& arguments)
    : mesh(arguments.get("MESH").text()),
      test_mesh(TestMesh::named_by(mesh)),
      placement(placement_of(arguments)),
      points(path_of(arguments, "--points")),
      columns(arguments.get("--columns").text()),
      to_vertices(arguments.get("--to", "surface").choice({"surface", "vertices"}) == 1),
      closest_face(path_of(arguments, "--closest-face")),
      closest_point(path_of(arguments, "--closest-point")),
      gradient(path_of(arguments, "--gradient")) {
  const bool by_parity = arguments.get("--inside", "winding").choice({"winding", "parity"}) == 1;
  if (arguments.has("--signed")) {
    inside = by_parity ? detail::InsideRule::parity : detail::InsideRule::winding;
  }
  if (const auto value = arguments.find("--band")) band = value->positive();
  if (const auto value = arguments.find("--memory-limit")) memory_limit = value->bytes();
  if (const auto value = arguments.find("--band-cells")) band_cells = value->positive();
  for (const std::string& path : arguments.all("-o")) {
    (is_vdb_file(path) && !points ? sparse_fields : fields).push_back(path);
  }
  if (!sparse_fields.empty()) settle_sparse_options(*this);
}

bool ranks_can_share(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("-o");
  return std::none_of(paths.begin(), paths.end(), is_vdb_file);
}

}  // namespace nearfield::app
