#include <cstdint>
#include <nearfield/miniapp/backends/dispatch.hpp>
#include <nearfield/miniapp/distance/engine.hpp>
#include <nearfield/variants/distance/solver.hpp>
#include <nearfield/variants/features/features.hpp>
#include <nearfield/variants/sign/signer.hpp>

namespace nearfield::app {
namespace {

using detail::Grid;
using detail::Vec3d;
using detail::Window;

template <class Exec>
class EngineOn final : public Engine {
 public:
  explicit EngineOn(const EngineInput& input)
      : input_(input),
        source_{{view<Exec>(input.vertices), view<Exec>(input.triangles)},
                input.to_vertices ? detail::Target::vertices : detail::Target::surface,
                nullptr} {}

  void build_solver(std::size_t variant) override {
    solver_ = detail::distance_variants<Exec>()[variant].build(exec_, source_.mesh, source_.target);
  }

  Flaws repair() override {
    repaired_ = detail::repair(exec_, source_.mesh);
    const detail::RepairReport& found = repaired_.report;
    return {found.holes,     found.boundary_edges, found.turned,
            found.zero_area, found.repeated,       found.cancelled};
  }

  void build_signer(detail::InsideRule rule) override {
    signer_ = detail::make_signer(exec_, repaired_, rule);
    source_.signer = signer_.get();
  }

  std::int64_t batch() const override { return solver_->batch(); }

  void fill(const Grid& grid, const Window& window, const Results& results) override {
    solver_->fill(grid, window, answers(results));
    if (signer_) signer_->fill(grid, window, view<Exec>(results.distance));
    if (has_features(results)) {
      detail::fill_features(exec_, source_, grid, window, answers(results), features(results));
    }
  }

  void query(const Buffer<const Vec3d>& points, const Results& results) override {
    solver_->query(view<Exec>(points), answers(results));
    if (signer_) signer_->query(view<Exec>(points), view<Exec>(results.distance));
    if (has_features(results)) {
      detail::query_features(exec_, source_, view<Exec>(points), answers(results),
                             features(results));
    }
  }

  void unsigned_distances(const Buffer<const Vec3d>& points,
                          const Buffer<float>& distances) override {
    solver_->query(view<Exec>(points), answers({distances, {}, {}, {}}));
  }

  void winding_numbers(const Buffer<const Vec3d>& points, const Buffer<double>& numbers) override {
    signer_->winding_numbers(view<Exec>(points), view<Exec>(numbers));
  }

 private:
  detail::Answers<Exec> answers(const Results& results) const {
    return {view<Exec>(results.distance), view<Exec>(results.closest),
            input_.band.value_or(INFINITY)};
  }
  static detail::Features<Exec> features(const Results& results) {
    return {view<Exec>(results.closest_point), view<Exec>(results.gradient)};
  }
  static bool has_features(const Results& results) {
    return !results.closest_point.empty() || !results.gradient.empty();
  }

  Exec exec_;
  EngineInput input_;  // Owns the memory that the Views below borrow.
  detail::FieldSource<Exec> source_;
  std::unique_ptr<detail::Solver<Exec>> solver_;
  detail::RepairedMesh<Exec> repaired_;
  std::unique_ptr<detail::Signer<Exec>> signer_;
};

/// Every backend has the same rows.
const auto& table() { return detail::distance_variants<Kokkos::DefaultExecutionSpace>(); }

}  // namespace

std::unique_ptr<Engine> make_engine(const Backend& backend, const EngineInput& input) {
  std::unique_ptr<Engine> engine;
  with_space(backend, [&](auto tag) {
    engine = std::make_unique<EngineOn<typename decltype(tag)::type>>(input);
  });
  return engine;
}

std::vector<Variant> distance_variants() { return describe_variants(table()); }

Need solver_need(std::size_t variant, std::int64_t primitives, bool on_grid) {
  const detail::Footprint& footprint = table()[variant].footprint;
  return {footprint.per_primitive * primitives, on_grid ? 1 : footprint.per_point};
}

Need signer_need(const Mesh& mesh, std::int64_t boundary_edges) {
  using Footprint = detail::SignFootprint;
  return {Footprint::per_vertex * borrow(mesh.vertices).size() +
              Footprint::per_triangle * borrow(mesh.triangles).size() +
              Footprint::per_boundary_edge * boundary_edges,
          Footprint::per_sample};
}

int window_alignment() { return detail::window_alignment; }
double max_reach() { return detail::max_reach; }

}  // namespace nearfield::app
