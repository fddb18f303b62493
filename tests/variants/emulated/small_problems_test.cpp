// Every variant of the small problems on emulated GPUs, against the flat one on Serial.
#include "tests/support/emulated_gpu.hpp"

// The rest must follow the emulated GPU.
#include <array>
#include <random>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/views.hpp"
#include "variants/closest_pair/variants.hpp"
#include "variants/discretize/variants.hpp"
#include "variants/downscale/variants.hpp"
#include "variants/matvec/variants.hpp"
#include "variants/raytrace/build_tree.hpp"
#include "variants/raytrace/variants.hpp"
#include "variants/roofs/memory.hpp"
#include "variants/transpose/variants.hpp"

using namespace nearfield::detail;
using namespace nearfield::testing;

namespace {

/// Whole numbers below `end`, so that their sums are exact in any order.
template <class T>
Array<T, ReferenceSpace> seeded(std::int64_t count, int end = 16) {
  std::mt19937 engine(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(engine() % end);
  return to_backend<ReferenceSpace>(values);
}

using Teams = std::vector<TeamShape>;
const Teams default_team{{}};
/// Also teams that are tiny, odd or very large. They are slow, so each problem tries them once or
/// twice.
const Teams many_teams{{}, {1, 0}, {3, 4}, {37, 1}, {2, 64}, {256, 4}};

template <class Row, class Check>
void for_each_shape(const Row& variant, const Teams& teams, const Check& check,
                    bool needs_whole_warps = false) {
  for (const TeamShape& shape : teams) {
    INFO(variant.name << " with " << shape.threads << " x " << shape.lanes);
    try {
      if (shape.threads == 0 || std::string(variant.policy) != "flat") check(shape);
    } catch (const UnfitTeam&) {
      CHECK((shape.all_lanes() >= 128 || (needs_whole_warps && shape.lanes > 0)));
    }
  }
}

/// Each variant in `table` must leave the same bytes in `output` as `reference`.
template <class Gpu, class Table, class Task, class Reference, class Output>
void check_variants(const Table& table, const Task& task, const Reference& reference,
                    const Output& output, const Teams& teams) {
  seed_lane_order(6);
  const auto* const bytes = reinterpret_cast<const char*>(output.data());
  const auto result_of = [&, before = to_host(output)](const auto& run) {
    std::copy(before.begin(), before.end(), output.data());
    run();
    return std::string(bytes, output.size() * sizeof(*output.data()));
  };
  const std::string untouched = result_of([] {});
  const std::string expected = result_of([&] { reference(ReferenceSpace(), task); });
  CHECK((expected != untouched));
  for (const auto& variant : table) {
    for_each_shape(variant, teams, [&](TeamShape shape) {
      const bool same = result_of([&] { variant.run(Gpu(), task, shape); }) == expected;
      CHECK(same);
    });
  }
}

template <class Gpu, class T>
void check_transpose(int rows, int columns, const Teams& teams) {
  const auto from = seeded<T>(rows * columns, 1 << 20);
  const auto to = rows == columns ? from : seeded<T>(rows * columns);
  const Transposition<T> task{from.data(), to.data(), rows, columns};
  check_variants<Gpu>(variants_for(BackendTag<Gpu>(), task), task,
                      transpose_flat<ReferenceSpace, T>, to, teams);
}

template <class Gpu, class Sample>
void check_downscale(const downscale::Axis& x, const downscale::Axis& y,
                     const Teams& teams = default_team) {
  const auto source = seeded<Sample>(2 * x.from * y.from, 1 << 8 * sizeof(Sample));
  const auto output = seeded<Sample>(2 * x.to * y.to);
  const downscale::Planes<Sample> task{{x, y},          2,          source.data(), output.data(),
                                       x.from * y.from, x.to * y.to};
  check_variants<Gpu>(downscale::variants<Gpu, Sample>(), task,
                      downscale::shrink_flat<ReferenceSpace, Sample>, output, teams);
}

template <class Gpu, class T>
void check_closest_pair(int count, const Teams& teams) {
  const auto coordinates = seeded<T>(2 * count, 2000);
  const PointList<T> list{reinterpret_cast<const Point<T>*>(coordinates.data()), count};
  ClosestPair expected;
  closest_pair_brute_flat(ReferenceSpace(), PairSearch<T>{list, &expected});
  seed_lane_order(7);
  for (const auto& variant : variants_for(BackendTag<Gpu>(), PairSearch<T>{})) {
    for_each_shape(variant, teams, [&](TeamShape shape) {
      ClosestPair found;
      variant.run(Gpu(), {list, &found}, shape);
      CHECK(found.squared == expected.squared);
      CHECK(found.first == expected.first);
      CHECK(found.second == expected.second);
    });
  }
}

}  // namespace

TEMPLATE_TEST_CASE("Teams transpose", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  // Whole packs and not. A square matrix is turned in place.
  for (const auto& [rows, columns] : {std::pair{132, 72}, {67, 131}, {72, 72}, {67, 67}}) {
    check_transpose<TestType, float>(rows, columns, default_team);
    check_transpose<TestType, double>(rows, columns, default_team);
  }
  check_transpose<TestType, float>(68, 65, many_teams);
  check_transpose<TestType, double>(34, 34, many_teams);
}

TEMPLATE_TEST_CASE("Teams discretize", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  for (const int n : {36, 1031}) {
    const auto samples = seeded<float>(n * 11);
    const Wave task(samples.data(), n, 3, 11);
    check_variants<TestType>(variants_for(BackendTag<TestType>(), task), task,
                             discretize_flat<ReferenceSpace, WriteOrder::coalesced>, samples,
                             many_teams);
  }
}

TEST_CASE("A team that a card cannot launch is refused") {
  const auto launch = [](auto gpu, const std::string& name, TeamShape shape) {
    float sample = 0;
    const Wave task(&sample, 1, 0, 1);
    for (const auto& variant : variants_for(BackendTag<decltype(gpu)>(), task)) {
      if (variant.name == name) return variant.run(gpu, task, shape).all_lanes();
    }
    return 0;
  };
  CHECK(launch(EmulatedGpu<32>(), "hierarchical", {32, 0}) == 1024);
  CHECK(launch(EmulatedGpu<64>(), "hierarchical", {0, 64}) == 512);
  CHECK(launch(EmulatedGpu<64>(), "team-diagonals", {1024, 0}) == 1024);
  CHECK_THROWS_AS(launch(EmulatedGpu<64>(), "hierarchical", {32, 0}), UnfitTeam);
  CHECK_THROWS_AS(launch(EmulatedGpu<32>(), "hierarchical", {1, 64}), UnfitTeam);
  CHECK_THROWS_AS(launch(EmulatedGpu<32>(), "team", {1, 3}), UnfitTeam);
}

TEMPLATE_TEST_CASE("Teams multiply", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  for (const auto& [rows, columns] : {std::pair{19, 3}, {6, 700}, {3, 8451}}) {
    const auto a = seeded<float>(rows * columns);
    const auto x = seeded<float>(columns);
    const auto y = seeded<float>(rows);
    const Product<float> task{a.data(), x.data(), y.data(), rows, columns};
    check_variants<TestType>(variants_for(BackendTag<TestType>(), task), task,
                             matvec_flat<ReferenceSpace, float>, y,
                             rows == 3 ? many_teams : default_team);
  }
}

TEMPLATE_TEST_CASE("Teams downscale", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  check_downscale<TestType, std::uint8_t>({320, 143}, {27, 12});
  check_downscale<TestType, std::uint8_t>({48, 7}, {9, 4}, many_teams);
  check_downscale<TestType, std::uint16_t>({1101, 150}, {9, 4});
  check_downscale<TestType, std::uint8_t>({320, 143, 2}, {27, 12, 2});  // Co-sited chroma.
  // An output that covers more than scratch holds.
  check_downscale<TestType, std::uint8_t>({5000, 2}, {12, 1});
}

TEMPLATE_TEST_CASE("Teams find the closest pair", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  check_closest_pair<TestType, float>(1100, default_team);
  check_closest_pair<TestType, double>(70, many_teams);
}

TEMPLATE_TEST_CASE("Teams copy", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  const auto from = seeded<Word>(2 * words_per_team, 1 << 30);
  const auto to = seeded<Word>(2 * words_per_team);
  copy_roof(TestType(), to.data(), from.data(), 2 * words_per_team, Stores::cached);
  CHECK((to_host(to) == to_host(from)));
}

TEMPLATE_TEST_CASE("Warps trace rays", "", EmulatedGpu<32>, EmulatedGpu<64>) {
  using namespace raytrace;
  // Clay, mirrors and glass, so that the paths of neighbours differ in length.
  const Material materials[] = {{{0.8F, 0.3F, 0.2F}, {}, 0, 0.3F, 20, 0, 0, 1},
                                {{0.9F, 0.9F, 0.9F}, {}, 0, 0.5F, 50, 0.7F, 0, 1},
                                {{0.9F, 1, 0.9F}, {}, 0, 0.5F, 50, 0.1F, 0.8F, 1.5F}};
  std::vector<Primitive> spheres;
  for (int i = 0; i < 30; ++i) {
    const Vec3f centre = vec_cast<float>(Vec3i{i % 5 - 2, i / 5 % 3 - 1, i / 15}) * 0.3F;
    spheres.push_back({centre, i % 3, {0.12F, 0, 0}, 1, {}, 0});
  }
  const Vec3f vertices[] = {{-1, -1, 0.6F}, {1, -1, 0.7F}, {0, 1, 0.6F}};
  const Vec3i triangle{0, 1, 2};
  const int mirror = 1;
  const auto tree =
      build_tree(ReferenceSpace(), Shapes{vertices, &triangle, &mirror, spheres.data(), 1, 31});
  const Light light{{1, 1, -1}, 0.1F, {1, 1, 1}};
  std::vector<std::uint8_t> levels;
  for (int level = 0; level <= white; ++level) levels.push_back(level >> 8);

  // A patch is many pixels, a few, or one.
  for (const auto& [width, height, samples] : {std::array{11, 9, 1}, {5, 3, 12}, {2, 1, 64}}) {
    const float step = 0.6F / width;
    const Camera camera{{0, 0, -2}, {0, 0, 1}, {step, 0, 0}, {0, -step, 0}};
    const Setting setting{camera,    width,     height,          samples,
                          3,         {1, 1, 1}, {0.2F, 0.4F, 1}, {0.1F, 0.1F, 0.1F},
                          {0, 1, 0}, 1 << 14};
    const Scene scene{
        setting, tree.branches.data(), tree.primitives.data(), materials, nullptr, &light, 0,
        1,       levels.data()};
    const auto picture = [&](const auto& render, const auto& exec) {
      std::vector<Pixel> pixels(scene.width * scene.height, {{}, 1, 0});
      render(exec, Shot{scene, pixels.data(), 0, scene.height});
      // Not the count of rays: a shadow ray passes glass only if it has not met a wall first.
      std::vector<int> values;
      for (const auto& [colour, unwritten, rays] : pixels) {
        values.insert(values.end(), {colour.x, colour.y, colour.z, unwritten});
      }
      return values;
    };
    const std::vector<int> expected = picture(render_flat<ReferenceSpace>, ReferenceSpace());
    CHECK(std::set(expected.begin(), expected.end()).size() > 4);
    seed_lane_order(8);
    const Teams& teams = samples == 1 ? many_teams : default_team;
    for (const auto& variant : variants<TestType>()) {
      INFO(scene.samples << " samples");
      for_each_shape(
          variant, teams,
          [&](TeamShape shape) {
            const auto render = [&](const auto& exec, const Shot& shot) {
              variant.run(exec, shot, shape);
            };
            const bool same = picture(render, TestType()) == expected;
            CHECK(same);
          },
          std::string(variant.name) == "hierarchical");
    }
  }
}
