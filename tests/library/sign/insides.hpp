// Comparing signs with what a person calls inside, which a test gives as a function.
#pragma once

#include <array>
#include <functional>

#include "tests/library/sign/checks.hpp"

namespace nearfield::testing {

/// Negative inside, and near 0 where the answer is open.
using Depth = std::function<double(const Vec3d&)>;

inline Depth in_box(const Vec3d& low, const Vec3d& high) {
  return [=](const Vec3d& p) { return max_component(max(low - p, p - high)); };
}
inline Depth in_cube(double half) {
  return in_box(Vec3d{-1, -1, -1} * half, Vec3d{1, 1, 1} * half);
}
inline Depth in_ball(double radius, const Vec3d& centre = {}) {
  return [=](const Vec3d& p) { return length(p - centre) - radius; };
}
inline Depth either(const Depth& a, const Depth& b) {
  return [=](const Vec3d& p) { return min(a(p), b(p)); };
}
inline Depth but_not(const Depth& a, const Depth& b) {
  return [=](const Vec3d& p) { return max(a(p), -b(p)); };
}

/// As it is; turned and small; as a shuffled soup of floats; and turned in map coordinates. Every
/// backend must come to the same weights.
inline void check_inside(const Soup& soup, const Depth& depth, double margin = 0.01) {
  for (unsigned form = 0; form < 4; ++form) {
    CAPTURE(form);
    const auto place = [&, turn = random_rotation(form)](const Vec3d& v) {
      if (form == 0) return v;
      return form == 3 ? turn(v) + Vec3d{4e5, 5e6, 300} : turn(v) * (form == 1 ? 1e-5 : 40.0);
    };
    Soup file = moved(soup, place);
    if (form == 2) file = rounded_to_floats(scrambled(file, form));
    std::vector<Vec3d> points;
    std::vector<double> depths;
    for (std::int64_t i = 0; i < whole(skewed).size(); ++i) {
      const Vec3d point = skewed.position(whole(skewed).local(i));
      if (form != 0 && i % 5 != 0) continue;
      points.push_back(place(point));
      depths.push_back(depth(point));
    }
    const auto count_wrong = [&](const std::vector<float>& found) {
      int wrong = 0;
      for (std::size_t i = 0; i < found.size(); ++i)
        wrong += found[i] * depths[i] < -margin ? 1 : 0;
      return wrong;
    };
    REQUIRE(*std::min_element(depths.begin(), depths.end()) < -margin);

    std::vector<std::int8_t> weights;
    for_each_backend([&](auto backend) {
      using Exec = typename decltype(backend)::type;
      const auto repaired = repair(Exec(), to_backend<Exec>(file), InsideRule::winding);
      INFO(BackendTraits<Exec>::name << ": " << in_words(repaired.report));
      const auto signer = make_signer(Exec(), repaired);
      CHECK(count_wrong(signs_at<Exec>(*signer, points)) == 0);
      if (form == 0) CHECK(count_wrong(signs<Exec>(*signer, skewed, whole(skewed))) == 0);
      if (weights.empty()) weights = to_host(repaired.weights);
      CHECK((to_host(repaired.weights) == weights));
    });
  }
}

inline Soup inside_out(const Soup& soup) { return flipped(soup, every_face); }
inline Soup ground(double half, double level, int cells = 1) {
  return panel({-half, -half, level}, {2 * half, 0, 0}, {0, 2 * half, 0}, cells);
}
inline Soup floorless(const Vec3d& low, const Vec3d& high) {
  return only(box(low, high), [](int t) { return t / 2 != 4; });
}

/// Side i of the box, in the order of box(), has cells[i] by cells[i] squares, which may be none.
/// Bit i of `turned` flips it.
inline Soup box_of_patches(const Vec3d& low, const Vec3d& high, const std::array<int, 6>& cells,
                           int turned = 0) {
  Soup soup;
  for (int side = 0; side < 6; ++side) {
    Vec3d corner = low;
    Vec3d u{};
    Vec3d v{};
    if (side % 2 == 1) corner[side / 2] = high[side / 2];
    u[(side / 2 + 1) % 3] = (high - low)[(side / 2 + 1) % 3];
    v[(side / 2 + 2) % 3] = (high - low)[(side / 2 + 2) % 3];
    if ((side % 2 == 0) != ((turned >> side & 1) != 0)) std::swap(u, v);
    if (cells[side] != 0) soup = std::move(soup) + panel(corner, u, v, cells[side]);
  }
  return soup;
}

}  // namespace nearfield::testing
