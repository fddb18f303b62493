// Turns a variant into a Solver, so that a variant's file holds only what sets it apart.
//
// A variant is a struct with
//   Structure                 what it builds from the Primitives, with a view() for kernels
//   cost(triangles)           a rough guess at a sample's cost, in triangle tests
//   answer(exec, structure, query)    in float; refine() follows it
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "kernels/distance/nearest.hpp"
#include "kernels/distance/query.hpp"
#include "variants/distance/build_obb_tree.hpp"
#include "variants/distance/lone_points.hpp"
#include "variants/distance/primitives.hpp"
#include "variants/distance/refine.hpp"
#include "variants/distance/solver.hpp"
#include "variants/tree/mesh_view.hpp"

namespace nearfield::detail {

/// Whether a variant's answer() has refined a list of points already. Only the default's has, and
/// only it has a shortcut for a few.
template <class Variant>
constexpr bool refines_its_points = false;

/// Whether it has extend(exec, primitives, structure, grid, band), for Solver::expect().
template <class Variant>
constexpr bool extends_for_grids = false;

template <class Exec, class Variant>
class VariantSolver final : public Solver {
 public:
  VariantSolver(const Exec& exec, const MeshView<Exec>& mesh, const Box<double>& box)
      : exec_(exec),
        mesh_(mesh),
        primitives_(exec, mesh, box),
        structure_(Variant::Structure::build(exec, primitives_)) {}

  void expect(const SampleGrid& grid, double band) override {
    if constexpr (extends_for_grids<Variant>)
      Variant::extend(exec_, primitives_, structure_, grid, band);
  }

  void answer(const Samples& samples, const Results& results) const override {
    if (samples.count() == 0) return;
    const Query query = query_of(samples, results);
    Variant::answer(exec_, structure_, query);
    if (refines_its_points<Variant> && !samples.on_grid()) return;
    if (may_need_refining(query)) refine(exec_, structure_.view(), query);
  }

  void answer_few(const Samples& samples, const Results& results) const override {
    if constexpr (refines_its_points<Variant>) {
      answer_lone_points({query_of(samples, results), structure_.view()});
    } else {
      answer(samples, results);
    }
  }

  std::int64_t batch() const override {
    constexpr bool on_gpu = BackendTraits<Exec>::is_gpu;
    const double threads = exec_.concurrency();
    const double tests_a_second = on_gpu ? 5e11 : 2e8 * threads;
    const double samples = tests_a_second / Variant::cost(primitives_.count());
    return static_cast<std::int64_t>(std::clamp(samples, (on_gpu ? 1 : 8) * threads, 0x1p29));
  }

 private:
  Query query_of(const Samples& samples, const Results& results) const {
    const Tolerance tolerance = primitives_.tolerance(samples, structure_.largest_triangle);
    return {samples,
            results,
            primitives_.frame(),
            tolerance,
            primitives_.facets(),
            structure_.largest_triangle == 0};
  }

  Exec exec_;
  MeshView<Exec> mesh_;  // owns what `primitives_` points to
  Primitives<Exec> primitives_;
  typename Variant::Structure structure_;
};

template <class Exec, template <class> class Variant>
std::unique_ptr<Solver> make_solver(const Exec& exec, const MeshView<Exec>& mesh,
                                    const Box<double>& box) {
  return std::make_unique<VariantSolver<Exec, Variant<Exec>>>(exec, mesh, box);
}

}  // namespace nearfield::detail
