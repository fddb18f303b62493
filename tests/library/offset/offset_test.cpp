// Offsets of shapes with known answers, and of random dirty ones.
#include <algorithm>
#include <cmath>
#include <nearfield/nearfield.hpp>
#include <random>
#include <stdexcept>
#include <string>

#include "kernels/offset/strips.hpp"
#include "library/offset/cube_cases.hpp"
#include "library/packed_tensor.hpp"
#include "portability/backends.hpp"
#include "tests/library/offset/surface_survey.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/solids.hpp"
#include "tests/support/views.hpp"

namespace nearfield::testing {
namespace {

using Fastest = Kokkos::DefaultExecutionSpace;
const double pi = std::acos(-1.0);

template <class Exec = Fastest>
Soup offset(const Soup& soup, double by, double spacing, Sign sign = Sign::winding) {
  using Memory = typename Exec::memory_space;
  const detail::MeshView<Exec> mesh = to_backend<Exec>(soup);
  const Kokkos::View<const double* [3], Kokkos::LayoutRight, Memory> vertices(
      reinterpret_cast<const double*>(mesh.vertices.data()), mesh.vertices.size());
  const Kokkos::View<const int* [3], Kokkos::LayoutRight, Memory> triangles(
      reinterpret_cast<const int*>(mesh.triangles.data()), mesh.triangles.size());
  const Surface<Memory> surface = Tree<Exec>(Exec(), vertices, triangles, sign).offset(by, spacing);
  return {to_host(detail::Array<Vec3d, Exec>(reinterpret_cast<Vec3d*>(surface.vertices.data()),
                                             surface.vertices.extent(0))),
          to_host(detail::Array<Vec3i, Exec>(reinterpret_cast<Vec3i*>(surface.triangles.data()),
                                             surface.triangles.extent(0)))};
}

std::string refusal(const Soup& soup, double by, double spacing, Sign sign = Sign::winding) {
  try {
    offset(soup, by, spacing, sign);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return {};
}

bool mentions(const std::string& text, const char* words) {
  return text.find(words) != std::string::npos;
}

SurfaceSurvey sound(const Soup& surface) {
  const SurfaceSurvey survey(surface);
  CHECK(survey.open_edges == 0);
  CHECK(survey.pinched_vertices == 0);
  CHECK(survey.flat_triangles == 0);
  CHECK(survey.twin_vertices == 0);
  CHECK(survey.volume > 0);
  return survey;
}

void check_is_ball(const Soup& surface, double volume, double relative_error) {
  const SurfaceSurvey survey = sound(surface);
  CHECK(survey.pieces == 1);
  CHECK(survey.euler == 2);
  CHECK(std::fabs(survey.volume / volume - 1) <= relative_error);
}

double distance_to(const Soup& soup, const Vec3d& point) {
  double least = INFINITY;
  for (const Vec3i& t : soup.triangles) {
    const auto corner = [&](int i) { return oracle::point(soup.vertices[t[i]]); };
    least =
        std::min(least, oracle::to_triangle(oracle::point(point), corner(0), corner(1), corner(2)));
  }
  return least;
}

/// How far the worst of some `points` is from being `distance` away from the soup.
double worst_error(const std::vector<Vec3d>& points, const Soup& soup, double distance) {
  const std::size_t stride = 1 + points.size() * soup.triangles.size() / 200'000;
  double worst = 0;
  for (std::size_t i = 0; i < points.size(); i += stride) {
    worst = std::max(worst, std::fabs(distance_to(soup, points[i]) - distance));
  }
  return worst;
}

double error_by_library(const Soup& soup, const detail::OffsetRequest& request,
                        const std::vector<Vec3d>& points) {
  const auto tensor = [](const auto& list) {
    return packed_list(list.data(), detail::DeviceType::cpu,
                       static_cast<std::int64_t>(list.size()));
  };
  return detail::make_field_on(detail::ReferenceSpace(),
                               {tensor(soup.vertices), tensor(soup.triangles), {}, {}},
                               {Sign::winding})
      ->offset_error(request, tensor(points));
}

Soup turned(const Soup& soup, double yaw, double pitch) {
  return moved(soup, [&](const Vec3d& v) {
    const double y = v.x * std::sin(yaw) + v.y * std::cos(yaw);
    return Vec3d{v.x * std::cos(yaw) - v.y * std::sin(yaw),
                 y * std::cos(pitch) - v.z * std::sin(pitch),
                 y * std::sin(pitch) + v.z * std::cos(pitch)};
  });
}

/// Steiner's formula.
double grown_box(double a, double b, double c, double by) {
  return a * b * c + 2 * (a * b + b * c + c * a) * by + pi * (a + b + c) * by * by +
         4 * pi / 3 * by * by * by;
}

Soup square(double half_side, double z) {
  const double s = half_side;
  return {{{-s, -s, z}, {s, -s, z}, {s, s, z}, {-s, s, z}}, {{0, 1, 2}, {0, 2, 3}}};
}

TEST_CASE("Every case of marching cubes uses each crossed edge once") {
  for (int inside = 0; inside < 256; ++inside) {
    const detail::CubeCase& found = detail::cube_cases()[inside];
    int corners = 0;
    for (int p = 0; p < found.polygons; ++p) {
      CHECK(found.sizes[p] <= detail::most_polygon_corners);
      corners += found.sizes[p];
    }
    for (int corner = 0; corner < 8; ++corner) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto uses = std::count_if(found.edges, found.edges + corners, [&](const auto& edge) {
          return edge.corner == corner && edge.axis == axis;
        });
        CHECK(uses == ((inside >> corner ^ inside >> (corner | 1 << axis)) & 1));
      }
    }
  }
}

TEST_CASE("Rounding does not change how a regular face is cut into strips") {
  const double width = 0.25;
  // All sides are equal, and the altitude is four widths.
  const double half_side = 1 / std::sqrt(3.0);
  const Soup face{{{-half_side, 0, 0}, {half_side, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  for (int turn = 0; turn < 50; ++turn) {
    CAPTURE(turn);
    const std::vector<Vec3d> corners = turned(face, 0.1 * turn, 0.3 * turn).vertices;
    const detail::FaceStrips strips({corners[0], corners[1], corners[2]}, width);
    CHECK(strips.count() == 8);
    CHECK((strips[0].tip == corners[0]));
  }
}

TEST_CASE("A cube grows by Steiner's formula, and shrinks to a cube") {
  const double spacing = 0.05;
  const Soup part = turned(cube(1), GENERATE(0.0, 0.4), 0.0);
  for (const double by : {0.01, 0.05, 0.3, 2.0, -0.02, -0.4}) {
    CAPTURE(by);
    const Soup surface = offset(part, by, spacing);
    check_is_ball(surface, by > 0 ? grown_box(2, 2, 2, by) : std::pow(2 + 2 * by, 3), 0.01);
    CHECK(worst_error(surface.vertices, part, std::fabs(by)) <= 0.01 * spacing);
  }
}

TEST_CASE("At 0, edges and corners stay crisp") {
  const double spacing = 0.06;
  const double angle = GENERATE(0.0, 0.3, 0.785398, 1.1);
  const Soup part = turned(cube(1), angle, 2 * angle);
  const Soup surface = offset(part, 0, spacing);
  check_is_ball(surface, 8, 1e-5);
  CHECK(worst_error(surface.vertices, part, 0) <= 0.01 * spacing);
  for (const Vec3d& corner : part.vertices) CHECK(distance_to(surface, corner) <= 0.01 * spacing);
}

TEST_CASE("A cavity shrinks as its solid grows, and then closes") {
  const Soup hollow = cube(1) + flipped(cube(0.4), every_face);
  const SurfaceSurvey thicker = sound(offset(hollow, 0.2, 0.05));
  CHECK(thicker.pieces == 2);
  CHECK(std::fabs(thicker.volume / (grown_box(2, 2, 2, 0.2) - 0.064) - 1) < 0.002);
  check_is_ball(offset(hollow, 0.5, 0.05), grown_box(2, 2, 2, 0.5), 0.002);
}

TEST_CASE("A ring keeps its hole until that grows shut") {
  const Soup ring = voxels(3, 1, [](const Vec3i& c) { return c.z == 1 && (c.x != 1 || c.y != 1); });
  for (const double by : {-0.3, 0.0, 0.3, 0.8}) {
    CAPTURE(by);
    const SurfaceSurvey survey = sound(offset(ring, by, 0.07));
    CHECK(survey.pieces == 1);
    CHECK(survey.euler == (by < 0.5 ? 0 : 2));
  }
}

TEST_CASE("Buried faces leave no trace") {
  const double spacing = 0.04;
  const double overlap = GENERATE(0.0, 0.3);
  const double angle = GENERATE(0.0, 0.5);
  const Soup one = turned(box({0, 0, 0}, {2, 1, 1}), angle, angle);
  const Soup two =
      turned(box({0, 0, 0}, {1 + overlap, 1, 1}) + box({1, 0, 0}, {2, 1, 1}, true), angle, angle);
  for (const double by : {-0.2, -0.01, 0.0, 0.1}) {
    CAPTURE(overlap, angle, by);
    const Soup surface = offset(two, by, spacing);
    check_is_ball(surface, SurfaceSurvey(offset(one, by, spacing)).volume, 1e-4);
    CHECK(worst_error(surface.vertices, one, std::fabs(by)) <= 0.01 * spacing);
  }
}

TEST_CASE("Of a face that is buried in part, the rest still counts") {
  const double spacing = 0.04;
  const Soup bars =
      turned(box({-1, -0.3, -0.3}, {1, 0.3, 0.3}) + box({-0.3, -1, -0.3}, {0.3, 1, 0.3}), 0.3, 0.2);
  // Two thinner bars, and a fillet in each of the four corners between them.
  const double area = 2 * 1.7 * 0.3 - 0.3 * 0.3 + (4 - pi) * 0.15 * 0.15;
  check_is_ball(offset(bars, -0.15, spacing), area * 0.3, 0.02);
}

TEST_CASE("Holes are closed") {
  const double spacing = 0.05;
  const Soup open = turned(only(cube(1), [](int face) { return face < 10; }), 0.3, 0.2);
  for (const double by : {-0.3, 0.0, 0.02, 0.3}) {
    CAPTURE(by);
    check_is_ball(offset(open, by, spacing),
                  by > 0 ? grown_box(2, 2, 2, by) : std::pow(2 + 2 * by, 3), 0.015);
  }
}

TEST_CASE("A wide, flat hole gets a flat lid") {
  const double spacing = 0.02;
  const auto tilted = [](const Soup& soup) { return turned(soup, 0.3, 0.1); };
  const Soup surface =
      offset(tilted(only(cube(1), [](int face) { return face < 10; })), 0.05, spacing);
  CHECK(worst_error(surface.vertices, tilted(cube(1)), 0.05) <= 0.15 * spacing);
}

TEST_CASE("A ground sheet and a stray line are left out, and a lone sheet is refused") {
  Soup scene = cube(1) + square(5, -1.5);
  scene.add({2, 0, 0}, {3, 0, 0}, {4, 0, 0});
  for (const double by : {-0.3, 0.0, 0.3}) {
    CAPTURE(by);
    const Soup alone = offset(cube(1), by, 0.1);
    CHECK((offset(scene, by, 0.1).triangles == alone.triangles));
    CHECK(mentions(refusal(turned(square(1, 0), 0.3, 0.6), by, 0.1), "--unsigned"));
  }
}

TEST_CASE("A building without a floor ends at the ground") {
  Soup scene = square(5, -1);
  const Soup house = cube(1);
  for (const Vec3i& t : house.triangles) {
    const detail::Facet face = detail::facet_of(house.vertices.data(), t);
    if (face.box().high.z > -1) scene.add(face.a, face.b, face.c);
  }
  for (const double by : {-0.3, 0.3}) {
    double farthest = 0;
    for (const Vec3d& v : offset(scene, by, 0.07).vertices) {
      if (v.z > 0 || std::hypot(v.x, v.y) > 0.5) continue;
      farthest = std::max(farthest, std::fabs(v.z + 1 + by) + 1e-9);
    }
    CHECK(farthest > 0);
    CHECK(farthest < 0.002);
  }
}

TEST_CASE("Without signs, a sheet gets a skin on both sides") {
  const Soup sheet = turned(square(1, 0), 0.3, 0.6);
  const Soup surface = offset(sheet, 0.2, 0.04, Sign::none);
  check_is_ball(surface, grown_box(2, 2, 0, 0.2), 0.002);
  CHECK(worst_error(surface.vertices, sheet, 0.2) <= 0.01 * 0.04);
  CHECK(sound(offset(sheet, 0.02, 0.04, Sign::none)).euler == 2);
}

TEST_CASE("Far from the origin and at any scale, the offset is the same") {
  const Soup surface = offset(ball(2), 0.2, 0.1);
  for (const double scale : {1e-9, 1e9}) {
    const Soup other =
        offset(moved(ball(2), scale, Vec3d{1e6, -2e6, 0} * scale), 0.2 * scale, 0.1 * scale);
    CHECK(other.triangles == surface.triangles);
  }
}

TEST_CASE("What has no offset is refused, with the reason") {
  CHECK(mentions(refusal(cube(1), -1.1, 0.1), "nothing is left"));
  CHECK(mentions(refusal(box({0, 0, 0}, {1, 1, 0.001}), 0, 0.1), "too thin"));
  CHECK(mentions(refusal(cube(1), 0, 0.1, Sign::none), "positive"));
  CHECK(mentions(refusal(cube(1), 0.01, 0.1, Sign::none), "at most 0.02"));
  CHECK(mentions(refusal(cube(1), NAN, 0.1), "finite"));
  CHECK(mentions(refusal(cube(1), 0.1, 0), "spacing"));
  CHECK(mentions(refusal(cube(1), 1e9, 0.1), "cells across"));
  CHECK(mentions(refusal(cube(1), 1000, 0.1), "too many faces"));
  CHECK(mentions(refusal(cube(1), 0.1, 1e-4), "too many faces"));
}

TEST_CASE("The check of an offset finds a vertex that is off") {
  std::vector<Vec3d> points = offset(cube(1), 0.3, 0.1).vertices;
  CHECK(error_by_library(cube(1), {0.3, 0.1}, points) <= 0.01);
  const double shift = GENERATE(-0.002, 0.002);
  points.push_back({1.3 + shift, 0.2, 0.1});
  CHECK(std::fabs(error_by_library(cube(1), {0.3, 0.1}, points) - 0.02) < 1e-4);
  CHECK(error_by_library(cube(1), {0.3, 0.1}, {{0.7, 0, 0}}) > 1);
}

TEST_CASE("No step takes more memory than it has asked for") {
  static std::int64_t held, allowed, excess;
  held = excess = 0;
  allowed = INT64_MAX;
  namespace tools = Kokkos::Tools::Experimental;
  using Space = Kokkos::Tools::SpaceHandle;
  const Soup soup = only(ball(3, 1), at_random(0.98, 1)) + box({0, 0, 0}, {1.5, 0.8, 0.7});
  const detail::MeshView<Fastest> mesh = to_backend<Fastest>(soup);
  const auto tensor = [](const auto& list) {
    const bool on_gpu = detail::BackendTraits<Fastest>::is_gpu;
    return packed_list(list.data(), on_gpu ? detail::DeviceType::gpu : detail::DeviceType::cpu,
                       list.extent_int(0));
  };
  const auto field = detail::make_field_on(
      Fastest(), {tensor(mesh.vertices), tensor(mesh.triangles), {}, {}}, {Sign::winding});
  detail::OffsetRequest request{GENERATE(-0.05, 0.0, 0.05), 0.015};
  std::int64_t most_asked = 0;
  request.require_room = [&](std::int64_t bytes) {
    allowed = held + bytes;
    most_asked = std::max(most_asked, bytes);
  };
  tools::set_allocate_data_callback([](Space, const char*, const void*, std::uint64_t bytes) {
    held += static_cast<std::int64_t>(bytes);
    if (held > allowed) excess = std::max(excess, held - allowed);
  });
  tools::set_deallocate_data_callback([](Space, const char*, const void*, std::uint64_t bytes) {
    held -= static_cast<std::int64_t>(bytes);
  });
  const std::int64_t triangles = field->offset(request).mesh.triangles.shape[0];
  tools::set_allocate_data_callback(nullptr);
  tools::set_deallocate_data_callback(nullptr);
  CHECK(excess < 1 << 20);
  CHECK(most_asked > 32 * triangles);
  CHECK(most_asked < 400 * triangles);

  request.require_room = [](std::int64_t) { throw std::length_error("no room"); };
  CHECK_THROWS_AS(field->offset(request), std::length_error);
}

TEST_CASE("Any heap of damaged solids gives a sound surface, the same for any threads") {
  const unsigned seed = GENERATE(range(0U, 40U));
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return low + (high - low) * 0x1p-32 * random();
  };
  const auto point = [&] { return Vec3d{between(-1, 1), between(-1, 1), between(-1, 1)}; };
  Soup heap = ball(2, 0.7);
  for (unsigned parts = random() % 12; parts > 0; --parts) {
    const Soup part =
        parts % 3 == 0 ? octahedron() : box({}, {1, between(0.01, 1), between(0.01, 1)});
    heap = heap + moved(turned(part, between(0, 3), between(0, 3)), between(0.3, 1), point());
  }
  const bool open = seed % 2 == 1;
  if (open) heap = only(heap, at_random(0.9, seed));
  heap = scrambled(heap, seed);
  const double spacing = between(0.06, 0.12);
  const double by =
      std::array{0.0, between(0, 0.3), between(-0.2, 0), between(0, 0.05)}[seed / 2 % 4];
  CAPTURE(seed, spacing, by);

  const Soup surface = offset(heap, by, spacing);
  sound(surface);
  if (!open && by >= 0) CHECK(worst_error(surface.vertices, heap, by) <= 0.01 * spacing);
  CHECK(error_by_library(heap, {by, spacing}, surface.vertices) <= 0.01);

  const Soup serial = offset<detail::ReferenceSpace>(heap, by, spacing);
  const Soup threaded = offset<Kokkos::DefaultHostExecutionSpace>(heap, by, spacing);
  CHECK((serial.vertices == threaded.vertices && serial.triangles == threaded.triangles));
}

TEST_CASE("Dust as fine as the grid gives a sound surface") {
  std::mt19937 random(7);
  Soup dust;
  for (int i = 0; i < 6000; ++i) {
    const Vec3d place = Vec3d{1.0 * random(), 1.0 * random(), 1.0 * random()} * (20 * 0x1p-32);
    dust.add(place, place, place);
  }
  const Soup surface = offset(dust, 0.6, 1, Sign::none);
  CHECK(sound(surface).euler < -500);
  CHECK(worst_error(surface.vertices, dust, 0.6) <= 0.01);
}

}  // namespace
}  // namespace nearfield::testing
