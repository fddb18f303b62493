#include <algorithm>
#include <cmath>
#include <nearfield/miniapp/bad_input.hpp>
#include <nearfield/miniapp/formats/big_vectors.hpp>
#include <nearfield/miniapp/formats/mesh.hpp>
#include <nearfield/miniapp/formats/npy.hpp>
#include <nearfield/miniapp/formats/table.hpp>
#include <nearfield/miniapp/formats/threads.hpp>

namespace nearfield::app {
namespace {

std::vector<Vec3d> read_npy_points(const InputFile& file) {
  const NpyArray array = read_npy(file);
  if (array.shape.size() != 2 || array.shape[1] != 3) {
    throw BadInput(file.path(),
                   "points need an array of shape (n, 3), not " + shape_in_words(array.shape));
  }
  const std::int64_t count = array.shape[0];
  constexpr std::int64_t rows_in_task = 1 << 16;
  std::vector<Vec3d> points = zeros<Vec3d>(count);
  run_tasks(detail::divide_up(count, rows_in_task), [&](std::size_t task) {
    const std::int64_t first = static_cast<std::int64_t>(task) * rows_in_task;
    for (std::int64_t row = first; row < std::min(count, first + rows_in_task); ++row) {
      for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t index = array.fortran_order ? axis * count + row : row * 3 + axis;
        points[row][axis] = array[index];
        if (!std::isfinite(points[row][axis])) {
          file.fail(array.address(index), "the coordinate at [" + std::to_string(row) + ", " +
                                              std::to_string(axis) + "] is not finite");
        }
      }
    }
  });
  return points;
}

}  // namespace

std::vector<Vec3d> read_points(const std::string& path, const Warn& warn) {
  if (names_a_mesh(path)) return read_mesh(path, warn).vertices;
  const std::string extension = input_extension(path);
  std::vector<Vec3d> points;
  if (extension == ".npy") {
    points = read_npy_points(InputFile(path));
  } else if (extension == ".csv" || extension == ".tsv" || extension == ".xyz" ||
             extension == ".txt") {
    points = read_table(InputFile(path).as_text(), warn);
  } else {
    throw BadInput(path,
                   "a point list's name must end in .npy, .csv, .tsv, .xyz or .txt, or be a "
                   "mesh's: .obj, .stl, .ply or .off");
  }
  if (points.empty()) throw BadInput(path, "the file has no points");
  return points;
}

}  // namespace nearfield::app
