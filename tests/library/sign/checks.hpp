// What the tests of signs share.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "library/sign/holes.hpp"
#include "library/sign/signer.hpp"
#include "portability/backends.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/solids.hpp"
#include "tests/support/views.hpp"

namespace nearfield::testing {

using namespace detail;

/// Rows run through every multiple of 1/4, and so through the vertices and edges of most shapes.
inline constexpr detail::SampleGrid aligned{{-1.5, -1.5, -1.5}, {0.25, 0.25, 0.25}, {13, 13, 13}};
inline constexpr detail::SampleGrid skewed{{-1.31, -1.23, -1.17}, {0.071, 0.23, 0.29}, {37, 11, 9}};
inline constexpr detail::SampleGrid fine{
    {-1.25, -1.25, -1.25}, {0x1p-5, 0x1p-5, 0x1p-5}, {81, 81, 81}};

template <class Exec>
std::unique_ptr<Signer> signer_of(const Soup& soup, InsideRule rule) {
  return make_signer(Exec(), repair(Exec(), to_backend<Exec>(soup), rule));
}

/// A field of ones, signed.
template <class Exec>
std::vector<float> signs(Signer& signer, const detail::SampleGrid& grid, const Window& window) {
  const auto distance = to_backend<Exec>(std::vector<float>(window.size(), 1));
  signer.apply({grid, window}, distance.data());
  return to_host(distance);
}

template <class Exec>
std::vector<float> signs_at(Signer& signer, const std::vector<Vec3d>& points) {
  const auto distance = to_backend<Exec>(std::vector<float>(points.size(), 1));
  const auto list = to_backend<Exec>(points);
  signer.apply(as_samples(list), distance.data());
  return to_host(distance);
}

/// Every `stride`-th sample of a grid, with the truth about it.
struct Truth {
  detail::SampleGrid grid;
  int stride;
  std::vector<Vec3d> points;
  std::vector<std::optional<double>> windings;

  Truth(const Soup& clean, const detail::SampleGrid& of, int every) : grid(of), stride(every) {
    for (std::int64_t i = 0; i < whole(grid).size(); i += stride) {
      points.push_back(grid.position(whole(grid).local(i)));
      windings.push_back(winding_number(clean, points.back()));
    }
  }

  /// values[i * step] belongs to points[i].
  void check(InsideRule rule, const std::vector<float>& values, std::size_t step) const {
    std::size_t compared = 0;
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!windings[i]) continue;
      const double size = std::fabs(*windings[i]);
      if (std::fabs(size - std::floor(size) - 0.5) < 0.02) continue;
      const bool inside = rule == InsideRule::winding ? size > 0.5 : std::lround(size) % 2 == 1;
      compared += 1;
      wrong += values[i * step] != (inside ? -1.0F : 1.0F) ? 1 : 0;
    }
    CHECK(compared > points.size() / 2);
    CHECK(wrong == 0);
  }
};

template <class Exec>
void check_on(const Soup& soup, const Truth& truth) {
  for (const InsideRule rule : {InsideRule::winding, InsideRule::parity}) {
    INFO(BackendTraits<Exec>::name << (rule == InsideRule::parity ? ", parity" : ", winding"));
    const auto signer = signer_of<Exec>(soup, rule);
    truth.check(rule, signs<Exec>(*signer, truth.grid, whole(truth.grid)), truth.stride);
    truth.check(rule, signs_at<Exec>(*signer, truth.points), 1);
  }
}

/// `soup` must get the signs of `clean`: on every backend, by both rules, as a grid and as a list.
inline void check_signs(const Soup& soup, const Soup& clean, const detail::SampleGrid& grid,
                        int stride = 1) {
  const Truth truth(clean, grid, stride);
  for_each_backend([&](auto backend) { check_on<typename decltype(backend)::type>(soup, truth); });
}

inline void check_signs(const Soup& soup, const Soup& clean) {
  check_signs(soup, clean, aligned);
  check_signs(scrambled(soup, 1), clean, skewed);
}

inline void check_signs(const Soup& clean) { check_signs(clean, clean); }

/// The caps alone must give the winding number of `soup`, whatever the repair would make of it.
inline void check_as_read(const Soup& soup, const detail::SampleGrid& grid, int stride = 1) {
  const Truth truth(soup, grid, stride);
  std::vector<BoundaryEdge> sides;
  for (const Vec3i& corners : soup.triangles) {
    for (int i = 0; i < 3; ++i)
      sides.push_back({0, static_cast<int>(sides.size()), corners[(i + 1) % 3], corners[i]});
  }
  std::set<std::pair<int, int>> present;
  for (const BoundaryEdge& side : sides) present.emplace(side.from, side.to);
  std::vector<BoundaryEdge> boundary;
  std::copy_if(sides.begin(), sides.end(), std::back_inserter(boundary),
               [&](const BoundaryEdge& side) {
                 return present.count({side.to, side.from}) == 0;
               });
  const Caps caps = cap_holes(follow_loops(boundary, soup.vertices.size()));

  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    for (const InsideRule rule : {InsideRule::winding, InsideRule::parity}) {
      const RepairedMesh<Exec> capped{
          to_backend<Exec>(soup),
          rule,
          to_backend<Exec>(std::vector<std::int8_t>(soup.triangles.size(), 1)),
          {},
          to_backend<Exec>(caps.triangles),
          to_backend<Exec>(caps.boundary_sides),
          {},
          {}};
      truth.check(rule, signs<Exec>(*make_signer(Exec(), capped), grid, whole(grid)), stride);
    }
  });
}

/// The members that are not zero, as in "turned 2, holes 1".
inline std::string in_words(const RepairReport& report) {
  std::string words;
  const auto add = [&](const std::string& name, std::int64_t count) {
    if (count != 0) words += (words.empty() ? "" : ", ") + name + " " + std::to_string(count);
  };
  add("zero_area", report.zero_area);
  add("repeated", report.repeated);
  add("stitched", report.stitched);
  add("turned", report.turned);
  add("inner_walls", report.inner_walls);
  add("thin", report.thin);
  add("eaves", report.eaves);
  add("boundary_edges", report.boundary_edges);
  add("holes", report.holes);
  add("nested_shells", report.nested_shells);
  add("encloses_nothing", report.encloses_nothing ? 1 : 0);
  return words;
}

inline void check_report(const Soup& soup, const std::string& expected,
                         InsideRule rule = InsideRule::winding) {
  for_each_backend([&](auto backend) {
    using Exec = typename decltype(backend)::type;
    CHECK(in_words(repair(Exec(), to_backend<Exec>(soup), rule).report) == expected);
  });
}

inline Soup left_box() { return box({-1, -1, -1}, {0, 1, 1}); }
inline Soup right_box(bool other_diagonal = false) {
  return box({0, -1, -1}, {1, 1, 1}, other_diagonal);
}
inline Soup hollow_ball() { return ball(2) + flipped(ball(1, 0.6), every_face); }

/// The part of a ball below a level.
inline Soup bowl(int splits, double level) {
  const Soup closed = ball(splits);
  return only(closed, [&](int t) { return closed.vertices[closed.triangles[t].x].z < level; });
}

}  // namespace nearfield::testing
