// Damage to parts that share edges, so that the sheets are not the parts.
#include <array>
#include <random>

#include "tests/library/sign/insides.hpp"

using namespace nearfield::detail;
using namespace nearfield::testing;

namespace {

/// Boxes, and their union.
struct Boxes {
  Soup soup;
  Depth depth = [](const Vec3d&) { return 1.0; };

  void add(const Soup& faces, const Vec3d& low, const Vec3d& high) {
    soup = std::move(soup) + faces;
    depth = either(depth, in_box(low, high));
  }
  void add_outward(const Vec3d& low, const Vec3d& high) { add(box(low, high), low, high); }
  void add_mirrored(const Vec3d& low, const Vec3d& high, bool other_diagonal = false) {
    add(inside_out(box(low, high, other_diagonal)), low, high);
  }
};

}  // namespace

TEST_CASE("an inside-out assembly that is partly buried in another part") {
  const unsigned seed = GENERATE(range(0U, 12U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  Boxes parts;
  parts.add_outward({-0.7, -1.1, -1.1}, {1.2, 1.1, 1.1});
  // Each cell shares a face or an edge with the one before, and the first sticks out.
  const Vec3d size{0.5, 0.5, 0.5};
  Vec3d low{-1, -0.5, -0.5};
  for (int cell = 0; cell < 4; ++cell) {
    parts.add_mirrored(low, low + size, random() % 2 == 0);
    low.x += 0.5;
    const auto axis = static_cast<int>(random() % 3);
    if (axis != 0) low[axis] = -0.5 - low[axis];
  }
  check_inside(parts.soup, parts.depth);
}

TEST_CASE("a piece of an inside-out assembly of which little shows") {
  Boxes parts;
  parts.add_outward({-0.85, -1.1, -1.1}, {0.6, 1.1, 0.45});
  parts.add_mirrored({-0.5, -0.5, -0.5}, {0, 0, 0.5});
  parts.add_mirrored({0, -0.5, -0.5}, {0.5, 0, 0.5});
  check_inside(parts.soup, parts.depth);
}

TEST_CASE("a two-sided part between two others") {
  Boxes parts;
  parts.add_outward({-1, -1, -1}, {-0.5, 1, 1});
  parts.add_outward({-0.5, -1, -1}, {0.5, 1, 1});
  parts.add_mirrored({-0.5, -1, -1}, {0.5, 1, 1});
  parts.add_outward({0.5, -1, -1}, {1, 1, 1});
  check_inside(parts.soup, in_cube(1));
}

TEST_CASE("a tower and a podium without floors, whose rims lie on each other") {
  const double width = GENERATE(0.0, 1.0);
  Boxes parts;
  parts.add(floorless({-1, -1, -1}, {1, 1, 0}), {-1, -1, -1}, {1, 1, 0});
  parts.add(floorless({-1, -1, -1}, {width, 1, 1}), {-1, -1, -1}, {width, 1, 1});
  check_inside(parts.soup + ground(3, -1), parts.depth);
}

TEST_CASE("mirrored buildings on the ground are no room around their neighbour") {
  Boxes parts;
  for (const double side : {-1.0, 1.0}) {
    const Vec3d low{0.6 * side - 0.55, -1, -1};
    const Vec3d high{0.6 * side + 0.55, 1, 0.8};
    parts.add(inside_out(floorless(low, high)), low, high);
  }
  parts.add(floorless({-0.5, -0.5, -1}, {0.5, 0.5, 1}), {-0.5, -0.5, -1}, {0.5, 0.5, 1});
  check_inside(parts.soup + ground(1.7, -1), parts.depth);
}

TEST_CASE("solids with T-junctions keep their faces where they touch") {
  const unsigned seed = GENERATE(range(0U, 12U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  Boxes parts;
  for (const Vec3d& low : {Vec3d{-1, -1, -1}, Vec3d{0, seed % 2 == 0 ? 0.0 : -1.0, -1}}) {
    std::array<int, 6> cells{};
    for (int& count : cells) count = 1 << random() % 3;
    const Vec3d high = low + Vec3d{1, 1, 2};
    parts.add(box_of_patches(low, high, cells), low, high);
  }
  check_inside(parts.soup, parts.depth);
}

TEST_CASE("the ground closes overlapping buildings whose walls are loose patches") {
  Boxes parts;
  // The ground is just above a layer of samples.
  const double level = -0.87;
  for (const Vec3d& high : {Vec3d{1, 0.6, 0.5}, Vec3d{0.6, 1, 1}}) {
    const Vec3d low{-high.x, -high.y, level};
    parts.add(box_of_patches(low, high, {2, 3, 4, 5, 0, 1}), low, high);
  }
  check_inside(parts.soup + ground(3, level), parts.depth, 0.001);
}
