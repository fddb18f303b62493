// Every variant on every backend: against the oracle on hard meshes, and bit for bit against the
// textbook tree on grids that reach every level of culling.
#include <algorithm>
#include <cstdint>
#include <nearfield/types.hpp>
#include <numeric>
#include <string>

#include "portability/backends.hpp"
#include "portability/vector_path.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/solids.hpp"
#include "tests/support/views.hpp"
#include "tests/variants/distance/built.hpp"
#include "tests/variants/distance/shapes.hpp"
#include "tests/variants/distance/truth.hpp"
#include "variants/distance/solver.hpp"
#include "variants/distance/work.hpp"
#include "variants/tree/radix_sort.hpp"

using namespace nearfield::detail;
using namespace nearfield::testing;
using nearfield::Target;

namespace {

/// On a grid, and at points on the shape and in its middle.
void check_exact(const Soup& shape, const SampleGrid& grid, Target target = Target::surface) {
  std::vector<Vec3d> points{shape.bounds().centre()};
  for (std::size_t t = 0; t < shape.triangles.size(); t += 1 + shape.triangles.size() / 35) {
    const Vec3i& at = shape.triangles[t];
    const Vec3d& a = shape.vertices[at.x];
    points.push_back(a);
    points.push_back(a + (shape.vertices[at.y] - a) * 0.25 + (shape.vertices[at.z] - a) * 0.5);
  }
  const Truth on_grid(shape, target, grid);
  const Truth at_points(shape, target, points);
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    for (const auto& variant : distance_variants<Exec>()) {
      INFO(variant.name << " on " << backend.name);
      Built<Exec> built(variant.name, shape, target);
      const Field field = built.fill(grid, whole(grid));
      CHECK(on_grid.wrong_in(field) == 0);
      CHECK(at_points.wrong_in(built.query(points)) == 0);
      Built<Exec> textbook(textbook_for(variant.name), shape, target);
      CHECK(field - textbook.fill(grid, whole(grid)) == 0);
    }
  });
}

void check_exact(const Soup& shape, double scale = 1.2) {
  check_exact(shape, grid_over(shape.bounds(), scale, {9, 7, 5}));
}

using Fastest = Kokkos::DefaultExecutionSpace;

/// Calls check(textbook) on each vector path, with the plainest variant that rounds as the default.
template <class Check>
void on_every_path(const Check& check) {
  for (const VectorPath path : usable_vector_paths()) {
    const OnPath taken(path);
    INFO(name_of(path));
    REQUIRE(vector_path() == path);
    check(textbook_for("tree-hierarchical"));
  }
}

/// A GPU can afford a larger grid, and a wrong cull is rare.
void check_whole_field(const Soup& shape, const Box<double>& box, double scale, int cpu_side,
                       Target target = Target::surface) {
  const int side = BackendTraits<Fastest>::is_gpu ? 5 * cpu_side : cpu_side;
  const SampleGrid grid = grid_over(box, scale, {side + 3, side, side - 2});
  on_every_path([&](const std::string& plain) {
    const Field textbook = Built<Fastest>(plain, shape, target).fill(grid, whole(grid));
    if (plain != "tree-team")
      CHECK(Built<Fastest>("tree-team", shape, target).fill(grid, whole(grid)) - textbook == 0);
    Built<Fastest> culled("tree-hierarchical", shape, target);
    CHECK(culled.fill(grid, whole(grid)) - textbook == 0);
    CHECK(culled.fill(grid, whole(grid), false) - textbook == 0);
  });
}

}  // namespace

TEST_CASE("Counting finds the tests that a search must make") {
  const SampleGrid grid{{-1, -1, -1}, {0.25, 0.25, 0.25}, {8, 8, 8}};
  const double samples = 512;
  // Their boxes coincide, so not even a tree can skip one.
  const Soup twins{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 1, 2}}};
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    const int triangle_flops = backend.is_gpu ? 42 : 33;
    for (const auto& variant : distance_variants<Exec>()) {
      const std::string name = variant.name;
      INFO(name << " on " << backend.name);
      const Work work = Built<Exec>(name, twins).count(grid);
      if (name.find("tree-") == 0) {
        // Seeds and culling add a little.
        CHECK(work.node_tests + work.triangle_tests < 4 * samples);
        CHECK(work.triangle_tests > 2 * samples);
        continue;
      }
      const double boxes = name == "lbvh-flat" ? 2 * samples : 0;
      CHECK(work.triangle_tests == 2 * samples);
      CHECK(work.node_tests == boxes);
      if (name == "brute-team") {
        CHECK(work.bytes == 2 * samples * 80 / (backend.is_gpu ? 128 : 8));
      } else {
        CHECK(work.bytes == 2 * samples * 80 + boxes * 28);
        CHECK(work.flops == 2 * samples * triangle_flops + boxes * 12);
      }
    }
  });
}

TEST_CASE("Every variant is exact") {
  SECTION("one triangle") { check_exact(copies(1)); }
  SECTION("one triangle more than a leaf holds") { check_exact(debris(5, 0)); }
  SECTION("thousands of copies of one triangle") { check_exact(copies(2500)); }
  SECTION("needles and triangles without area") { check_exact(debris(300, 0)); }
  SECTION("sizes over many decades") { check_exact(debris(300, 30)); }
  SECTION("a sphere, with a sample at its centre") { check_exact(globe(12)); }
  SECTION("map coordinates") { check_exact(moved(globe(8, 0.1), 3, {4.5e5, 5.4e6, 812})); }
  SECTION("nanometres") { check_exact(moved(globe(8, 0.1), 1e-9, {0, 3e-9, 0})); }
  SECTION("a planet") { check_exact(moved(globe(8, 0.1), 6.4e6, {1.5e11, 0, 0})); }
  SECTION("a grid far larger than the mesh") { check_exact(globe(8, 0.1), 1e7); }
  SECTION("a grid far smaller than the mesh") { check_exact(pipe(60), 1e-7); }
  SECTION("a mesh that is a single point") {
    Soup shape;
    shape.add({1, 2, 3}, {1, 2, 3}, {1, 2, 3});
    check_exact(shape, {{0, 0, 0}, {0.5, 1, 1}, {5, 4, 4}});
  }
  SECTION("sides of 1") {
    const Soup shape = globe(6, 0.1);
    for (const Vec3i& sides : {Vec3i{1, 1, 1}, Vec3i{17, 1, 3}, Vec3i{1, 10, 1}}) {
      check_exact(shape, grid_over(shape.bounds(), 1.2, sides));
    }
  }
  SECTION("to the vertices") {
    const Soup shape = globe(10, 0.1);
    check_exact(shape, grid_over(shape.bounds(), 1.2, {9, 7, 5}), Target::vertices);
  }
}

TEST_CASE("Whole fields have the bits of the textbook tree's") {
  const Box<double> unit{{-1, -1, -1}, {1, 1, 1}};
  SECTION("a coarse mesh") { check_whole_field(globe(10, 0.2), unit, 1.5, 40); }
  SECTION("a fine mesh") { check_whole_field(globe(60, 0.1), unit, 1.5, 32); }
  SECTION("its vertices") { check_whole_field(globe(60, 0.1), unit, 1.5, 24, Target::vertices); }
  SECTION("inside a sphere") { check_whole_field(globe(50), unit, 0.1, 10); }
  SECTION("from afar") { check_whole_field(globe(40, 0.1), unit, 3000, 20); }
  SECTION("slivers") { check_whole_field(pipe(500), pipe(3).bounds(), 1.2, 20); }
  SECTION("a part on a huge floor") { check_whole_field(part_on_a_floor(30), unit, 2, 24); }
  SECTION("debris") { check_whole_field(debris(4000, 3), unit, 0.5, 24); }
}

TEST_CASE("Light and heavy blocks of one region give the bits of a walk") {
  const Soup shape = globe(40, 0.1);
  const SampleGrid grid = grid_over(shape.bounds(), 3, {51, 45, 34});
  const Field textbook = Built<Fastest>("tree-team", shape).fill(grid, whole(grid));
  for_each_backend([&](auto backend) {
    INFO(backend.name);
    Built<typename decltype(backend)::type> culled("tree-hierarchical", shape);
    CHECK(culled.makes(Test::brick_triangle, grid));
    CHECK(culled.makes(Test::cell_triangle, grid));
    if (backend.is_gpu != BackendTraits<Fastest>::is_gpu) return;
    CHECK(culled.fill(grid, whole(grid)) - textbook == 0);
    CHECK(culled.fill(grid, whole(grid), false) - textbook == 0);
  });
}

TEST_CASE("Bricks bound triangles by their vertices, unless some are long") {
  const Soup fine = globe(40, 0.1);
  const SampleGrid grid = grid_over(fine.bounds(), 3, {51, 45, 34});
  Soup with_needle = fine;
  with_needle.add({-9, 2, 0}, {9, 2, 0}, {9, 2, 0.1});
  CHECK(Built<Fastest>("tree-hierarchical", fine).makes(Test::batched_vertices, grid));
  Built<Fastest> culled("tree-hierarchical", with_needle);
  CHECK_FALSE(culled.makes(Test::batched_vertices, grid));
  CHECK(culled.makes(Test::cell_triangle, grid));
  const Field walked = Built<Fastest>("tree-team", with_needle).fill(grid, whole(grid));
  CHECK(culled.fill(grid, whole(grid)) - walked == 0);
}

TEST_CASE("Bricks whose lists overflow walk the tree") {
  const SampleGrid grid = grid_over({{-1, -1, -1}, {1, 1, 1}}, 1.2, {12, 9, 7});
  const Soup fine = globe(190, 0.1);
  const Field textbook = Built<Fastest>("tree-team", fine).fill(grid, whole(grid));
  Built<Fastest> culled("tree-hierarchical", fine);
  CHECK(culled.walks(grid));
  CHECK(culled.fill(grid, whole(grid)) - textbook == 0);
  CHECK(culled.fill(grid, whole(grid), false) - textbook == 0);
  CHECK_FALSE(Built<Fastest>("tree-hierarchical", globe(6, 0.1)).walks(grid));
}

TEST_CASE("Windows, bands and lists of points change no bit") {
  const Soup shape = globe(24, 0.1);
  const SampleGrid grid = grid_over(shape.bounds(), 1.3, {23, 18, 21});
  for (const char* variant : {"lbvh-flat", "tree-flat", "tree-team", "tree-hierarchical"}) {
    INFO(variant);
    Built<Fastest> built(variant, shape);
    const Field field = built.fill(grid, whole(grid));
    // Points have no floor, so those next to the surface are refined.
    Field listed = built.query(positions(grid));
    for (std::size_t i = 0; i < field.distance.size(); ++i) {
      if (field.distance[i] > 0.02F) continue;
      listed.distance[i] = field.distance[i];
      listed.closest[i] = field.closest[i];
    }
    CHECK(listed - field == 0);

    const Window window{{3, 5, 10}, {13, 9, 6}};
    Field part;
    for (std::int64_t i = 0; i < window.size(); ++i) {
      part.distance.push_back(field.distance[whole(grid).offset(window.first + window.local(i))]);
    }
    CHECK(part - built.fill(grid, window) == 0);

    // A band that a sample meets exactly.
    const float band = field.distance[whole(grid).offset({11, 9, 4})];
    Field banded = field;
    for (std::size_t i = 0; i < field.distance.size(); ++i) {
      if (field.distance[i] > band) banded.closest[i] = -1;
      banded.distance[i] = std::min(field.distance[i], band);
    }
    CHECK(built.fill(grid, whole(grid), true, band) - banded == 0);
  }
}

TEST_CASE("Normal cones spare nodes, and change no bit") {
  // Near-ties are many where a surface is smooth, and most of all inside a sphere.
  const double bumps = GENERATE(0.0, 0.02);
  Soup shape = globe(92, bumps);
  Vec3i first{160, 200, 380};
  SECTION("from all around") {}
  SECTION("from within") { first = {332, 336, 340}; }
  SECTION("as a soup") { shape = scrambled(shape, 1); }
  SECTION("with holes and flipped faces") {
    shape = flipped(only(shape, at_random(0.995, 1)), at_random(0.005, 2));
  }
  SECTION("an open sheet beside a stray triangle, from above its border") {
    shape = moved(panel({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}, 130), [&](const Vec3d& v) {
      return v + Vec3d{0, 0, bumps * v.x * v.y};
    });
    first = {275, 275, 360};
    shape.add({1e5, 0, 0}, {1e5, 1, 0}, {1e5, 0, 1});
  }
  CAPTURE(bumps, first.x, shape.triangles.size());
  // A window of a large grid.
  const SampleGrid grid = grid_over({{-1, -1, -1}, {1, 1, 1}}, 6, {700, 700, 700});
  const int side = BackendTraits<Fastest>::is_gpu ? 300 : 30;
  const Window window{first, {side + 3, side, side - 2}};
  on_every_path([&](const std::string& plain) {
    Built<Fastest> culled("tree-hierarchical", shape);
    const double without = culled.count(grid, window).node_tests;
    culled.expect(grid);
    CHECK(culled.count(grid, window).node_tests < without);
    CHECK(culled.fill(grid, window) - Built<Fastest>(plain, shape).fill(grid, window) == 0);
  });
}

TEST_CASE("The radix sort is stable") {
  std::mt19937_64 engine(3);
  for (const int count : {1, 33, 1025, 40000}) {
    std::vector<std::uint64_t> keys(count);
    for (std::uint64_t& key : keys) key = engine() & 0x8100030100010203;
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    KeyedValues<Fastest> items{to_backend<Fastest>(keys), to_backend<Fastest>(order)};
    Arena<Fastest> no_room;
    radix_sort(Fastest(), items, key_bits, no_room);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    CHECK((to_host(items.values) == order));
  }
}

TEST_CASE("The sort's shortcut sorts whole keys, or says that it has not") {
  std::mt19937_64 engine(4);
  const auto sorts = [&](int count, std::uint64_t varying) {
    std::vector<std::uint64_t> keys(count);
    for (std::uint64_t& key : keys) key = engine() & varying;
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    KeyedValues<Fastest> items{to_backend<Fastest>(keys), to_backend<Fastest>(order)};
    Arena<Fastest> no_room;
    RadixSort<Fastest> sort(Fastest(), count, no_room);
    const bool done = sort.try_shortcut(items, 64);
    if (!done) sort.by_highest(key_bits, items);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    CHECK((to_host(items.values) == order));
    return done;
  };
  CHECK(sorts(1, ~0ULL));
  CHECK(sorts(5000, 0xc30f000000010203));
  CHECK_FALSE(sorts(5000, 0x81000000ffffffff));  // long runs
  CHECK_FALSE(sorts(100, 0));                    // copies
}

TEST_CASE("A point's answer does not depend on how many are asked with it") {
  const Soup shape = globe(40, 0.1);
  std::mt19937_64 engine(5);
  std::uniform_real_distribution<double> even(-1, 1);
  std::vector<Vec3d> points(BackendTraits<Fastest>::is_gpu ? 2'000'000 : 5000);
  for (Vec3d& point : points) {
    const Vec3d offset{even(engine), even(engine), even(engine)};
    point = shape.vertices[engine() % shape.vertices.size()] + offset * std::pow(0.1, engine() % 6);
  }
  Built<Fastest> built("tree-hierarchical", shape);
  const Field all = built.query(points);
  CHECK(all - Built<Fastest>("tree-team", shape).query(points) == 0);
  if (!BackendTraits<Fastest>::is_gpu) CHECK(built.query_few(points) - all == 0);
  for (const int count : {1, 100, 4096}) {
    CHECK(built.query({points.begin(), points.begin() + count}) - all == 0);
  }
}
