// Valid meshes, and damage that the edges alone can mend.
#include <algorithm>
#include <random>

#include "tests/library/sign/checks.hpp"

using namespace nearfield::detail;
using namespace nearfield::testing;

namespace {

/// A soup of `closed` must get its vertices back. Without handles, Euler's formula counts them.
void check_stitched_whole(const Soup& closed, double jitter, unsigned seed) {
  const std::size_t faces = closed.triangles.size();
  check_report(jittered(scrambled(closed, seed), jitter, seed),
               "stitched " + std::to_string(3 * faces - (faces / 2 + 2)));
}

}  // namespace

TEST_CASE("a clean mesh needs no repair, welded or not") {
  check_report(hollow_ball(), "");
  check_report(scrambled(hollow_ball(), 2), "");
  check_report(cylinder(500, 1, 1), "");  // The hubs of its fans crowd their buckets.
  check_report(cylinder(3000, 1, 1) + only(cylinder(3000, 1, 1), [](int t) { return t % 4 == 0; }),
               "repeated 3000");
}

TEST_CASE("faces without area do not open a mesh") {
  const Soup clean = cube(1);
  Soup littered = flipped(clean, [](int t) { return t % 5 == 0; });
  for (const Vec3i& t : clean.triangles) {
    const Vec3d a = clean.vertices[t.x];
    const Vec3d b = clean.vertices[t.y];
    littered.add(a, a, b);
    littered.add(a, a * 0.75 + b * 0.25, b);
  }
  littered.add({0, 0, 0}, {0, 0, 0}, {0, 0, 0});
  check_signs(littered, clean);
  check_report(littered, "zero_area 25, turned 3");

  // One triangle is split in two at the middle of a side, and the crack is filled or left.
  Soup cracked = only(clean, [](int t) { return t != 0; });
  const Vec3d a = clean.vertices[clean.triangles[0].x];
  const Vec3d b = clean.vertices[clean.triangles[0].y];
  const Vec3d c = clean.vertices[clean.triangles[0].z];
  cracked.add(a, (a + b) * 0.5, c);
  cracked.add((a + b) * 0.5, b, c);
  check_signs(cracked, clean);
  cracked.add(a, (a + b) * 0.5, b);
  check_report(cracked, "zero_area 1");

  const Soup line{{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 1, 2}}};
  check_signs(line, {});
}

TEST_CASE("a repeated face counts once, either way round") {
  const Soup clean = hollow_ball();
  const Soup some = only(clean, at_random(0.6, 3));
  const auto copies = static_cast<std::int64_t>(some.triangles.size());
  check_signs(clean + some, clean);
  check_signs(flipped(some, every_face) + clean, clean);
  check_report(flipped(some, every_face) + clean, "repeated " + std::to_string(copies));
  check_signs(clean + clean + clean, clean);
  check_signs(clean + flipped(clean, every_face), clean, skewed);

  Soup stack = cube(1);
  stack.triangles.resize(5000, stack.triangles[0]);
  check_report(stack, "repeated 4988");
}

TEST_CASE("faces follow the greater part of their sheet's area") {
  const Soup clean = hollow_ball();
  check_signs(flipped(clean, every_face), clean);
  check_signs(flipped(clean, at_random(0.25, 4)), clean);
  check_signs(flipped(bowl(2, 0.4), at_random(0.25, 5)), bowl(2, 0.4));

  // The flipped faces of this flat cavity are most of its number, and little of its area.
  const Soup cavity = flipped(box({-0.8, -0.8, -0.1}, {0.8, 0.8, 0.1}), every_face);
  const Soup damaged = cube(1) + flipped(cavity, [](int t) { return t < 8; });
  check_signs(damaged, cube(1) + cavity);
  check_report(damaged, "turned 8");
}

TEST_CASE("flipped faces are turned in a sheet that a wrong joint has left with one side") {
  // A narrow handle, with half a twist, joins the edges of two small holes.
  const Soup whole = ball(4);
  Soup body = only(whole, [](int t) { return t != 0 && t != 40; });
  const Vec3i from = whole.triangles[0];
  const Vec3i to = whole.triangles[40];
  body.triangles.insert(body.triangles.end(), {{from.x, from.y, to.x}, {from.y, to.y, to.x}});
  check_signs(flipped(body, at_random(0.3, 1)), body, skewed);
  check_signs(flipped(body, [](int t) { return t > 1200; }), body, skewed);
}

TEST_CASE("closed, outward solids are never repaired, however they touch, overlap or repeat") {
  const unsigned seed = GENERATE(range(0U, 60U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  // On so coarse a lattice, solids often share corners, edges, faces or everything.
  const auto corner = [&] {
    const auto step = [&] { return 0.5 * static_cast<double>(random() % 4) - 1; };
    return Vec3d{step(), step(), step()};
  };
  std::vector<Soup> solids;
  for (unsigned count = 2 + random() % 12; solids.size() < count;) {
    const Vec3d a = corner();
    const Vec3d b = corner();
    const Vec3d c = corner();
    const Vec3d d = corner();
    const unsigned kind = random() % 6;
    if (kind < 3) {
      solids.push_back(
          split(box(min(a, b), max(a, b) + Vec3d{0.5, 0.5, 0.5}, random() % 2 == 0), kind / 2));
    } else if (kind == 3 && dot(cross(b - a, c - a), d - a) > 0) {
      solids.push_back(tetrahedron(a, b, c, d));
    } else if (kind == 4) {
      solids.push_back(ball(1, 0.5, a));
    } else if (!solids.empty()) {
      solids.push_back(Soup(solids[random() % solids.size()]));
    }
  }
  Soup all;
  for (const Soup& solid : solids) all = std::move(all) + solid;
  if (seed % 3 != 0) all = moved(all, random_rotation(seed));
  if (seed % 3 == 2) all = rounded_to_floats(all);

  const Soup file = scrambled(all, seed);
  const Truth truth(all, skewed, 11);
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    auto repaired = repair(Exec(), to_backend<Exec>(file), InsideRule::winding);
    repaired.report.nested_shells = 0;
    CHECK(in_words(repaired.report).empty());
    CHECK(to_host(repaired.weights) == std::vector<std::int8_t>(file.triangles.size(), 1));
    truth.check(InsideRule::winding,
                signs<Exec>(*make_signer(Exec(), repaired), skewed, whole(skewed)), 11);
  });
}

TEST_CASE("solids that touch, under both rules") {
  const Soup pair = left_box() + right_box();
  check_signs(pair);
  check_report(pair, "");
  check_report(pair, "repeated 2, inner_walls 2", InsideRule::parity);
  check_signs(left_box() + right_box(true));
  check_signs(left_box() + box({0, -0.5, -0.5}, {1, 0.5, 0.5}));

  SECTION("along an edge or at a corner") {
    const Soup edge = box({-1, -1, -1}, {0, 0, 1}) + box({0, 0, -1}, {1, 1, 1});
    check_signs(edge);
    check_signs(edge + flipped(box({0, 0, -1}, {1, 1, 1}), every_face), edge);
    check_signs(box({-1, -1, -1}, {0, 0, 0}) + box({0, 0, 0}, {1, 1, 1}));
  }
  SECTION("with one of them repeated") { check_signs(pair + left_box(), pair, skewed); }
  SECTION("with a wall that is flipped") {
    const auto wall = [](int t) { return t == 2 || t == 3; };
    check_signs(flipped(left_box(), wall) + right_box(), pair);
    check_signs(flipped(left_box(), wall) + right_box(true), pair);
  }
  SECTION("saved twice") {
    check_signs(pair + pair, pair);
    check_signs(pair + flipped(pair, every_face), pair);
  }
  SECTION("as voxels") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    auto filled = at_random(0.35 + 0.2 * seed, seed);
    std::vector<bool> cells(64);
    std::generate(cells.begin(), cells.end(), [&] { return filled(0); });
    const Soup heap =
        voxels(4, 0.5, [&](const Vec3i& c) { return cells[c.x + 4 * c.y + 16 * c.z]; });
    check_signs(scrambled(heap, seed), heap, skewed, 3);
    check_signs(flipped(heap, at_random(0.1, seed)), heap, skewed, 3);
    const Soup some = only(heap, at_random(0.2, seed));
    check_signs(heap + some, heap, skewed, 3);
    check_signs(heap + flipped(some, every_face), heap, skewed, 3);
  }
}

TEST_CASE("rays find the inside-out one of two tilted cylinders of slivers") {
  const Soup first = moved(cylinder(400, 0.5, 0.9), random_rotation(3));
  const Soup second = moved(cylinder(400, 0.3, 1), random_rotation(4));
  check_report(first + flipped(second, every_face), "turned 1600");
  check_report(first + flipped(moved(first, 0.5, {}), every_face), "");
  check_signs(first + flipped(second, every_face), first + second, skewed, 5);
}

TEST_CASE("a shell within another that faces the same way is reported") {
  check_report(cube(1) + cube(0.5), "nested_shells 1");
  check_report(cube(1) + cube(0.5), "", InsideRule::parity);
  check_report(hollow_ball() + cube(0.25), "");
  check_report(cube(1) + ball(1, 0.5, {1, 0, 0}), "");
  check_report(only(ball(3), [](int t) { return t != 0; }) + cube(0.3),
               "boundary_edges 3, holes 1, nested_shells 1");
}

TEST_CASE("a large soup is stitched whole, though the cells' walls cut some of its corners") {
  check_stitched_whole(ball(5), 1e-5, 4);
}

TEST_CASE("a soup is stitched whole where its faces are far finer than elsewhere") {
  // This inversion crowds the vertices around one pole.
  const Soup closed = moved(ball(5), [](const Vec3d& v) {
    const Vec3d from_centre = v - Vec3d{0, 0, 1.15};
    return from_centre * (1 / dot(from_centre, from_centre));
  });
  check_stitched_whole(closed, 1e-6, 5);
}

TEST_CASE("a soup is stitched whole where needles are narrower than the first cells") {
  const Soup closed = moved(split(cube(1), 3), [](const Vec3d& v) {
    return Vec3d{v.x == 0.25 ? 2e-4 : v.x, v.y, v.z};
  });
  check_stitched_whole(closed, 1e-6, 6);
}

TEST_CASE("a stitched heap of solids is valid, though some rays slip through its cracks") {
  const unsigned seed = GENERATE(range(0U, 4U));
  const Soup heap = voxels(6, 0.3, [](const Vec3i& c) { return (c.x + c.y + c.z) % 2 == 0; });
  check_report(jittered(scrambled(heap, seed), 1e-4, seed),
               "stitched " + std::to_string(3 * heap.triangles.size() - (7 * 7 * 7 - 4)));
  // An inside-out part is no such slip.
  const Soup part = box({0.7, 0.7, 0.7}, {1.2, 1.2, 1.2});
  const Soup pair = cube(1) + flipped(part, every_face);
  check_signs(jittered(scrambled(pair, seed), 1e-6, seed), cube(1) + part, skewed, 3);
}

TEST_CASE("copies of a face that differ by rounding count once") {
  const Soup clean = ball(3);
  const std::size_t faces = clean.triangles.size();
  const Soup second = GENERATE(false, true) ? flipped(clean, every_face) : clean;
  const Soup file = jittered(scrambled(clean + second, 7), 1e-6, 7);
  check_signs(file, clean, skewed, 3);

  // The exact copies are merged first, and outvote those that face the other way.
  const Soup front = jittered(scrambled(clean, 8), 1e-6, 8);
  const Soup back = jittered(scrambled(flipped(clean, every_face), 9), 1e-6, 9);
  check_report(back + front + front, "repeated " + std::to_string(2 * faces) + ", stitched " +
                                         std::to_string(6 * faces - (faces / 2 + 2)));
  std::vector<std::int8_t> back_turned(3 * faces, 0);
  std::fill_n(back_turned.begin(), faces, -1);
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    const auto mesh = to_backend<Exec>(back + front + front);
    CHECK((to_host(repair(Exec(), mesh, InsideRule::winding).weights) == back_turned));
  });
}

TEST_CASE("the sides of a thin wall are no copies, though they are stitched together") {
  const double inner = 1 - 2e-4;
  const Soup hollow = split(cube(1) + flipped(cube(inner), every_face), 1);
  const Soup file = jittered(scrambled(hollow, 2), 1e-8, 2);
  const std::vector<Vec3d> points{{0.1, 0.2, 0.3}, {0.1, 0.2, (1 + inner) / 2}, {0.1, 0.2, 1.1}};
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    const auto signer = signer_of<Exec>(file, InsideRule::parity);
    CHECK(signs_at<Exec>(*signer, points) == std::vector<float>{1, -1, 1});
    CHECK(repair(Exec(), to_backend<Exec>(file), InsideRule::winding).report.repeated == 0);
  });
}

TEST_CASE("corners that differ by rounding are stitched, and no face moves") {
  const Soup shards = jittered(scrambled(split(cube(1), 2), 3), 1e-6, 3);
  check_report(shards, "stitched 478");

  // These points are nearer to their faces than the corners are to each other.
  std::vector<Vec3d> points;
  std::vector<float> expected;
  for (const Vec3i& corners : shards.triangles) {
    const Facet facet = facet_of(shards.vertices.data(), corners);
    const Vec3d normal = area_normal(facet);
    for (const double side : {-1.0, 1.0}) {
      points.push_back((facet.a + facet.b + facet.c) * (1.0 / 3) + normal * (side * 1e-11));
      expected.push_back(static_cast<float>(side));
    }
  }
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    const auto signer = signer_of<Exec>(shards, InsideRule::winding);
    CHECK(signs_at<Exec>(*signer, points) == expected);
    for (std::size_t i = 0; i < points.size(); i += 7) {
      const SampleGrid row{points[i], {1, 1, 1}, {1, 1, 1}};
      CHECK(signs<Exec>(*signer, row, whole(row))[0] == expected[i]);
    }
  });
}
