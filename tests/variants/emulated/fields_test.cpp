// Distances and signs on emulated GPUs, bit for bit against Serial.
#include "tests/support/emulated_gpu.hpp"

// The rest must follow the emulated GPU.
#include <numeric>

#include "tests/support/solids.hpp"
#include "tests/variants/distance/built.hpp"
#include "tests/variants/distance/shapes.hpp"

// The library's own sources, compiled for the emulated GPUs in place of the built-in backends.
#pragma push_macro("NEARFIELD_FOR_EACH_BACKEND")
#undef NEARFIELD_FOR_EACH_BACKEND
#define NEARFIELD_FOR_EACH_BACKEND(X) X(testing::EmulatedGpu<32>) X(testing::EmulatedGpu<64>)
#include "variants/distance/variants.cpp"
#undef NEARFIELD_INSTANTIATE
#include "library/sign/signer.cpp"
#pragma pop_macro("NEARFIELD_FOR_EACH_BACKEND")

namespace nearfield::detail {
extern template const std::vector<DistanceVariant<ReferenceSpace>>& distance_variants();
extern template std::unique_ptr<Signer> make_signer(const ReferenceSpace&,
                                                    const RepairedMesh<ReferenceSpace>&);
}  // namespace nearfield::detail

using namespace nearfield::detail;
using namespace nearfield::testing;

namespace {

const Box<double> unit_box{{-1, -1, -1}, {1, 1, 1}};

/// With and without ids, and within a band. Returns whether any list overflowed.
template <class Gpu>
bool check_culling(const Soup& shape, const SampleGrid& grid, double band) {
  Built<ReferenceSpace> serial("lbvh-flat", shape);
  const Field expected = serial.fill(grid, whole(grid));
  Built<Gpu> culled("tree-hierarchical", shape);
  CHECK(culled.fill(grid, whole(grid)) - expected == 0);
  CHECK(culled.fill(grid, whole(grid), false) - expected == 0);
  CHECK(culled.fill(grid, whole(grid), true, band) - serial.fill(grid, whole(grid), true, band) ==
        0);
  return culled.walks(grid);
}

/// The default variant as it treats more points than an emulator has time for.
template <class Exec>
struct AsLargeBatch : TreeHierarchical<Exec> {
  static void answer(const Exec& exec, const ObbTreeArrays<Exec>& arrays, const Query& query) {
    answer_large_batch(exec, {query, arrays.view()}, 1);
  }
};

template <class Exec>
void check_batches(const Soup& shape, const std::vector<Vec3d>& points, double band) {
  Built<ReferenceSpace> serial("brute-flat", shape);
  Built<Exec> small("tree-hierarchical", shape);
  Built<Exec> large(make_solver<Exec, AsLargeBatch>, shape);
  for (const double width : {double{INFINITY}, band}) {
    const Field expected = serial.query(points, width);
    CHECK(small.query(points, width) - expected == 0);
    CHECK(large.query(points, width) - expected == 0);
  }
}

template <class Exec>
std::vector<float> signs_of(const Soup& shape, const SampleGrid& grid, const Window& window,
                            const Vec3i* blocks = nullptr) {
  const auto repaired =
      repair(ReferenceSpace(), to_backend<ReferenceSpace>(shape), InsideRule::winding);
  const RepairedMesh<Exec> same{{repaired.mesh.vertices, repaired.mesh.triangles},
                                repaired.rule,
                                repaired.weights,
                                repaired.stitched_to,
                                repaired.caps,
                                repaired.boundary_sides,
                                repaired.eaves,
                                repaired.report};
  const auto signs = to_backend<Exec>(std::vector<float>(window.size(), 1));
  make_signer(Exec(), same)->apply({grid, window, nullptr, blocks}, signs.data());
  return to_host(signs);
}

}  // namespace

template <class Exec>
constexpr bool nearfield::detail::refines_its_points<AsLargeBatch<Exec>> = true;

TEMPLATE_TEST_CASE("Every distance variant runs on warps", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  seed_lane_order(2);
  const Soup shape = globe(6, 0.1);
  const SampleGrid grid = grid_over(unit_box, 1.3, {12, 9, 8});
  const Window window{{1, 2, 3}, {9, 6, 5}};
  std::vector<Vec3d> points;
  for (int i = 0; i < 70; ++i) points.push_back(grid.position(whole(grid).local(11 * i)));
  Built<ReferenceSpace> serial("brute-flat", shape);
  for (const auto& variant : distance_variants<TestType>()) {
    INFO(variant.name);
    Built<TestType> built(variant.name, shape);
    CHECK(built.fill(grid, window) - serial.fill(grid, window) == 0);
    CHECK(built.query(points) - serial.query(points) == 0);
  }
}

TEMPLATE_TEST_CASE("Every distance variant refines as on a GPU", "", EmulatedGpu<32>,
                   EmulatedGpu<64>) {
  seed_lane_order(6);
  // Floats cannot tell the second part's triangles apart.
  const Soup shape = globe(7, 0.1) + moved(globe(6, 0.1), 1, {1e8, 0, 0});
  const SampleGrid grid{shape.vertices[50], {1e-8, 1e-8, 1e-8}, {5, 4, 3}};
  std::vector<Vec3d> points{{0, 1e12, 0}};
  for (std::size_t i = 0; i < shape.vertices.size(); i += 4) {
    points.push_back(shape.vertices[i] + Vec3d{1e-6, 2e-6, 0});
  }
  Built<ReferenceSpace> serial("brute-flat", shape);
  for (const auto& variant : distance_variants<TestType>()) {
    INFO(variant.name);
    Built<TestType> built(variant.name, shape);
    CHECK(built.fill(grid, whole(grid)) - serial.fill(grid, whole(grid)) == 0);
    CHECK(built.query(points) - serial.query(points) == 0);
  }
}

TEMPLATE_TEST_CASE("Warps walk wide", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  seed_lane_order(7);
  const auto around = [](const Soup& shape, std::size_t count) {
    std::vector<Vec3d> points{{0, 1e12, 0}};
    for (std::size_t i = 1; i < count; ++i) {
      const Vec3d& vertex = shape.vertices[i * 37 % shape.vertices.size()];
      points.push_back(vertex + Vec3d{1, -2, 0.5} * std::pow(0.1, i % 9));
    }
    return points;
  };
  SECTION("the root is a leaf") { check_batches<TestType>(copies(2), around(copies(2), 9), 0.5); }
  SECTION("from all distances") {
    const Soup shape = globe(20, 0.1);
    check_batches<TestType>(shape, around(shape, 75), 0.01);
  }
  SECTION("a part too fine for floats") {
    const Soup shape = globe(7, 0.1) + moved(globe(6, 0.1), 1, {1e8, 0, 0});
    check_batches<TestType>(shape, around(shape, 40), 0.01);
  }
  SECTION("so many ties that the stack is crowded") {
    // Emulated warps would take long to build this tree.
    const ReferenceSpace serial;
    const MeshView<ReferenceSpace> mesh = to_backend<ReferenceSpace>(copies(40000));
    const Primitives<ReferenceSpace> primitives(serial, mesh, box_around(serial, mesh));
    const auto tree = ObbTreeArrays<ReferenceSpace>::build(serial, primitives);
    const Vec3d point{0.1, 0.2, 3};
    float distance = NAN;
    int closest = -7;
    const Query query{Samples::list(&point, 1), {&distance, &closest}, primitives.frame(), {}, {}};
    answer_small_batch(TestType(), {query, tree.view()});
    CHECK(distance == Built<ReferenceSpace>("brute-flat", copies(1)).query({point}).distance[0]);
    CHECK(closest == 0);
  }
}

TEMPLATE_TEST_CASE("Warps cull", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  seed_lane_order(3);
  const Vec3i sides{9, 7, 5};
  SECTION("one triangle") {
    CHECK_FALSE(check_culling<TestType>(copies(1), grid_over(unit_box, 4, sides), 0.5));
  }
  SECTION("ties") {
    CHECK_FALSE(check_culling<TestType>(copies(150), grid_over(unit_box, 1, {4, 4, 3}), 0.5));
  }
  SECTION("debris") {
    CHECK_FALSE(check_culling<TestType>(debris(300, 3), grid_over(unit_box, 1, sides), 0.1));
  }
  SECTION("more leaves than a shortlist holds") {
    CHECK_FALSE(check_culling<TestType>(globe(20, 0.1), grid_over(unit_box, 1.2, sides), 0.2));
  }
  SECTION("the same beside a long triangle") {
    Soup shape = globe(20, 0.1);
    shape.add({-30, 2, 0}, {30, 2, 0}, {30, 2, 0.1});
    CHECK_FALSE(check_culling<TestType>(shape, grid_over(unit_box, 1.2, sides), 0.2));
  }
  SECTION("more nodes than a brick's queue holds") {
    CHECK(check_culling<TestType>(globe(40), grid_over(unit_box, 0.8, {5, 4, 4}), 0.7));
  }
}

TEMPLATE_TEST_CASE("Warps cull by normal cones", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  seed_lane_order(8);
  // Emulated warps would take long to build this tree.
  const ReferenceSpace serial;
  const Soup shape = globe(40, 0.01);
  const MeshView<ReferenceSpace> mesh = to_backend<ReferenceSpace>(shape);
  const Primitives<ReferenceSpace> primitives(serial, mesh, box_around(serial, mesh));
  auto tree = ObbTreeArrays<ReferenceSpace>::build(serial, primitives);
  tree.cones = build_cones(serial, primitives, tree.view(), tree.nodes.extent_int(0));

  const SampleGrid grid{{0.2, 0.1, 0.2}, {0.01, 0.01, 0.01}, {9, 7, 5}};
  Field field{std::vector<float>(whole(grid).size()), {}};
  const Query query{{grid, whole(grid)}, {field.distance.data()}, primitives.frame(), {}, {}};
  std::vector<int> seeds(cubes_of(whole(grid), brick_side).size(), answered);
  Arena<TestType> no_room;
  cull(TestType(), {query, tree.view()}, seeds.data(), no_room);
  CHECK(field - Built<ReferenceSpace>("lbvh-flat", shape).fill(grid, whole(grid)) == 0);
}

TEMPLATE_TEST_CASE("Warps sort stably", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  seed_lane_order(4);
  std::mt19937_64 engine(3);
  for (const int count : {2, 33, 65, 2048, 4200, 66000}) {
    std::vector<std::uint64_t> keys(count);
    for (std::uint64_t& key : keys) key = engine() & 0xff83000000000000;
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    KeyedValues<TestType> items{to_backend<TestType>(keys), to_backend<TestType>(order)};
    Arena<TestType> no_room;
    radix_sort(TestType(), items, 16, no_room);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    CHECK((to_host(items.values) == order));
  }
}

TEMPLATE_TEST_CASE("Warps sum signs along rows", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  seed_lane_order(5);
  // Large faces and small ones, solids that overlap, and a hole.
  Soup shape = box({-0.9, -0.8, -0.7}, {0.1, 0.9, 0.8}) + ball(2, 0.6, {0.3, 0, 0});
  shape.triangles.pop_back();
  // Rows and columns that are shorter than a warp, and longer than two.
  for (const Vec3i& sides : {Vec3i{150, 5, 4}, Vec3i{7, 150, 4}, Vec3i{65, 12, 9}}) {
    const SampleGrid grid = grid_over(unit_box, 0.95, sides);
    const Window window{{1, 0, 1}, sides - Vec3i{1, 0, 1}};
    const std::vector<float> expected = signs_of<ReferenceSpace>(shape, grid, window);
    CHECK(std::count(expected.begin(), expected.end(), -1) > 100);
    CHECK((signs_of<TestType>(shape, grid, window) == expected));
    const Window in_c_order{window.first, window.shape, Order::z_fastest};
    CHECK((signs_of<TestType>(shape, grid, in_c_order) ==
           signs_of<ReferenceSpace>(shape, grid, in_c_order)));
  }
}

TEMPLATE_TEST_CASE("Warps measure and sign a list of blocks", "", EmulatedGpu<32>,
                   EmulatedGpu<64>) {
  seed_lane_order(6);
  Soup shape = box({-0.9, -0.8, -0.7}, {0.1, 0.9, 0.8}) + ball(1, 0.6, {0.3, 0, 0});
  shape.triangles.pop_back();
  const SampleGrid grid = grid_over(unit_box, 0.95, {29, 16, 20});
  const Vec3i blocks[] = {{8, 0, 8}, {24, 0, 8}, {16, 8, 16}};
  const Samples samples = Samples::of_blocks(grid, blocks, 3);
  Built<ReferenceSpace> serial("brute-flat", shape);
  CHECK(Built<TestType>("tree-hierarchical", shape).fill(samples, 0.3) -
            serial.fill(samples, 0.3) ==
        0);
  const std::vector<float> expected = signs_of<ReferenceSpace>(shape, grid, samples.window, blocks);
  CHECK(std::count(expected.begin(), expected.end(), -1) > 100);
  CHECK((signs_of<TestType>(shape, grid, samples.window, blocks) == expected));
}
