// The claims about rounding that make culling safe, on seeded random shapes of every size.
#include <algorithm>
#include <random>

#include "kernels/distance/box_walk.hpp"
#include "kernels/distance/fit.hpp"
#include "kernels/distance/witness.hpp"
#include "kernels/geometry/facet.hpp"
#include "kernels/sign/capsule.hpp"
#include "kernels/sign/crossing.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/oracle.hpp"

using namespace nearfield::detail;
namespace oracle = nearfield::oracle;
using Eight = Float8<OneFloat>;

namespace {

class Dice {
 public:
  float between(float low, float high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  float size(float least_decade, float greatest) {
    return std::pow(10.0F, between(least_decade, greatest));
  }
  Vec3f offset(float size) { return Vec3f{between(-1, 1), between(-1, 1), between(-1, 1)} * size; }

  /// Plump triangles, needles, caps, segments and points.
  Corners triangle(const Vec3f& near, float size) {
    const Vec3f a = near + offset(size);
    const Vec3f b = a + offset(size);
    switch (engine_() % 6) {
      case 0:
        return {a, b, b + offset(size * this->size(-8, -1))};
      case 1:
        return {a, b, a + (b - a) * between(0, 1) + offset(size * this->size(-8, -1))};
      case 2:
        return {a, b, a};
      case 3:
        return {a, a, a};
      default:
        return {a, b, a + offset(size)};
    }
  }

 private:
  std::mt19937 engine_{2024};
};

/// The same kinds in double precision, with a sample near a corner, a side or the face.
struct Encounter {
  Facet facet;
  Vec3d sample;

  explicit Encounter(Dice& dice) {
    const auto offset = [&](double size) {
      return (vec_cast<double>(dice.offset(1)) + vec_cast<double>(dice.offset(1e-7F))) * size;
    };
    const auto share = [&] { return std::clamp<double>(dice.between(-0.3F, 1.3F), 0, 1); };
    const double size = dice.size(-7, 0);
    const Vec3d a = offset(dice.size(-7, 0));
    const Vec3d b = a + offset(size);
    const Vec3d c = a + (b - a) * share() + offset(size * std::min(dice.size(-18, 6), 1.0F));
    facet = {a, b, c};
    // Also in line with a side, and past its ends.
    const Vec3d on_base = a + (b - a) * (share() + dice.between(-1, 1) * dice.size(-16, 0));
    sample = on_base + (c - on_base) * share() + offset(size * dice.size(-18, 3));
  }

  double exact() const {
    return oracle::to_triangle(oracle::point(sample), oracle::point(facet.a),
                               oracle::point(facet.b), oracle::point(facet.c));
  }
};

double exact(const Corners& t, const Vec3f& p) {
  return oracle::to_triangle(oracle::point(p), oracle::point(t.a), oracle::point(t.b),
                             oracle::point(t.c));
}

}  // namespace

TEST_CASE("A triangle's distance and closest point stay within the margin") {
  Dice dice;
  double worst_distance = 0;
  double worst_witness = 0;
  for (int round = 0; round < 100000; ++round) {
    const Corners corners = dice.triangle(dice.offset(dice.size(-6, -0.5)), dice.size(-7, -0.5));
    const BoundedTriangle bounded{make_triangle(corners), l1_ball_around(corners)};
    const Vec3f point =
        (corners.a + corners.b + corners.c) * (1 / 3.0F) + dice.offset(dice.size(-8, 4));
    const double truth = exact(corners, point);
    const double error =
        std::fabs(std::sqrt(double{squared_distance(bounded.triangle, point)}) - truth);
    worst_distance = std::max(worst_distance, error / (truth + 2 * bounded.ball.radius + 1e-30));

    const Witness witness = witness_on({nullptr, nullptr, &bounded, nullptr, nullptr}, 0, point);
    worst_witness = std::max(worst_witness, exact(corners, witness.point) / witness.error);
  }
  CHECK(worst_distance < margin / 4);
  CHECK(worst_distance > margin / 64);  // or the margin would be wasteful
  CHECK(worst_witness < 1);
}

TEST_CASE("A distance in float is within rounding_error() of that to the triangle as it was read") {
  Dice dice;
  double worst = 0;
  for (int round = 0; round < 200000; ++round) {
    const Encounter met(dice);
    const Triangle t = make_triangle(
        {vec_cast<float>(met.facet.a), vec_cast<float>(met.facet.b), vec_cast<float>(met.facet.c)});
    const Vec3f point = vec_cast<float>(met.sample);
    const float bound = rounding_error(std::sqrt(squared_length(point)),
                                       std::sqrt(squared_length(point - t.apex)), t);
    worst = std::max(worst, std::fabs(std::sqrt(squared_distance(t, point)) - met.exact()) / bound);
  }
  CHECK(worst < 1);
  CHECK(worst > 0.5);  // or it would refine samples in vain
}

TEST_CASE("A distance in double precision is right to well below the floor") {
  Dice dice;
  double worst = 0;
  for (int round = 0; round < 200000; ++round) {
    const Encounter met(dice);
    const auto& [a, b, c] = met.facet;
    const double farthest =
        std::max({length(a - met.sample), length(b - met.sample), length(c - met.sample)});
    const double error = std::fabs(length(step_to_triangle(met.sample, a, b, c)) - met.exact());
    if (error > 0) worst = std::max(worst, error / farthest);
  }
  // No corner is farther than 3.5 times the largest coordinate.
  CHECK(worst < 1e-15);
}

TEST_CASE("No bound exceeds the computed distance to a triangle under it") {
  Dice dice;
  int too_high = 0;
  int useful = 0;
  for (int round = 0; round < 2000; ++round) {
    // A root, four nodes and sixteen leaves of two triangles.
    const Vec3f place = dice.offset(dice.size(-6, -0.5));
    const float size = dice.size(-7, -1);
    PaddedCorners corners[32];
    for (Corners& t : corners) t = dice.triangle(place, size);
    if (round % 2 == 0) {
      for (Corners& t : corners) t.a.z = t.b.z = t.c.z = place.z;
    }
    Node nodes[21];
    KeyRange runs[21] = {{0, 32, 1, 0}};
    for (int n = 1; n < 5; ++n) runs[n] = {8 * (n - 1), 8, 4 * n + 1, 0};
    for (int n = 5; n < 21; ++n) runs[n] = {2 * (n - 5), 2, 0, (n - 1) / 4};
    for (int n = 20; n >= 0; --n) fit_node<Eight>({runs, corners, nodes}, n, Warp<1>{0});

    for (int t = 0; t < 32; ++t) {
      const Vec3f point = corners[t].b + dice.offset(size * dice.size(-6, 5));
      const float distance = squared_distance(make_triangle(corners[t]), point);
      too_high += squared_bound(box_around(corners[t]), point) > distance ? 1 : 0;
      for (const Node& node : {nodes[5 + t / 2], nodes[1 + t / 8], nodes[0]}) {
        too_high += squared_distance(node, point) > distance ? 1 : 0;
        too_high += manhattan_length(corners[t].b - node.ball.centre) > node.ball.radius ? 1 : 0;
        useful += squared_distance(node, point) > 0.9F * distance ? 1 : 0;
      }
    }
  }
  CHECK(too_high == 0);
  CHECK(useful > 2000 * 96 / 4);
}

TEST_CASE("A witness drops a triangle only if it is nearer at every sample of the part") {
  Dice dice;
  int wrong = 0;
  int dropped = 0;
  int dropped_by_vertices = 0;
  int dropped_by_corners = 0;
  for (int round = 0; round < 40000; ++round) {
    const Vec3f place = dice.offset(dice.size(-6, -0.5));
    const float size = dice.size(-6, -1);
    const Corners own = dice.triangle(place, size);
    // Often a near tie: the same triangle, hardly moved.
    const Vec3f shift = dice.offset(size * dice.size(-8, 0));
    const Corners other = round % 2 == 0 ? dice.triangle(place, size)
                                         : Corners{own.a + shift, own.b + shift, own.c + shift};
    const Vec3f low = place + dice.offset(size * dice.size(-1, 4));
    const Vec3f high = low + Vec3f{1, 2, 0.5} * (size * dice.size(-7, 1));
    const Vec3f centre = (low + high) * 0.5F;
    const Vec3f half = max(high - centre, centre - low) * (1 + margin);
    const Parts part{centre, centre, half, std::sqrt(squared_length(half))};

    const BoundedTriangle bounded{make_triangle(own), l1_ball_around(own)};
    Witnesses witnesses;
    const Witness witness = witness_on({nullptr, nullptr, &bounded, nullptr, nullptr}, 0, centre);
    witnesses.start(part, INFINITY, witness, Warp<1>{0});
    const Triangle candidate = make_triangle(other);
    const L1Ball ball = l1_ball_around(other);
    const auto samples = [&](float inset) {
      const Vec3f step = (high - low) * inset;
      return Parts{low + step, high - step, {}, 0}.centres<Eight>();
    };
    const auto drops = [&](float estimate, float sag) {
      float estimates[8];
      std::fill_n(estimates, 8, estimate);
      return bit_cast<int>(witnesses.may_need<false>(estimates, sag, ball)) == 0;
    };
    const bool by_centre = drops(squared_distance(candidate, centre), 0);
    const bool by_vertices = drops(squared_to_vertices(candidate, centre), sag_of(candidate));
    dropped_by_vertices += by_vertices ? 1 : 0;
    const bool by_corners =
        !witnesses.may_need_at(0, samples(0), squared_distance(candidate, samples(0)), ball);
    dropped += by_centre ? 1 : 0;
    dropped_by_corners += by_corners ? 1 : 0;
    if (!by_centre && !by_vertices && !by_corners) continue;
    for (const float inset : {0.0F, 1.0F / 3}) {
      const unsigned wins = at_most(squared_distance(candidate, samples(inset)),
                                    squared_distance(bounded.triangle, samples(inset)));
      wrong += wins != 0 ? 1 : 0;
    }
  }
  CHECK(wrong == 0);
  CHECK(dropped > 4000);
  CHECK(dropped_by_vertices > dropped / 2);
  CHECK(dropped_by_corners > dropped);
}

TEST_CASE("A triangle is no nearer than its vertices and its sag allow") {
  Dice dice;
  double worst = 0;
  double tightest = INFINITY;
  for (int round = 0; round < 200000; ++round) {
    const float size = dice.size(-7, -0.5);
    const Corners corners = dice.triangle(dice.offset(dice.size(-6, -0.5)), size);
    const Triangle triangle = make_triangle(corners);
    const Vec3f point = corners.b + dice.offset(size * dice.size(-4, 6));
    const double bound = squared_to_vertices(triangle, point) - sag_of(triangle);
    const double squared = std::pow(exact(corners, point), 2);
    if (squared > 0) worst = std::max(worst, bound / squared - 1);
    if (squared < sag_of(triangle))
      tightest = std::min(tightest, (squared - bound) / sag_of(triangle));
  }
  CHECK(worst < margin / 2);  // what the margins leave for the rounding of a squared distance
  CHECK(tightest < 0.2);
}

TEST_CASE("The test for a lone vertex gives the bits of the test for a triangle") {
  Dice dice;
  int different = 0;
  for (int round = 0; round < 10000; ++round) {
    const Vec3f vertex = dice.offset(dice.size(-6, 0));
    const Triangle triangle = make_triangle({vertex, vertex, vertex});
    const Vec3f point = vertex + dice.offset(dice.size(-8, 4));
    different +=
        squared_distance(triangle, point, true) != squared_distance(triangle, point) ? 1 : 0;
  }
  CHECK(different == 0);
}

TEST_CASE("A row crosses a tilted sliver within the floor of exactness, so signs hold down to it") {
  Dice dice;
  int crossings = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const Vec3d a = vec_cast<double>(dice.offset(1)) * M_PI;
    const Vec3d b = vec_cast<double>(dice.offset(1)) * M_PI;
    const Vec3d c = (a + b) * 0.5 + vec_cast<double>(dice.offset(dice.size(-3, 0))) * M_PI;
    Vec3d point =
        a + (b - a) * double{dice.between(0, 0.5)} + (c - a) * double{dice.between(0, 0.5)};
    const Crossing crossing = row_crossing(point, {a, b, c});
    if (crossing.step == 0) continue;
    ++crossings;
    point.x = crossing.x;

    const auto from_a = [&](const Vec3d& p) {
      return vec_cast<long double>(p) - vec_cast<long double>(a);
    };
    const auto normal = cross(from_a(b), from_a(c));
    const long double off_plane =
        std::abs(dot(from_a(point), normal)) / std::sqrt(dot(normal, normal));
    REQUIRE(off_plane <= 1e-14 * max(max_norm(a), max(max_norm(b), max_norm(c))));
  }
  CHECK(crossings > 19000);
}

TEST_CASE("No ray through a triangle misses a capsule that it was merged into") {
  Dice dice;
  for (int trial = 0; trial < 20000; ++trial) {
    const Facet facet = Encounter(dice).facet;
    const Vec3d shift = vec_cast<double>(dice.offset(dice.size(-12, 0)));
    const Facet other = trial % 2 == 0 ? Facet{facet.b + shift, facet.a + shift, facet.c + shift}
                                       : Encounter(dice).facet;
    const Capsule own = Capsule::around(facet);
    for (const Capsule& capsule : {own, Capsule::merge(own, Capsule::around(other)),
                                   Capsule::merge(Capsule::around(other), own)}) {
      for (const Vec3d& corner : {facet.a, facet.b, facet.c}) {
        const Vec3d way = trial % 3 == 0 ? facet.b - facet.a : vec_cast<double>(dice.offset(1));
        const Vec3d origin = corner - way * double{dice.size(-6, 6)};
        REQUIRE(!capsule.is_missed_by({origin, corner - origin}));
      }
    }
  }
}

TEST_CASE("A ray that passes two tilted slivers by their width misses their capsule") {
  const Vec3d along{1, 1, 1};
  const Vec3d width{1e-6, -1e-6, 0};
  const Capsule both = Capsule::merge(Capsule::around({{}, width, along}),
                                      Capsule::around({along + width, along, width}));
  const Vec3d normal{1, 1, -2};
  CHECK(!both.is_missed_by({(along + width) * 0.5 - normal, normal}));
  CHECK(both.is_missed_by({along * 0.5 + width * 3.0 - normal, normal}));
  CHECK(both.is_missed_by({along * 0.5 - width * 2.0 - normal, normal}));
}
