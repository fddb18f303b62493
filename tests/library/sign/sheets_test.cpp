// Damage that only a look from outside can mend. Each case must give what a person calls inside.
#include <random>

#include "tests/library/sign/insides.hpp"

using namespace nearfield::detail;
using namespace nearfield::testing;

namespace {

/// Each side has its own number of cells, so they meet in T-junctions. A bit of `turned` flips one.
Soup patchwork_cube(double half, int turned) {
  return box_of_patches({-half, -half, -half}, {half, half, half}, {2, 3, 4, 5, 6, 7}, turned);
}

/// The `filled` cells of an n by n by n block from -1 to 1, each a region of its own. A wall
/// between two of them is stored once, and faces along its axis unless is_flipped() says otherwise.
template <class Filled, class Flipped>
Soup regions(int n, const Filled& filled, Flipped is_flipped) {
  const auto is_full = [&](const Vec3i& c) {
    return max_component(c) < n && min(c.x, min(c.y, c.z)) >= 0 && filled(c);
  };
  const Window cells{{}, {n + 1, n + 1, n + 1}};
  Soup soup;
  for (int i = 0; i < 3 * cells.size(); ++i) {
    const Vec3i cell = cells.local(i / 3);
    Vec3i before = cell;
    before[i % 3] -= 1;
    if (!is_full(cell) && !is_full(before)) continue;
    Vec3d u{};
    Vec3d v{};
    u[(i + 1) % 3] = v[(i + 2) % 3] = 1;
    if (!is_full(before) || (is_full(cell) && is_flipped(i))) std::swap(u, v);
    soup = std::move(soup) + panel(vec_cast<double>(cell), u, v, 1);
  }
  return moved(soup, [&](const Vec3d& p) { return p * (2.0 / n) - Vec3d{1, 1, 1}; });
}

/// A soup with a third of its faces flipped.
Soup cracked(const Soup& soup, double width) {
  return flipped(jittered(scrambled(soup, 5), width, 5), at_random(1.0 / 3, 5));
}

}  // namespace

TEST_CASE("an inside-out part that overlaps another") {
  const Vec3d low = GENERATE(Vec3d{0.3, -0.4, -0.4}, Vec3d{-0.7, -0.7, -0.7});
  const double reach = GENERATE(1.2, 0.701);
  const Soup part = box(low, {reach, 0.4, 0.4});
  const Depth both = either(in_cube(0.7), in_box(low, {reach, 0.4, 0.4}));
  check_inside(cube(0.7) + inside_out(part), both);
  check_inside(inside_out(cube(0.7)) + part, both);
}

TEST_CASE("mirrored parts") {
  check_inside(cube(1) + inside_out(box({0, 0, 0}, {1, 1, 1})), in_cube(1));
  check_inside(left_box() + inside_out(right_box()), in_cube(1));
  check_inside(cube(1) + inside_out(ball(3, 0.6, {0, 0, 0.42})),
               either(in_cube(1), in_ball(0.6, {0, 0, 0.42})), 0.03);
  const Depth hollow = but_not(in_cube(0.8), in_cube(0.4));
  check_inside(inside_out(cube(0.8)) + cube(0.4) + box({0.7, -0.2, -0.2}, {1.2, 0.2, 0.2}),
               either(hollow, in_box({0.7, -0.2, -0.2}, {1.2, 0.2, 0.2})));
}

TEST_CASE("what is nested in a file that is inside out is turned with it") {
  Soup soup = cube(1) + box({-0.5, -0.5, 0.5}, {0.5, 0.5, 1.5}) + ball(2, 0.4, {0, 0, -0.4});
  // So little of the cube sticks out of this that its first rays leave it in doubt.
  soup =
      soup + box({-1.1, -1.1, 0.1}, {1.1, 1.1, 1.05}) + box({-1.1, -1.1, -1.1}, {1.1, 0.95, -0.9});
  for (const double side : {-1.0, 1.0}) {
    soup = soup + box({side - 0.1, -1.1, -1}, {side + 0.1, 1.1, 0.2});
  }
  soup = soup + box({-1, -1.1, -1}, {1, -0.9, 0.2}) + box({-1, 0.9, -0.8}, {1, 1.1, 0.2});
  Soup file = flipped(soup, every_face);
  file.add({0.7, 0.7, 0.7}, {0.701, 0.7, 0.7}, {0.7, 0.701, 0.7});
  check_inside(file, [](const Vec3d& p) { return min(in_cube(1)(p), 0.0); });
}

TEST_CASE("hidden parts that touch stay whole beside damage elsewhere") {
  const Vec3d low{-0.5, -0.5, -0.7};
  const Vec3d high{0.5, 0.5, 0.4};
  Soup soup = cube(1) + flipped(cube(0.7), every_face) + box(low, {0.5, 0.5, 0}) +
              box({-0.5, -0.5, 0}, high);
  soup.add({0.6, 0.6, 0.6}, {0.601, 0.6, 0.6}, {0.6, 0.601, 0.6});
  check_inside(soup, either(but_not(in_cube(1), in_cube(0.7)), in_box(low, high)));
}

TEST_CASE("two-sided faces") {
  const Soup other = box({-1, -1, -1}, {1, 1, 1}, true);
  check_inside(cube(1) + inside_out(cube(1)), in_cube(1));
  check_inside(cube(1) + inside_out(other), in_cube(1));
  check_inside(cube(1) + inside_out(split(other, 1)), in_cube(1));
  check_report(cube(1) + inside_out(other), "repeated 12");
  check_signs(cube(1) + inside_out(other), cube(1));

  // These quadrilaterals are not flat, so each pair of copies is a closed tetrahedron.
  const auto twist = [](const Vec3d& v) { return v + Vec3d{0, 0, 0.1 * v.x * v.y}; };
  check_inside(moved(cube(1) + inside_out(other), twist), in_cube(1), 0.11);
  const auto walls = [](int t) { return t < 10; };
  check_signs(only(cube(1), walls) + inside_out(only(other, walls)), only(cube(1), walls));
}

TEST_CASE("two-sided faces whose copies differ by rounding") {
  const auto rounded = [](const Soup& soup) { return jittered(scrambled(soup, 3), 1e-7, 3); };
  const Soup other = box({-1, -1, -1}, {1, 1, 1}, true);
  check_inside(rounded(cube(1) + inside_out(other)), in_cube(1));
  const Soup parts = ball(3, 0.7) + split(box({0.3, -0.4, -0.4}, {1.2, 0.4, 0.4}), 2);
  check_inside(rounded(parts + inside_out(parts)),
               either(in_ball(0.7), in_box({0.3, -0.4, -0.4}, {1.2, 0.4, 0.4})), 0.03);
}

TEST_CASE("flipped patches with T-junctions or seams that are off") {
  const int turned = GENERATE(0b000001, 0b011001, 0b111110);
  check_inside(patchwork_cube(1, turned), in_cube(1));
  check_inside(jittered(patchwork_cube(1, turned), 1e-7, 1), in_cube(1));
  check_inside(patchwork_cube(1, turned & 0b001001) + inside_out(cube(0.5)),
               but_not(in_cube(1), in_cube(0.5)));
  check_inside(cube(1) + patchwork_cube(0.5, 0b111110), but_not(in_cube(1), in_cube(0.5)));
}

TEST_CASE("cracked soups") {
  const double width = GENERATE(1e-7, 1e-4, 0.01);
  CAPTURE(width);
  check_inside(cracked(ball(3), width), in_ball(1), 0.06);
  check_inside(cracked(ball(2, 0.7, {-0.4, 0, 0}) + ball(2, 0.7, {0.4, 0, 0}), width),
               either(in_ball(0.7, {-0.4, 0, 0}), in_ball(0.7, {0.4, 0, 0})), 0.1);
  check_inside(cracked(split(cube(1) + inside_out(cube(0.5)), 1), width),
               but_not(in_cube(1), in_cube(0.5)), 0.05);
}

TEST_CASE("a closed skin with inner walls stored once") {
  const int cells = GENERATE(2, 4);
  Soup soup = patchwork_cube(1, 0);
  const bool welded = GENERATE(false, true);
  if (welded) soup = {};
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = welded ? 0 : 1; i < cells + (welded ? 1 : 0); ++i) {
      Vec3d corner{-1, -1, -1};
      Vec3d u{};
      Vec3d v{};
      corner[axis] += 2.0 * i / cells;
      u[(axis + 1) % 3] = v[(axis + 2) % 3] = 2;
      soup =
          std::move(soup) + (i % 3 == 0 ? panel(corner, v, u, cells) : panel(corner, u, v, cells));
    }
  }
  check_inside(soup, in_cube(1));
}

TEST_CASE("an inner wall beside a cavity") {
  check_inside(cube(1) + ground(1, 0.8) + inside_out(cube(0.5)), but_not(in_cube(1), in_cube(0.5)));
}

TEST_CASE("voids in a multi-region mesh") {
  const auto none = at_random(0, 0);
  const auto around = [](int low, int high) {
    return [=](const Vec3i& c) { return min(c.x, min(c.y, c.z)) < low || max_component(c) > high; };
  };
  const Depth hollow = but_not(in_cube(1), in_cube(1.0 / 3));
  check_inside(regions(3, around(1, 1), none), hollow);
  check_inside(inside_out(regions(3, around(1, 1), none)), hollow);
  check_inside(regions(3, around(1, 1), at_random(0.5, 1)), hollow);
  check_inside(regions(5, around(2, 2), none), but_not(in_cube(1), in_cube(0.2)));
  check_inside(regions(6, around(2, 3), at_random(0.5, 2)), hollow);

  // A hollow ball in two halves, with a ring between them.
  Soup halves = ball(3) + inside_out(ball(3, 0.5));
  const Soup outer = ball(3);
  for (const Vec3i& corners : outer.triangles) {
    const Facet f = facet_of(outer.vertices.data(), corners);
    for (const auto& [a, b] : {std::pair{f.a, f.b}, std::pair{f.b, f.c}, std::pair{f.c, f.a}}) {
      if (a.z != 0 || b.z != 0 || cross(a, b).z < 0) continue;
      halves.add(a, b, b * 0.5);
      halves.add(a, b * 0.5, a * 0.5);
    }
  }
  check_inside(halves, but_not(in_ball(1), in_ball(0.5)), 0.03);
}

TEST_CASE("a full region whose walls face into it by chance is no void") {
  // Of the 216 cells within, about three are such.
  const unsigned seed = GENERATE(1U, 2U);
  check_inside(regions(
                   8, [](const Vec3i&) { return true; }, at_random(0.5, seed)),
               in_cube(1));
}

TEST_CASE("the ground closes a building with eaves and no floor") {
  const double sunk = GENERATE(0.0, 0.01);
  // The floor is just above a layer of samples.
  const double level = -0.875;
  const Soup walls = only(box({-0.6, -0.6, level}, {0.6, 0.6, 0.1}), [](int t) { return t < 8; });
  const Soup house = walls + ground(1, 0.1) + ground(4, level + sunk);
  check_inside(house, in_box({-0.6, -0.6, level}, {0.6, 0.6, 0.1}), 0.001);
}

TEST_CASE("what lies under eaves is outside") {
  const double pitch = GENERATE(0.6, 1.5);
  const int slopes = GENERATE(1, 2, 4);
  // Four cells meet the walls at their edges, and are welded to them.
  const int cells = GENERATE(2, 4, 6);
  const double gable_eaves = GENERATE(1.0, 0.5);
  if (slopes == 4 && gable_eaves < 1) return;
  CAPTURE(pitch, slopes, cells, gable_eaves);
  const auto height = [=](const Vec3d& p) {
    return 1 - pitch * (slopes == 1 ? 0.5 + 0.5 * p.x
                                    : max(std::abs(p.x), slopes == 4 ? std::abs(p.y) : 0));
  };
  // Each quadrant is a mirror image, so that the diagonals of its cells follow the hips.
  Soup house = ground(6, -0.9);
  for (int quadrant = 0; quadrant < 4; ++quadrant) {
    const Soup walls = panel({0.5, 0, -0.9}, {0, 0.5, 0}, {0, 0, 0.9}, 1) +
                       panel({0.5, 0.5, -0.9}, {-0.5, 0, 0}, {0, 0, 0.9}, 1);
    Soup roof = panel({}, {1, 0, 0}, {0, 1, 0}, cells / 2);
    roof = moved(roof, [&](const Vec3d& v) {
      return Vec3d{v.x, gable_eaves == 1 ? v.y : cells == 4 ? min(v.y, 0.5) : 0.5 * v.y, 0};
    });
    const Vec3i mirror = octant(quadrant);
    const Soup part = moved(walls + roof, [&](const Vec3d& v) {
      const Vec3d p{mirror.x != 0 ? -v.x : v.x, mirror.y != 0 ? -v.y : v.y, v.z};
      return Vec3d{p.x, p.y, p.z == 0 ? height(p) : p.z};
    });
    house = std::move(house) + (mirror.x != mirror.y ? inside_out(part) : part);
  }
  const Depth in_walls = in_box({-0.5, -0.5, -0.9}, {0.5, 0.5, 2});
  check_inside(
      house, [&](const Vec3d& p) { return max(in_walls(p), p.z - height(p)); }, 0.001);
}

TEST_CASE("one roof over a courtyard and a second building") {
  const auto walls = [](const Vec3d& low, const Vec3d& high) {
    return only(box(low, high), [](int t) { return t < 8; });
  };
  // The roof is bent along x = 0, between the buildings.
  const auto bent = [](const Vec3d& v) { return v - Vec3d{0, 0, std::abs(v.x)}; };
  const Vec3d low{-0.9, -0.7, -0.1};
  const Vec3d high{-0.1, 0.7, 0.9};
  const Vec3d rim{0.2, 0.3, 0};
  const Vec3d aside{1, 0, 0};
  Soup town = walls(low, high) + inside_out(walls(low + rim, high - rim)) +
              walls(low + aside, high + aside) + ground(1.1, high.z, 2) + ground(5, low.z, 2);
  const Depth solid = either(
      but_not(in_box(low, high), in_box(low + rim - Vec3d{0, 0, 1}, high - rim + Vec3d{0, 0, 1})),
      in_box(low + aside, high + aside));
  check_inside(
      moved(town, bent),
      [&](const Vec3d& p) {
        return solid(p + Vec3d{0, 0, std::abs(p.x)});
      },
      0.001);
}

TEST_CASE("a roof stays whole where it covers walls that form no loop") {
  const Soup walls = only(box({-1, -1, -1}, {-0.1, 1, 1}), [](int t) { return t < 10; });
  const Soup loose =
      moved(only(patchwork_cube(1, 0), [](int t) { return t < 2 * 90; }), [](const Vec3d& v) {
        return Vec3d{0.55 + 0.45 * v.x, v.y, v.z};
      });
  check_inside(walls + loose + ground(1.01, 1),
               either(in_box({-1, -1, -1}, {-0.1, 1, 1}), in_box({0.1, -1, -1}, {1, 1, 1})));
}

TEST_CASE("a thin slab of loose patches on the ground stays") {
  const Soup slab = moved(patchwork_cube(1, 0), [](const Vec3d& v) {
    return Vec3d{v.x, v.y, 0.01 * v.z - 0.88};
  });
  check_inside(slab + ball(2, 0.3) + ground(4, -0.89),
               either(in_box({-1, -1, -0.89}, {1, 1, -0.87}), in_ball(0.3)), 0.009);
}

TEST_CASE("what stands on a ground sheet") {
  const double half = GENERATE(1.1, 2.0, 500.0);
  const Soup sheet = GENERATE(false, true) ? inside_out(ground(half, -1, 3)) : ground(half, -1);
  CAPTURE(half);
  check_inside(sheet + floorless({-1, -1, -1}, {1, 1, 1}), in_cube(1));
  check_inside(sheet + ball(3), in_ball(1), 0.03);
  const Soup heap = voxels(4, 0.5, [](const Vec3i& c) { return c.z <= c.x; });
  check_inside(sheet + heap, [](const Vec3d& p) {
    double depth = INFINITY;
    for (int step = 0; step < 4; ++step) {
      depth = min(depth, in_box({0.5 * step - 1, -1, -1}, {1, 1, 0.5 * step - 0.5})(p));
    }
    return depth;
  });
}

TEST_CASE("a shell with wide holes does not make a terrain of the ground it stands on") {
  const Soup whole = ball(3, 0.6);
  const Soup barrel =
      only(whole, [&](int t) { return std::abs(whole.vertices[whole.triangles[t].x].y) < 0.4; });
  check_signs(barrel + ground(3, -0.6), barrel, skewed);
}

TEST_CASE("a town of buildings without floors") {
  const double width = GENERATE(0.2, 0.3, 0.36);
  std::mt19937 random(1);
  Soup town = ground(1.2, -1, 6);
  Depth inside = [](const Vec3d&) { return 1.0; };
  for (int i = 0; i < 36; ++i) {
    const Vec3i lot{i % 6, i / 6, 0};
    const Vec3d low{0.4 * lot.x - 1.2, 0.4 * lot.y - 1.2, -1};
    const Vec3d high = low + Vec3d{width, width, 0.3 + 0.2 * static_cast<double>(random() % 8)};
    town = std::move(town) + floorless(low, high);
    inside = either(inside, in_box(low, high));
  }
  check_inside(town, inside);
}

TEST_CASE("a lone sheet is negative behind and positive in front") {
  const auto heights = GENERATE(0, 1, 2, 3);
  const auto height = [=](const Vec3d& p) {
    const double hill = std::exp(-5 * (p.x * p.x + p.y * p.y));
    return heights == 0   ? 0.0
           : heights == 1 ? hill
           : heights == 2 ? -hill
                          : 0.3 * std::sin(4 * p.x) * std::cos(3 * p.y);
  };
  const Soup terrain = moved(ground(1.4, 0, 20), [&](const Vec3d& v) {
    return Vec3d{v.x, v.y, height(v)};
  });
  const Depth below = [&](const Vec3d& p) { return p.z - height(p); };
  CAPTURE(heights);
  check_inside(terrain, below, 0.08);
  check_inside(cracked(terrain, 1e-7), below, 0.08);
  Soup with_stray = terrain;
  with_stray.add({1e6, 0, 0}, {1e6, 1, 0}, {1e6, 0, 1});
  check_inside(with_stray, below, 0.08);
  Soup with_floater = terrain;
  const Vec3d above{1, 1, height({1, 1, 0}) + 0.02};
  with_floater.add(above, above + Vec3d{0.001, 0, 0}, above + Vec3d{0, 0.001, 0});
  check_inside(with_floater, below, 0.08);
}

TEST_CASE("a panel is so from afar and beside it, and in tiles") {
  const Depth below = [](const Vec3d& p) { return p.z; };
  check_inside(ground(0.001, 0, 2), below);
  check_report(ground(1, 0), "boundary_edges 4, holes 1, encloses_nothing 1");
  check_inside(panel({-1, -1, 0}, {1, 0, 0}, {0, 2, 0}, 3) +
                   panel({0, -1, 0}, {0, 2, 0}, {0.4, 0, 0}, 4) +
                   panel({0.4, -1, 0}, {0.6, 0, 0}, {0, 2, 0}, 5),
               below);
}

TEST_CASE("a sheet that is barely seen does not overrule the file") {
  const Soup open_box = only(cube(1), [](int t) { return t >= 2; });
  SECTION("a cavity under a hole") {
    const Soup soup = open_box + inside_out(cube(0.5));
    check_signs(soup, soup, skewed);
  }
  SECTION("furniture in a room whose walls face inward") {
    const Soup room = inside_out(open_box) + floorless({-0.5, -0.5, -1}, {0.5, 0.5, 0});
    check_signs(room, room, skewed);
  }
}

TEST_CASE("a stray face far away is set aside") {
  Soup soup = hollow_ball();
  soup.add({1e9, 0, 0}, {1e9, 1, 0}, {1e9, 0, 1});
  check_report(soup, "thin 1");
  check_signs(soup, hollow_ball(), skewed);
}
