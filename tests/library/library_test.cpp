#include <cstdint>
#include <nearfield/nearfield.hpp>
#include <numeric>
#include <string>
#include <thread>

#include "portability/backends.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracle.hpp"
#include "tests/support/solids.hpp"
#include "tests/support/views.hpp"

namespace nearfield::testing {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Numbers = std::vector<double>;
using Kokkos::ALL;
using Kokkos::View;

template <class Data, class Space = Exec>
using Left = View<Data, Kokkos::LayoutLeft, Space>;
template <class Data, class Space = Exec>
using Right = View<Data, Kokkos::LayoutRight, Space>;

template <class V>
auto span_of(const V& view) {
  return View<typename V::value_type*, typename V::memory_space>(view.data(), view.span());
}

template <class V, class T>
V list_of(const std::vector<detail::Vec3<T>>& rows) {
  using Element = typename V::value_type;
  const V view("test::list", typename V::array_layout(rows.size(), 3));
  std::vector<Element> values(view.span());
  for (std::size_t i = 0; i < 3 * rows.size(); ++i) {
    values[i / 3 * view.stride(0) + i % 3 * view.stride(1)] = rows[i / 3][static_cast<int>(i % 3)];
  }
  Kokkos::deep_copy(span_of(view), View<Element*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// With the first index fastest, whatever the layout.
template <class V>
Numbers numbers_in(const V& view) {
  const auto values = to_host(span_of(view));
  Numbers numbers(view.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::size_t place = 0;
    for (std::size_t axis = 0, rest = i; axis < V::rank; rest /= view.extent(axis++)) {
      place += rest % view.extent(axis) * view.stride(axis);
    }
    numbers[i] = static_cast<double>(values[place]);
  }
  return numbers;
}

template <class Vertices = Right<double* [3]>, class Triangles = Right<int* [3]>>
auto tree_of(const Soup& soup, Sign sign = Sign::winding) {
  return Tree(typename Vertices::execution_space(), list_of<Vertices>(soup.vertices),
              list_of<Triangles>(soup.triangles), sign);
}

// All coordinates are exact in a float, and no two axes are alike.
constexpr int nx = 13;
constexpr int ny = 10;
constexpr int nz = 7;
constexpr int samples = nx * ny * nz;
constexpr Grid grid{{-1.5, -1.25, -1.125}, {0.25, 0.3125, 0.375}};
constexpr Vec3d half_sides{1, 0.5, 0.75};
const Soup brick = split(box(half_sides * -1.0, half_sides), 2);

std::vector<Vec3d> grid_points() {
  std::vector<Vec3d> points(samples);
  for (int i = 0; i < samples; ++i) {
    const Vec3i index{i % nx, i / nx % ny, i / nx / ny};
    for (int a = 0; a < 3; ++a) points[i][a] = grid.origin[a] + index[a] * grid.spacing[a];
  }
  return points;
}

double distance_to_brick(const Vec3d& p) {
  const Vec3d past = max(p, p * -1.0) - half_sides;
  const Vec3d outside = max(past, Vec3d{});
  return std::sqrt(dot(outside, outside)) + std::min(max_component(past), 0.0);
}

/// Distances, closest faces and closest points.
using Outcome = std::array<Numbers, 3>;

template <class Layout, class Real = float, class Index = int, class Coordinate = double>
struct Field {
  View<Real***, Layout> distances{"test::distances", nx, ny, nz};
  View<Index***, Layout> faces{"test::faces", nx, ny, nz};
  View<Coordinate*** [3], Layout> closest { "test::closest", nx, ny, nz };

  Outcome outcome() const {
    return {numbers_in(distances), numbers_in(faces), numbers_in(closest)};
  }
  Outcome fill(const Tree<>& tree, double band = INFINITY) const {
    tree.fill(grid, distances, ClosestPoints{closest}, Band{band}, ClosestFaces{faces});
    return outcome();
  }
};

template <class Points, class Real = float, class Index = int, class Closest = Points>
struct List {
  Points points = list_of<Points>(grid_points());
  View<Real*> distances{"test::distances", samples};
  View<Index*> faces{"test::faces", samples};
  Closest closest = list_of<Closest>(std::vector<Vec3d>(samples));

  Outcome outcome() const {
    return {numbers_in(distances), numbers_in(faces), numbers_in(closest)};
  }
  Outcome query(const Tree<>& tree) const {
    tree.query(points, distances, ClosestFaces{faces}, ClosestPoints{closest});
    return outcome();
  }
};

using LeftField = Field<Kokkos::LayoutLeft>;
using RightField = Field<Kokkos::LayoutRight, double, std::int64_t>;
using PackedRightField = Field<Kokkos::LayoutRight>;
using PackedList = List<Right<double* [3]>>;

/// The labels of the copies that the library makes while it runs `work`.
template <class Work>
std::vector<std::string> copies_during(const Work& work) {
  static std::vector<std::string> labels;
  labels.clear();
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t) {
        const std::string ours = "nearfield::library::";
        if (std::string(label).rfind(ours, 0) == 0) labels.emplace_back(label + ours.size());
      });
  work();
  Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  return labels;
}

template <class Work>
void check_refused(const std::string& text, const Work& work) {
  try {
    work();
    FAIL_CHECK("nothing was refused, though " << text);
  } catch (const std::invalid_argument& error) {
    CHECK_THAT(error.what(), Catch::Matchers::ContainsSubstring(text));
  }
}

}  // namespace

TEST_CASE("A field holds the distances to a brick, and where they end") {
  const auto [distances, faces, closest] = LeftField().fill(tree_of(brick));
  const std::vector<Vec3d> points = grid_points();
  for (int i = 0; i < samples; ++i) {
    const double expected = distance_to_brick(points[i]);
    REQUIRE(distances[i] == Catch::Approx(expected).margin(3e-6));

    const Vec3i corners = brick.triangles.at(static_cast<std::size_t>(faces[i]));
    const auto corner = [&](int c) { return oracle::point(brick.vertices[corners[c]]); };
    const Vec3d end{closest[i], closest[i + samples], closest[i + 2 * samples]};
    REQUIRE(oracle::to_triangle(oracle::point(end), corner(0), corner(1), corner(2)) < 1e-12);
    const Vec3d way = end - points[i];
    REQUIRE(std::sqrt(dot(way, way)) == Catch::Approx(std::abs(expected)).margin(3e-6));
  }
}

TEST_CASE("Micrometres from a brick in map coordinates have four digits, and their signs") {
  const Vec3d map{5e5, 5.4e6, 300};
  Soup stray = moved(brick, 1, map);
  stray.add({}, {}, {});
  const std::vector<Vec3d> points{map + Vec3d{1 + 0x1p-20, 0.1, 0.2},
                                  map + Vec3d{0.3, 0x1p-22 - 0.5, 0.1}};
  const View<double*, Exec> distances("test::distances", points.size());
  tree_of(stray).query(list_of<Right<double* [3]>>(points), distances);
  CHECK_THAT(numbers_in(distances),
             Catch::Matchers::Approx(Numbers{0x1p-20, -0x1p-22}).epsilon(1e-4));
}

TEST_CASE("Types and layouts change no number") {
  const Tree<> tree = tree_of(brick);
  const Outcome expected = LeftField().fill(tree);
  CHECK(RightField().fill(tree) == expected);
  CHECK(PackedRightField().fill(tree) == expected);
  // Points next to the surface are refined where a grid's samples need not be.
  const Outcome listed = PackedList().query(tree);
  CHECK_THAT(listed[0], Catch::Matchers::Approx(expected[0]).margin(3e-6));
  CHECK(List<Left<float**>, double, std::int64_t>().query(tree) == listed);
  CHECK(LeftField().fill(tree_of<Left<float**>, Left<std::int64_t**>>(brick)) == expected);
  CHECK(LeftField().fill(tree_of<Left<double**>, Right<std::size_t**>>(brick)) == expected);
  CHECK(LeftField().fill(tree_of<Right<float**>, Right<unsigned**>>(brick)) == expected);

  const Right<const double* [3]> vertices = list_of<Right<double* [3]>>(brick.vertices);
  const Right<const int* [3]> triangles = list_of<Right<int* [3]>>(brick.triangles);
  CHECK(LeftField().fill(Tree(Exec(), vertices, triangles, Sign::winding)) == expected);

  const LeftField alone;
  tree.fill(grid, alone.distances, ClosestPoints{alone.closest});
  CHECK(alone.outcome()[2] == expected[2]);
}

TEST_CASE("A subview is filled, and the ghost cells around it are left alone") {
  const Tree<> tree = tree_of(brick);
  const Numbers expected = LeftField().fill(tree)[0];
  const auto sum = [](const Numbers& all) { return std::accumulate(all.begin(), all.end(), 0.0); };

  const Left<float****> state("test::state", nx + 4, ny + 2, nz + 2, 2);
  const auto inner = Kokkos::subview(state, std::make_pair(2, nx + 2), std::make_pair(1, ny + 1),
                                     std::make_pair(1, nz + 1), 1);
  tree.fill(grid, inner);
  CHECK(numbers_in(inner) == expected);
  CHECK(sum(numbers_in(state)) == sum(expected));

  const PackedList list;
  const auto column = Kokkos::subview(list.closest, std::make_pair(5, 105), 1);
  tree.query(Kokkos::subview(list.points, std::make_pair(5, 105), ALL), column);
  const Numbers listed = PackedList().query(tree)[0];
  CHECK(numbers_in(column) == Numbers(listed.begin() + 5, listed.begin() + 105));
  CHECK(sum(numbers_in(list.closest)) == sum(numbers_in(column)));
}

TEST_CASE("Passes change no number") {
  using Arguments = detail::ViewArguments<Exec>;
  const Outcome expected = LeftField().fill(tree_of(brick));
  // From parts of rows to several planes.
  const int pass_bytes = GENERATE(300, 2000, 12000);
  const auto tree =
      detail::make_field_on(Exec(),
                            Arguments::mesh(list_of<Right<double* [3]>>(brick.vertices),
                                            list_of<Right<int* [3]>>(brick.triangles)),
                            {Sign::winding, Target::surface, {}, nullptr, pass_bytes});
  const auto request = [](auto axes, const auto& to) {
    return Arguments::request<axes()>(to.distances, ClosestFaces{to.faces},
                                      ClosestPoints{to.closest});
  };
  const auto fill = [&](const auto& field) {
    tree->fill({grid, {nx, ny, nz}, {}}, request(std::integral_constant<int, 3>(), field));
    return field.outcome();
  };
  const auto query = [&](const auto& list) {
    tree->query(Arguments::points(list.points), request(std::integral_constant<int, 1>(), list));
    return list.outcome();
  };
  CHECK(fill(LeftField()) == expected);
  CHECK(fill(RightField()) == expected);
  CHECK(fill(PackedRightField()) == expected);
  const Outcome listed = PackedList().query(tree_of(brick));
  CHECK(query(PackedList()) == listed);
  CHECK(query(List<Left<float**>, double, std::int64_t>()) == listed);
}

TEST_CASE("Only what does not fit is copied") {
  using Labels = std::vector<std::string>;
  const LeftField field;
  CHECK(copies_during([&] {
          const Tree<> tree = tree_of(brick);
          tree.fill(grid, field.distances, ClosestFaces{field.faces});
          PackedRightField().fill(tree);
          PackedList().query(tree);
        }).empty());
  CHECK(copies_during([] { tree_of<Left<double**>>(brick); }) == Labels{"vertices"});
  CHECK(copies_during([] { tree_of(brick).fill(grid, RightField().distances); }) ==
        Labels{"distances"});
}

TEST_CASE("A small query reuses the copies of the one before") {
  const Tree<> tree = tree_of(brick);
  const List<Left<float**>, double, std::int64_t> list;
  const Outcome first = list.query(tree);
  CHECK(copies_during([&] { CHECK(list.query(tree) == first); }).empty());
}

TEST_CASE("A tree keeps the Views that it borrows, for as long as a copy of it lasts") {
  const auto vertices = list_of<Right<double* [3]>>(brick.vertices);
  const auto triangles = list_of<Left<std::int64_t**>>(brick.triangles);
  std::optional<Tree<>> first(std::in_place, Exec(), vertices, triangles);
  std::optional<Tree<>> second = first;
  first.reset();
  CHECK(vertices.use_count() == 2);
  CHECK(triangles.use_count() == 1);
  CHECK(LeftField().fill(*second) == LeftField().fill(tree_of(brick, Sign::none)));
  second.reset();
  CHECK(vertices.use_count() == 1);
}

TEST_CASE("The rules of signs differ where solids nest") {
  const auto points = list_of<Right<double* [3]>>(std::vector<Vec3d>{{0, 0, 0}, {1.5, 0, 0}});
  const auto distances_with = [&](Sign sign) {
    const View<float*> distances("test::distances", 2);
    tree_of(cube(1) + cube(2), sign).query(points, distances);
    return numbers_in(distances);
  };
  CHECK_THAT(distances_with(Sign::none), Catch::Matchers::Approx(Numbers{1, 0.5}));
  CHECK_THAT(distances_with(Sign::winding), Catch::Matchers::Approx(Numbers{-1, -0.5}));
  CHECK_THAT(distances_with(Sign::parity), Catch::Matchers::Approx(Numbers{1, -0.5}));
}

TEST_CASE("Beyond the band there is a sign, and nothing closest") {
  const Tree<> tree = tree_of(brick);
  const Outcome whole = LeftField().fill(tree);
  const double band = 0.28125;
  const auto [distances, faces, closest] = RightField().fill(tree, band);
  for (int i = 0; i < samples; ++i) {
    const bool beyond = std::abs(whole[0][i]) > band;
    REQUIRE(distances[i] == std::clamp(whole[0][i], -band, band));
    REQUIRE(faces[i] == (beyond ? -1 : whole[1][i]));
    REQUIRE(std::isnan(closest[i]) == beyond);
  }
}

TEST_CASE("Gradients point away from the solid") {
  const auto points = list_of<Right<double* [3]>>(
      std::vector<Vec3d>{{4, 4.5, 0}, {0.875, 0, 0}, {0.25, -0.5, 0.125}, {9, 9, 9}});
  const Left<double**> gradients("test::gradients", 4, 3);
  tree_of(brick).query(points, View<float*>("test::distances", 4), Gradients{gradients}, Band{6});
  CHECK_THAT(
      numbers_in(gradients),
      Catch::Matchers::Approx(Numbers{0.6, 1, 0, 0, 0.8, 0, -1, 0, 0, 0, 0, 0}).margin(1e-7));
}

TEST_CASE("Distances may be to the vertices, with or without a solid") {
  const auto vertices = list_of<Left<double**>>(cube(1).vertices);
  const auto points = list_of<Left<double**>>(std::vector<Vec3d>{{0.5, 0.5, 0.5}, {1, 1, 3}});
  const View<float*> distances("test::distances", 2);
  const View<int*> closest("test::closest", 2);
  Tree(Exec(), vertices).query(points, distances, ClosestFaces{closest});
  CHECK_THAT(numbers_in(distances), Catch::Matchers::Approx(Numbers{std::sqrt(0.75), 2}));
  for (const double row : numbers_in(closest)) {
    CHECK(cube(1).vertices.at(static_cast<std::size_t>(row)) == Vec3d{1, 1, 1});
  }
  Tree(Exec(), vertices, list_of<Left<int**>>(cube(1).triangles), Sign::winding, Target::vertices)
      .query(points, distances);
  CHECK_THAT(numbers_in(distances), Catch::Matchers::Approx(Numbers{-std::sqrt(0.75), 2}));
  check_refused("no vertices", [] { Tree(Exec(), Left<double**>("test::none", 0, 3)); });
}

TEST_CASE("A tree tells what the repair found") {
  Soup open = cube(1);
  open.triangles.pop_back();
  CHECK(tree_of(open).repair_report().holes == 1);
  CHECK(tree_of(open).repair_report().boundary_edges == 3);
  CHECK(tree_of(cube(1)).repair_report().holes == 0);
}

TEST_CASE("The façade refuses arrays of another rank or device") {
  using Arguments = detail::ViewArguments<Exec>;
  const detail::MeshArrays mesh = Arguments::mesh(list_of<Right<double* [3]>>(brick.vertices),
                                                  list_of<Right<int* [3]>>(brick.triangles));
  const auto build_with = [&](auto change) {
    return [=] {
      detail::MeshArrays changed = mesh;
      change(changed.vertices);
      detail::make_field(detail::BackendTraits<Exec>::name, changed, {});
    };
  };
  CHECK_NOTHROW(build_with([](detail::Tensor&) {})());
  check_refused("have 3 axes", build_with([](detail::Tensor& array) { array.rank = 3; }));
  check_refused("not on the device", build_with([](detail::Tensor& array) {
                  using detail::DeviceType;
                  array.device =
                      array.device == DeviceType::cpu ? DeviceType::gpu : DeviceType::cpu;
                }));
  check_refused("no backend called sycl", [&] { detail::make_field("sycl", mesh, {}); });
}

TEST_CASE("Threads may share a tree") {
  using Host = detail::ReferenceSpace;
  const auto tree = tree_of<Right<double* [3], Host>, Right<int* [3], Host>>(brick);
  const Left<float***, Host> fields[] = {Left<float***, Host>("test::a", nx, ny, nz),
                                         Left<float***, Host>("test::b", nx, ny, nz)};
  const auto work = [&](int thread) {
    for (int round = 0; round < 20; ++round) tree.fill(grid, fields[thread]);
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  CHECK(numbers_in(fields[0]) == numbers_in(fields[1]));
  CHECK(numbers_in(fields[0])[0] == Catch::Approx(distance_to_brick(grid_points()[0])));
}

TEST_CASE("No samples are no error") {
  const Tree<> tree = tree_of(brick);
  CHECK_NOTHROW(tree.query(Left<double**>(), View<float*>()));
  CHECK_NOTHROW(tree.fill(grid, Left<float***>("test::empty", 4, 0, 4)));
}

TEST_CASE("A bad mesh is refused") {
  const auto with = [](auto change) {
    return [change] {
      Soup soup = cube(1);
      change(soup);
      tree_of(soup);
    };
  };
  check_refused("no triangles", with([](Soup& s) { s.triangles.clear(); }));
  check_refused("triangle 0 names", with([](Soup& s) { s.vertices.clear(); }));
  check_refused("triangle 3 names", with([](Soup& s) { s.triangles[3].z = s.triangles[9].x = 8; }));
  check_refused("triangle 11 names", with([](Soup& s) { s.triangles[11].y = -1; }));
  check_refused("vertex 2 has", with([](Soup& s) { s.vertices[2].x = NAN; }));
  check_refused("vertex 7 has", with([](Soup& s) { s.vertices[7].z = -INFINITY; }));
  check_refused("a float cannot hold", with([](Soup& s) { s.vertices[0].y = 1e40; }));
  check_refused("a float cannot hold", with([](Soup& s) { s = cube(1e-40); }));

  const auto vertices = list_of<Left<double**>>(cube(1).vertices);
  const auto build = [&](const Left<std::int64_t**>& triangles) {
    return [=] { Tree(Exec(), vertices, triangles); };
  };
  using Wide = std::vector<detail::Vec3<std::int64_t>>;
  check_refused("triangle 0 names", build(list_of<Left<std::int64_t**>>(Wide{{0, 1, 1LL << 32}})));
  check_refused("extent of the triangles is 4", build(Left<std::int64_t**>("test::quads", 6, 4)));
  std::int64_t* const nowhere = nullptr;
  check_refused("has no memory", build(Left<std::int64_t**>(nowhere, 5, 3)));
  check_refused("exceed the limit", build(Left<std::int64_t**>(nowhere, (1 << 29) + 1, 3)));
}

TEST_CASE("A bad call is refused before anything is written") {
  const Tree<> tree = tree_of(brick);
  const LeftField field;
  const auto fill = [&](const Grid& on, auto... extras) {
    return [=] { tree.fill(on, field.distances, extras...); };
  };
  for (const double bad : {0.0, -1.0, double{NAN}}) {
    check_refused("spacing along y", fill({{0, 0, 0}, {1, bad, 1}}));
    check_refused("the band is", fill(grid, Band{bad}));
  }
  check_refused("spacing along z", fill({{0, 0, 0}, {1, 1, INFINITY}}));
  check_refused("origin", fill({{0, NAN, 0}, {1, 1, 1}}));
  check_refused("too far", fill({{0, 0, 0}, {1e308, 1, 1}}));
  check_refused("extent 2 of the closest faces is 8, not 7",
                fill(grid, ClosestFaces{Left<int***>("test::faces", nx, ny, 8)}));
  check_refused("last extent of the closest points is 2",
                fill(grid, ClosestPoints{Left<float****>("test::closest", nx, ny, nz, 2)}));
  check_refused("limit of 65536", [&] { tree.fill(grid, Left<float***>("test::", 1, 65537, 1)); });
  CHECK(field.outcome() == LeftField().outcome());

  const PackedList list;
  const auto query = [&](const std::vector<Vec3d>& points) {
    return [=] { tree.query(list_of<Left<double**>>(points), list.distances); };
  };
  std::vector<Vec3d> points = grid_points();
  points.back().y = 1e20;
  check_refused("too far", query(points));
  points[600].z = NAN;
  check_refused("point 600 has", query(points));
  check_refused("extent 0 of the distances is 910, not 2", query({{}, {}}));
  check_refused("last extent of the points is 2",
                [&] { tree.query(Left<double**>("test::flat", samples, 2), list.distances); });
  CHECK(list.outcome() == PackedList().outcome());
}

}  // namespace nearfield::testing
