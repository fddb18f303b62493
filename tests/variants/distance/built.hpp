// Running a distance variant on a test's mesh, and comparing what it finds.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <nearfield/types.hpp>
#include <string>
#include <vector>

#include "portability/backends.hpp"
#include "portability/vector_path.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/views.hpp"
#include "variants/distance/solver.hpp"
#include "variants/distance/work.hpp"

namespace nearfield::testing {

using namespace detail;

struct Field {
  std::vector<float> distance;
  std::vector<int> closest;

  /// How many samples differ.
  int operator-(const Field& other) const {
    int count = 0;
    for (std::size_t i = 0; i < distance.size(); ++i) {
      const bool same_name = closest.empty() || closest[i] == other.closest.at(i);
      count += distance[i] == other.distance.at(i) && same_name ? 0 : 1;
    }
    return count;
  }
};

/// While it lasts, a CPU takes this vector path. On the portable one all variants round alike.
class OnPath {
 public:
  explicit OnPath(VectorPath path = VectorPath::portable) {
    setenv("NEARFIELD_VECTOR_PATH", name_of(path), 1);
  }
  OnPath(const OnPath&) = delete;
  OnPath& operator=(const OnPath&) = delete;
  ~OnPath() { unsetenv("NEARFIELD_VECTOR_PATH"); }
};

/// A variant, built for a shape.
template <class Exec>
class Built {
 public:
  using Build = decltype(DistanceVariant<Exec>::build);

  Built(Build build, const Soup& shape, Target target = Target::surface) {
    MeshView<Exec> mesh = to_backend<Exec>(shape);
    if (target == Target::vertices) mesh.triangles = {};
    solver_ = build(Exec(), mesh, box_around(Exec(), mesh));
  }
  Built(const std::string& variant, const Soup& shape, Target target = Target::surface)
      : Built(build_of(variant), shape, target) {}

  Field fill(const SampleGrid& grid, const Window& window, bool with_ids = true,
             double band = INFINITY) {
    return answer({grid, window}, with_ids, band);
  }
  Field fill(const Samples& samples, double band) { return answer(samples, true, band); }
  Work count(const SampleGrid& grid) { return count(grid, whole(grid)); }
  Work count(const SampleGrid& grid, const Window& window) {
    return {counts({grid, window}), BackendTraits<Exec>::is_gpu};
  }
  Work count(const std::vector<Vec3d>& points) {
    return {counts(as_samples(to_backend<Exec>(points))), BackendTraits<Exec>::is_gpu};
  }
  /// Whether a walk tested any node. In tree-hierarchical, only a brick whose queue has overflowed
  /// walks, and only a shortlist that has overflowed leaves nodes for that queue.
  bool walks(const SampleGrid& grid) { return makes(Test::node, grid); }
  bool makes(Test test, const SampleGrid& grid) {
    const std::vector<Counts> copies = counts({grid, whole(grid)});
    return std::any_of(copies.begin(), copies.end(),
                       [&](const Counts& copy) { return copy.tests[static_cast<int>(test)] != 0; });
  }
  /// Builds what this grid would repay, to use on any.
  void expect(const SampleGrid& grid) { solver_->expect(grid, INFINITY); }
  Field query_few(const std::vector<Vec3d>& points) {
    Field field{std::vector<float>(points.size()), std::vector<int>(points.size())};
    solver_->answer_few(Samples::list(points.data(), static_cast<int>(points.size())),
                        {field.distance.data(), field.closest.data()});
    return field;
  }
  Field query(const std::vector<Vec3d>& points, double band = INFINITY) {
    return answer(as_samples(to_backend<Exec>(points)), true, band);
  }

 private:
  static Build build_of(const std::string& variant) {
    const auto& rows = distance_variants<Exec>();
    const auto row =
        std::find_if(rows.begin(), rows.end(), [&](auto& r) { return r.name == variant; });
    REQUIRE(row != rows.end());
    return row->build;
  }

  /// Counting must leave the answers alone.
  std::vector<Counts> counts(const Samples& samples) {
    const auto copies = to_backend<Exec>(std::vector<Counts>(Counts::copies));
    CHECK(answer(samples, true, INFINITY, {copies.data()}) - answer(samples, true, INFINITY) == 0);
    return to_host(copies);
  }

  Field answer(const Samples& samples, bool with_ids, double band, Counter counter = {}) {
    const auto distance = to_backend<Exec>(std::vector<float>(samples.count(), NAN));
    const auto closest = to_backend<Exec>(std::vector<int>(with_ids ? samples.count() : 0, -7));
    solver_->answer(samples, {distance.data(), with_ids ? closest.data() : nullptr, nullptr,
                              nullptr, static_cast<float>(band), counter});
    return {to_host(distance), to_host(closest)};
  }

  std::unique_ptr<Solver> solver_;
};

/// The plainest variant that gives the bits of this one.
inline std::string textbook_for(const std::string& variant) {
  const bool has_vectors = variant == "tree-team" || variant == "tree-hierarchical";
  return has_vectors && vector_path() != VectorPath::portable ? "tree-team" : "lbvh-flat";
}

/// Across `box`, scaled about its centre.
inline SampleGrid grid_over(const Box<double>& box, double scale, const Vec3i& shape) {
  const double side = scale * max_component(box.sides());
  const auto step = [&](int count) { return side / std::max(count - 1, 1); };
  return {box.centre() - Vec3d{side, side, side} * 0.5,
          {step(shape.x), step(shape.y), step(shape.z)},
          shape};
}

}  // namespace nearfield::testing
