// Samples for which floats are too coarse: their answers in every variant, and what they cost.
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <random>

#include "portability/vector_path.hpp"
#include "tests/variants/distance/shapes.hpp"
#include "tests/variants/distance/truth.hpp"

namespace nearfield::testing {
namespace {

/// Seeded meshes of parts that differ in size and place by many decades, and samples near them.
class Scene {
 public:
  explicit Scene(unsigned seed) : engine_(seed) {
    const double unit = decades(-6, 6);
    const Vec3d place = one_in(3) ? Vec3d{} : offset(unit * decades(0, 8));
    add_part(place, unit);
    if (one_in(3)) add_part(place + offset(unit * decades(-1, 9)), unit * decades(-6, 2));
    if (one_in(4)) {  // a wall
      const double width = unit * decades(1, 6);
      const Vec3d a = offset(width);
      const Vec3d b = offset(width);
      const Vec3d middle = place + offset(unit);
      shape.add(middle + a, middle + b, middle - a - b);
    }
    if (one_in(4)) shape.vertices[7] = place + offset(unit * decades(2, 12));  // a spike
    if (one_in(4)) {  // a skin that floats cannot tell from the first
      shape = shape + moved(shape, 1, offset(unit * decades(-12, -6)));
    }
    while (one_in(2)) {
      const Vec3d stray = offset(unit * decades(1, 24));
      shape.add(stray, stray + offset(unit), stray + offset(unit * decades(0, 9)));
    }

    for (int i = 0; i < 90; ++i) points.push_back(on_surface() + offset(unit * decades(-16, 1)));
    for (int i = 0; i < 10; ++i) points.push_back(on_surface() + offset(unit * decades(1, 13)));
    const Vec3d spacing = Vec3d{1, 1.5, 2} * (unit * decades(-12, one_in(4) ? 9 : 0));
    grid = {on_surface() - spacing * 2.0, spacing, {6, 5, 4}};
  }

  Soup shape;
  std::vector<Vec3d> points;
  SampleGrid grid{};

 private:
  double between(double low, double high) {
    return low + (high - low) * 0x1p-64 * static_cast<double>(engine_());
  }
  double decades(double low, double high) { return std::pow(10, between(low, high)); }
  bool one_in(unsigned count) { return engine_() % count == 0; }
  Vec3d offset(double size) { return Vec3d{between(-1, 1), between(-1, 1), between(-1, 1)} * size; }

  void add_part(const Vec3d& place, double size) {
    const Vec3<Vec3d> axes{offset(size), offset(size), offset(size)};
    const Soup part = one_in(2) ? globe(6, 0.1) : one_in(2) ? pipe(70) : debris(140, 4);
    shape = shape + moved(part, [&](const Vec3d& v) {
              return place + (axes.x * v.x + axes.y * v.y + axes.z * v.z);
            });
  }

  /// Often on an edge or a corner.
  Vec3d on_surface() {
    const Vec3i at = shape.triangles[engine_() % shape.triangles.size()];
    const auto [a, b, c] = facet_of(shape.vertices.data(), at);
    const double share = std::max(between(-0.5, 1), 0.0);
    return a + (b - a) * share + (c - a) * ((1 - share) * std::max(between(-0.5, 1), 0.0));
  }

  std::mt19937_64 engine_;
};

/// Its part in `window` of a field on a whole grid.
Field part_of(const Field& field, const SampleGrid& grid, const Window& window) {
  Field part;
  for (std::int64_t i = 0; i < window.size(); ++i) {
    const std::int64_t offset = whole(grid).offset(window.first + window.local(i));
    part.distance.push_back(field.distance[offset]);
    part.closest.push_back(field.closest[offset]);
  }
  return part;
}

template <class Exec>
void check_variants(const Scene& scene, Target target, const Truth& on_grid, const Truth& at_points,
                    bool banded) {
  const auto band_for = [&](const Truth& truth) {
    return banded ? static_cast<float>(std::max(truth.median(), 1e-30)) : INFINITY;
  };
  const SampleGrid& grid = scene.grid;
  const auto checked = [&](const char* variant) {
    Built<Exec> built(variant, scene.shape, target);
    const std::pair both{built.fill(grid, whole(grid), true, band_for(on_grid)),
                         built.query(scene.points, band_for(at_points))};
    CHECK(on_grid.wrong_in(both.first, band_for(on_grid)) == 0);
    CHECK(at_points.wrong_in(both.second, band_for(at_points)) == 0);
    return both;
  };
  const auto by_brute_force = checked("brute-flat");
  const auto in_vectors = checked("tree-team");

  const Window window{{1, 2, 1}, {4, 3, 2}, Order::z_fastest};
  for (const auto& variant : distance_variants<Exec>()) {
    const auto& [field, list] =
        textbook_for(variant.name) == "tree-team" ? in_vectors : by_brute_force;
    INFO(variant.name);
    Built<Exec> built(variant.name, scene.shape, target);
    CHECK(built.query(scene.points, band_for(at_points)) - list == 0);
    CHECK(built.fill(grid, whole(grid), false, band_for(on_grid)) - field == 0);
    CHECK(built.fill(grid, window, true, band_for(on_grid)) - part_of(field, grid, window) == 0);
  }
}

TEST_CASE("Small distances are exact in every variant, whatever else the mesh holds") {
  const std::vector<VectorPath> paths = usable_vector_paths();
  // The last two have a sample at the foot of a spike, and a part whose squares underflow.
  std::vector<unsigned> seeds(80);
  std::iota(seeds.begin(), seeds.end(), 0);
  seeds.insert(seeds.end(), {994, 2042});
  for (const unsigned seed : seeds) {
    INFO("seed " << seed);
    const OnPath taken(paths[seed / 5 % paths.size()]);
    const Scene scene(seed);
    const Target target = seed % 5 == 0 ? Target::vertices : Target::surface;
    const Truth on_grid(scene.shape, target, scene.grid);
    const Truth at_points(scene.shape, target, scene.points);
    check_variants<ReferenceSpace>(scene, target, on_grid, at_points, seed % 3 == 0);
    if (seed < 24) {
      check_variants<Kokkos::DefaultExecutionSpace>(scene, target, on_grid, at_points,
                                                    seed % 2 == 0);
    }
  }
}

/// In no order, so that only the sort can put neighbours together.
Soup shuffled_globe() {
  Soup shape = globe(70, 0.1);
  std::shuffle(shape.triangles.begin(), shape.triangles.end(), std::mt19937(1));
  return shape;
}

template <class Where>
double tests_for(const Soup& shape, const Where& samples,
                 const char* variant = "tree-hierarchical") {
  const Work work = Built<ReferenceSpace>(variant, shape).count(samples);
  return work.node_tests + work.triangle_tests;
}

Soup with_strays(Soup shape, const std::vector<Vec3d>& places, double size = 1) {
  for (const Vec3d& at : places) shape.add(at, at + Vec3d{size, 0, 0}, at + Vec3d{0, size, size});
  return shape;
}

TEST_CASE("Outliers in a mesh add few tests") {
  const Soup clean = shuffled_globe();
  const SampleGrid grid = grid_over(clean.bounds(), 1.2, {24, 24, 24});
  const double usual = tests_for(clean, grid);
  CHECK(tests_for(with_strays(clean, {{2e9, 1e9, 0}}), grid) < 1.5 * usual);
  CHECK(tests_for(with_strays(clean, {{0, -2e9, 1e9}}, 1e9), grid) < 1.5 * usual);
  CHECK(tests_for(with_strays(clean, {{0, 50, 0}, {-1e5, 0, 0}, {1e9, 1e9, -1e12}}), grid) <
        1.5 * usual);

  Soup spiked = clean;
  spiked.vertices[4000] = {1e9, -2e9, 3e8};
  CHECK(tests_for(spiked, grid) < 3 * usual);

  const double textbook = tests_for(clean, grid, "lbvh-flat");
  SECTION("The grid spans them too") {
    const Soup wide = with_strays(clean, {{2e9, 1e9, 0}});
    CHECK(tests_for(wide, grid_over(wide.bounds(), 1.2, grid.shape), "tree-flat") < textbook);
  }
  SECTION("The grid is around the lesser of two parts") {
    const Soup both = clean + moved(globe(80, 0.1), 1, {1e7, 3e7, 0});
    CHECK(tests_for(both, grid, "tree-flat") < 5 * textbook);
  }
}

TEST_CASE("Outliers among points, and a layer of them on the surface, add few tests") {
  const Soup shape = shuffled_globe();
  std::vector<Vec3d> points = moved(shape, 1.01, {}).vertices;
  std::shuffle(points.begin(), points.end(), std::mt19937(2));
  const double usual = tests_for(shape, points);

  const Vec3d map{5e5, 5.4e6, 300};
  const Soup in_map = moved(shape, 5, map);
  CHECK(tests_for(with_strays(in_map, {{0, 0, 0}}, 0), moved(shape, 5 + 1e-6, map).vertices) <
        2.5 * usual);
  points.push_back({2e6, 1e6, 1e6});
  CHECK(tests_for(shape, points) < 1.5 * usual);
  points.insert(points.end(), {{0, -1e12, 0}, {3e3, 0, -2e3}, {1, 2, 1e9}});
  CHECK(tests_for(shape, points) < 1.5 * usual);
}

TEST_CASE("The usual grid is not refined, and a tiny one is") {
  const Soup shape = globe(4, 0.1);
  // The row that would cross the mesh's middle at 512 samples a side.
  const double spacing = 1.2 * max_component(shape.bounds().sides()) / 511;
  const SampleGrid usual{{-256 * spacing, 0, 0}, {spacing, spacing, spacing}, {512, 1, 1}};
  const SampleGrid tiny{shape.vertices[20], {1e-7, 1e-7, 1e-7}, usual.shape};
  const double one_pass = 512.0 * static_cast<double>(shape.triangles.size());
  CHECK(tests_for(shape, usual, "brute-flat") == one_pass);
  CHECK(tests_for(shape, tiny, "brute-flat") >= 2 * one_pass);
}

}  // namespace
}  // namespace nearfield::testing
