#include "miniapp/commands/generate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/io/bad_input.hpp"
#include "miniapp/console/log.hpp"
#include "miniapp/console/text.hpp"
#include "miniapp/problems/common/test_mesh.hpp"

namespace nearfield::app {
namespace {

Status generate(const Arguments& arguments) {
  const TestMesh wanted(arguments.get("SHAPE"), arguments.get("--vertices", "100000"));

  const std::vector<std::string> paths = arguments.all("-o");
  if (paths.empty()) throw BadInput("name the mesh to write, as in -o knot.ply");
  Outputs outputs;
  std::vector<OutputFile*> files;
  for (const std::string& path : paths) {
    check_mesh_output(path);
    files.push_back(&outputs.open(path));
  }
  const Mesh mesh = wanted.make();
  for (OutputFile* file : files) write_mesh(mesh, *file);
  outputs.commit();

  print(fmt::format(
      "wrote {}: {} vertices, {} triangles\n", printable(fmt::to_string(fmt::join(paths, ", "))),
      count_text(borrow(mesh.vertices).size()), count_text(borrow(mesh.triangles).size())));
  return Status::success;
}

}  // namespace

Command generate_command() {
  return {{"generate",
           "Make a closed, bumpy test mesh",
           "nearfield generate knot --vertices 1000000 -o knot.ply",
           {{"SHAPE", "", "knot or rock", Option::required},
            {"--vertices", "N", "About how many. Default: 100000"},
            {"-o", "MESH", "A .ply, .obj, .stl or .off. May be repeated", Option::repeated}}},
          generate};
}

}  // namespace nearfield::app
