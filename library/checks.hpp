// What the library refuses. Each check throws std::invalid_argument.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <nearfield/detail/distance_field.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

#include "kernels/distance/limits.hpp"
#include "kernels/geometry/samples.hpp"
#include "library/tensors.hpp"
#include "variants/tree/bounding_box.hpp"

namespace nearfield::detail {

template <class... Words>
std::string refusal(const Words&... words) {
  std::ostringstream message;
  ((message << "nearfield: ") << ... << words);
  return message.str();
}

template <class... Words>
[[noreturn]] void refuse(const Words&... words) {
  throw std::invalid_argument(refusal(words...));
}

template <class... Words>
[[noreturn]] void refuse_argument(const char* argument, const Words&... words) {
  throw BadArgument(argument, refusal(words...));
}

/// Returns the array with four axes. It must hold so many `components` for each sample.
inline Tensor checked_array(const char* name, const Tensor& array, DeviceType device,
                            int sample_axes, int components) {
  const int rank = sample_axes + (components > 1 ? 1 : 0);
  if (array.rank != rank) refuse("the ", name, " have ", array.rank, " axes, not ", rank);
  const Tensor result = with_four_axes(array, sample_axes);
  if (samples_of(result) == 0) return result;
  if (result.shape[3] != components) {
    refuse("the last extent of the ", name, " is ", result.shape[3], ", not ", components);
  }
  if (array.data == nullptr) refuse("the array of the ", name, " has no memory");
  if (array.device != device) refuse("the ", name, " are not on the device that the tree is on");
  return result;
}

inline Tensor checked_list(const char* name, const Tensor& list, DeviceType device,
                           std::int64_t most) {
  if (list.shape[0] > most) refuse(list.shape[0], " ", name, " exceed the limit of ", most);
  return checked_array(name, list, device, 1, 3);
}

/// `shape` is that of the samples, which have `sample_axes` axes.
inline Request checked_request(Request request, DeviceType device, int sample_axes,
                               const std::int64_t* shape) {
  const auto check = [&](const char* name, Tensor& output, int components) {
    for (int axis = 0; axis < sample_axes; ++axis) {
      if (output.shape[axis] == shape[axis]) continue;
      refuse("extent ", axis, " of the ", name, " is ", output.shape[axis], ", not ", shape[axis]);
    }
    output = checked_array(name, output, device, sample_axes, components);
  };
  check("distances", request.distances, 1);
  if (request.closest_faces) check("closest faces", *request.closest_faces, 1);
  if (request.closest_points) check("closest points", *request.closest_points, 3);
  if (request.gradients) check("gradients", *request.gradients, 3);
  if (request.barycentric) check("barycentric weights", *request.barycentric, 3);
  if (request.band && !(*request.band > 0)) refuse("the band is ", *request.band, ", not positive");
  return request;
}

/// `part` is as large as `distances`.
inline Samples checked_samples(const GridPart& part, const Tensor& distances) {
  Samples samples{};
  for (int axis = 0; axis < 3; ++axis) {
    const char name = "xyz"[axis];
    const double spacing = part.grid.spacing[axis];
    if (part.shape[axis] > max_grid_side) {
      refuse(part.shape[axis], " samples along ", name, " exceed the limit of ", max_grid_side);
    }
    if (part.first[axis] < 0 || part.first[axis] + distances.shape[axis] > part.shape[axis]) {
      refuse("the distances reach past the grid along ", name);
    }
    if (!std::isfinite(part.grid.origin[axis])) refuse("the grid's origin is not finite");
    if (!(std::isfinite(spacing) && spacing > 0)) {
      refuse("the grid's spacing along ", name, " is ", spacing, ", not positive and finite");
    }
    samples.grid.origin[axis] = part.grid.origin[axis];
    samples.grid.spacing[axis] = spacing;
    samples.grid.shape[axis] = static_cast<int>(part.shape[axis]);
    samples.window.first[axis] = static_cast<int>(part.first[axis]);
    samples.window.shape[axis] = static_cast<int>(distances.shape[axis]);
  }
  return samples;
}

inline void check_scale(const Box<double>& mesh) {
  if (fits_float(mesh)) return;
  refuse_argument("vertices", "a mesh ", max_component(mesh.sides()),
                  " across has distances that a float cannot hold");
}

inline void check_reach(const char* array, const Box<double>& mesh, const Box<double>& samples) {
  if (within_reach(mesh, samples)) return;
  refuse_argument(array, "some samples lie more than ", reach_of(mesh),
                  " from the mesh, which is too far for float arithmetic");
}

/// The first row of a list of triples that has a NaN or a number outside the bounds.
template <class Exec>
std::optional<int> first_outside(const Exec& exec, const Tensor& list, double low, double high) {
  int first = 0;
  Kokkos::parallel_reduce(
      "nearfield::library::check", range(exec, list.shape[0]),
      KOKKOS_LAMBDA(int row, int& least) {
        const Vec3d values = load_row(list, row);
        for (int i = 0; i < 3; ++i) {
          if (!(low <= values[i] && values[i] <= high)) least = min(least, row);
        }
      },
      Kokkos::Min<int>(first));
  return first < list.shape[0] ? std::optional(first) : std::nullopt;
}

template <class Exec>
void check_finite(const Exec& exec, const char* array, const char* row_name, const Tensor& list) {
  const auto row = first_outside(exec, list, -DBL_MAX, DBL_MAX);
  if (row) refuse_argument(array, row_name, " ", *row, " has a coordinate that is not finite");
}

template <class Exec>
void check_triangles(const Exec& exec, const Tensor& triangles, std::int64_t vertices) {
  if (samples_of(triangles) == 0) refuse("the mesh has no triangles");
  if (const auto row = first_outside(exec, triangles, 0, static_cast<double>(vertices - 1))) {
    refuse_argument("triangles", "triangle ", *row, " names a vertex outside the ", vertices,
                    " that count from 0");
  }
}

template <class Exec>
void check_points(const Exec& exec, const Tensor& points, const Box<double>& mesh) {
  // One pass serves both checks, unless one fails.
  const Box<double> box = bounding_box<double>(
      "nearfield::library::points_box", exec, samples_of(points), KOKKOS_LAMBDA(std::int64_t i) {
        const Vec3d point = load_row(points, i);
        const bool has_nan = !(point == point);  // NOLINT(misc-redundant-expression)
        return has_nan ? Vec3d{INFINITY, 0, 0} : point;
      });
  if (within_reach(mesh, box)) return;
  check_finite(exec, "points", "point", points);
  check_reach("points", mesh, box);
}

}  // namespace nearfield::detail
