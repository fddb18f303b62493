// Counting crossings and rounding the caps, on meshes that need no repair but for caps.
#include <cstdint>

#include "kernels/sign/predicates.hpp"
#include "kernels/sign/solid.hpp"
#include "tests/library/sign/checks.hpp"

using namespace nearfield::detail;
using namespace nearfield::testing;

namespace {

struct FaceCounter {
  int* count;
  NEARFIELD_INLINE void operator()(const FaceRun& run) const { *count += run.count; }
};

}  // namespace

TEST_CASE("the side of a line is exact where plain arithmetic fails") {
  const double ulp = 0x1p-53;
  int wrong = 0;
  for (int i = 0; i < 64; ++i) {
    for (int j = 0; j < 64; ++j) {
      const double area = shadow_area({0, 0.5 + i * ulp, 0.5 + j * ulp}, {0, 12, 12}, {0, 24, 24});
      wrong += area != 12 * (j - i) * ulp ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("rows through vertices and edges and along faces") {
  check_signs(cube(1));
  check_signs(split(cube(1), 3));
  check_signs(octahedron());
  check_signs(split(octahedron(), 2));
  check_signs(cube(1) + octahedron(), cube(1) + octahedron(), fine, 7);
}

TEST_CASE("rows that miss edges by a rounding") {
  const Soup tenths = moved(split(octahedron(), 1), [](const Vec3d& v) { return v * 0.6; });
  check_signs(tenths, tenths, {{-0.7, -0.7, -0.7}, {0.1, 0.1, 0.1}, {15, 15, 15}});
}

TEST_CASE("sharp fins and concave corners") {
  check_signs(tetrahedron({-1, -1, -1e-7}, {1, -1, -1e-7}, {0, 1, -1e-7}, {0, 0, 1e-6}));
  check_signs(tetrahedron({-1, -1, -1}, {1, 1, 1 - 1e-6}, {-1, 1, 0}, {1, -1, 3e-6}));
  check_signs(moved(split(octahedron(), 1),
                    [](const Vec3d& v) { return v * (dot(v, v) == 1 ? 1.5 : 0.25); }));
}

TEST_CASE("cavities, and parts that overlap or nearly touch") {
  check_signs(hollow_ball() + cube(0.25));
  check_signs(cube(1) + cube(0.75) + cube(0.25));
  check_signs(ball(2, 0.8, {-0.3, 0, 0}) + ball(2, 0.8, {0.4, 0.1, 0}));
  check_signs(box({-1, -1, -1}, {-1e-9, 1, 1}) + box({1e-9, -1, -1}, {1, 1, 1}));

  Soup onion;
  for (int layer = 1; layer <= 256; ++layer) onion = std::move(onion) + cube(0.3 + layer / 300.0);
  check_signs(onion, onion, aligned, 3);
}

TEST_CASE("grids inside the solid, cutting it, beside it, and one sample thick") {
  const Soup soup = hollow_ball();
  check_signs(soup, soup, {{0.7, -0.05, -0.05}, {0.01, 0.01, 0.01}, {9, 9, 9}});
  check_signs(soup, soup, {{0.1, -0.3, 0.2}, {0.11, 0.07, 0.1}, {7, 15, 9}});
  check_signs(soup, soup, {{2, -1, -1}, {0.3, 0.3, 0.3}, {7, 7, 7}});
  check_signs(soup, soup, {{0.1, -1.2, -1.2}, {0, 0.1, 0.1}, {1, 25, 25}});
  check_signs(soup, soup, {{-1.2, 0, 0}, {0.01, 1, 1}, {250, 1, 1}});
}

TEST_CASE("any scale, and map coordinates") {
  const auto [scale, shift] =
      GENERATE(std::pair{1e-9, 0.0}, std::pair{1e12, 0.0}, std::pair{1.0, 5e6});
  const auto move = [scale = scale, shift = shift](const Vec3d& v) {
    return v * scale + Vec3d{shift, 2 * shift, shift};
  };
  for (const Soup& soup : {moved(hollow_ball(), move), moved(bowl(2, 0.4), move)}) {
    check_signs(soup, soup, {move(skewed.origin), skewed.spacing * scale, skewed.shape});
  }
}

TEST_CASE("open meshes") {
  const auto without = [](int sides) {
    return [sides](int t) { return (sides >> t / 2 & 1) == 0; };
  };
  check_report(only(cube(1), without(0b000011)), "boundary_edges 8, holes 2");
  // Samples lie in the planes of these holes, and rows run along their rims and diagonals.
  for (const int sides : {0b000001, 0b000010, 0b100000, 0b000011, 0b001100, 0b010101}) {
    check_signs(only(cube(1), without(sides)));
    check_as_read(split(only(cube(1), without(sides)), 2) + cube(1.25), aligned);
  }
  for (const Soup& soup : {bowl(3, 0.5), bowl(3, -0.2) + flipped(bowl(2, 0.9), every_face),
                           only(ball(3), at_random(0.7, 6)) + ball(1, 0.7)}) {
    check_as_read(soup, {{-1.21, -1.2, -1.19}, {0.06, 0.06, 0.06}, {41, 41, 41}}, 23);
  }
}

TEST_CASE("thousands of holes, and a mesh that is all cracks") {
  const Soup sieve = only(ball(6), at_random(0.88, 7));
  check_as_read(sieve, {{0.45, 0.45, 0.45}, {0.007, 0.007, 0.007}, {33, 33, 33}}, 97);

  std::mt19937 random(8);
  const auto jitter = [&] { return 1e-12 * static_cast<double>(random()); };
  const Soup shards = moved(scrambled(ball(3), 8), [&](const Vec3d& v) {
    return v + Vec3d{jitter(), jitter(), jitter()};
  });
  check_as_read(shards, skewed);
}

TEST_CASE("a row meets few shadows of a tilted cylinder of slivers") {
  const auto faces_met = [](int sides) {
    const Soup soup = moved(cylinder(sides, 0.8, 1), random_rotation(1));
    const auto signer = signer_of<ReferenceSpace>(soup, InsideRule::winding);
    int met = 0;
    for (std::int64_t i = 0; i < whole(skewed).size(); i += 7) {
      signer->solid().faces.for_each_run(skewed.position(whole(skewed).local(i)), -INFINITY,
                                         INFINITY, FaceCounter{&met});
    }
    return met;
  };
  CHECK(faces_met(5000) < 1.2 * faces_met(500));
  check_signs(moved(cylinder(300, 0.8, 1), random_rotation(2)));
}

TEST_CASE("a walk can keep its place in the deepest tree of shadows") {
  ByteStack stack;
  stack.push(200);
  for (unsigned level = 0; level < 8; ++level) stack.push(level);
  for (unsigned level = 8; level-- > 0;) CHECK(stack.pop() == level);
  CHECK(stack.has_any_bit());
  CHECK(stack.pop() == 200);
  CHECK_FALSE(stack.has_any_bit());
}

TEST_CASE("the tree of shadows holds every face, whatever their number") {
  // Nearly every face is a leaf, so the last level of the tree is about full, or barely begun.
  for (const int count : {1, 2, 3, 4, 15, 16, 17, 127, 128, 129}) {
    Soup specks;
    std::vector<Vec3d> points;
    std::vector<float> expected;
    for (int i = 0; i < count; ++i) {
      const Vec3d at{10.0 * (i % 3), 10.0 * (i % 7), 10.0 * (i - i % 7)};
      specks = std::move(specks) +
               tetrahedron(at, at + Vec3d{1, 0, 0}, at + Vec3d{0, 1, 0}, at + Vec3d{0, 0, 1});
      for (const double x : {-0.2, 0.2, 0.7}) {
        points.push_back(at + Vec3d{x, 0.2, 0.2});
        expected.push_back(x == 0.2 ? -1.0F : 1.0F);
      }
    }
    const auto signer = signer_of<ReferenceSpace>(scrambled(specks, 1), InsideRule::winding);
    CHECK(signs_at<ReferenceSpace>(*signer, points) == expected);
  }
}

TEST_CASE("a sign does not depend on the other points, even in doubt") {
  const Soup soup = bowl(5, 0.3) + ball(3, 0.5, {0.6, 0, 0});
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    // So many are sorted.
    std::vector<Vec3d> points(BackendTraits<Exec>::is_gpu ? 300000 : 40000);
    std::mt19937 random(11);
    std::uniform_real_distribution<double> coordinate(-1.1, 1.1);
    for (Vec3d& point : points)
      point = {coordinate(random), coordinate(random), coordinate(random)};
    const auto signer = signer_of<Exec>(soup, InsideRule::winding);
    const std::vector<float> together = signs_at<Exec>(*signer, points);
    std::vector<float> apart;
    for (auto first = points.begin(); first != points.end(); first += 10000) {
      const std::vector<float> part = signs_at<Exec>(*signer, {first, first + 10000});
      apart.insert(apart.end(), part.begin(), part.end());
    }
    CHECK(std::count(together.begin(), together.end(), -1) > 10000);
    CHECK((together == apart));
  });
}

TEST_CASE("a sign does not depend on the window, even in doubt") {
  const Soup soup = bowl(3, 0.3) + only(cube(0.5), at_random(0.6, 10));
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    const auto all_signs =
        signs<Exec>(*signer_of<Exec>(soup, InsideRule::parity), fine, whole(fine));
    const auto signer = signer_of<Exec>(soup, InsideRule::parity);
    for (const Window& window :
         {Window{{40, 3, 50}, {1, 70, 1}}, Window{{21, 13, 35}, {37, 50, 19}},
          Window{{0, 0, 47}, {81, 81, 5}}}) {
      const std::vector<float> part = signs<Exec>(*signer, fine, window);
      int different = 0;
      for (std::int64_t i = 0; i < window.size(); ++i) {
        if (part[i] != all_signs[whole(fine).offset(window.first + window.local(i))]) ++different;
      }
      CHECK(different == 0);
    }
  });
}

TEST_CASE("a window too large for one tile") {
  using Exec = Kokkos::DefaultExecutionSpace;
  const int side = BackendTraits<Exec>::is_gpu ? 8400 : 4200;
  const double step = 2.0 / side;
  // One layer that must be cut, and then layers that need not be.
  const SampleGrid grid =
      GENERATE_COPY(SampleGrid{{-1, -1, 0}, {step, step, 1}, {side, side, 1}},
                    SampleGrid{{-1, -0.25, -1}, {step * 20, 0.025, step}, {side / 20, 20, side}});
  const std::vector<float> found =
      signs<Exec>(*signer_of<Exec>(octahedron(), InsideRule::winding), grid, whole(grid));
  int wrong = 0;
  for (std::int64_t i = 0; i < whole(grid).size(); i += 13) {
    const Vec3d p = grid.position(whole(grid).local(i));
    const double excess = std::fabs(p.x) + std::fabs(p.y) + std::fabs(p.z) - 1;
    if (excess * found[i] < -1e-12) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("magnitudes keep their bits, and zero keeps its sign") {
  const std::vector<float> before{0, 1e-42F, 0.1F, INFINITY};
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    const auto distance = to_backend<Exec>(before);
    const SampleGrid grid{{0, 0, 0}, {0.1, 0.1, 0.1}, {4, 1, 1}};
    signer_of<Exec>(cube(1), InsideRule::winding)->apply({grid, whole(grid)}, distance.data());
    const std::vector<float> after = to_host(distance);
    CHECK(after == std::vector<float>{0, -1e-42F, -0.1F, -INFINITY});
    CHECK(!std::signbit(after[0]));
  });
}
