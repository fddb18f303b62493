// What stands behind the façade: it checks the caller's arrays, and puts distances, signs and
// closest points together.
#include <mutex>
#include <nearfield/detail/distance_field.hpp>
#include <stdexcept>
#include <vector>

#include "library/band/band.hpp"
#include "library/checks.hpp"
#include "library/closest_points.hpp"
#include "library/few_points.hpp"
#include "library/from_closest_face.hpp"
#include "library/offset/offset.hpp"
#include "library/packed_array.hpp"
#include "library/sign/outcome.hpp"
#include "library/sign/signer.hpp"
#include "library/variants.hpp"
#include "library/windows.hpp"
#include "variants/distance/solver.hpp"

namespace nearfield::detail {

namespace {

void require_kokkos() {
  if (!Kokkos::is_initialized()) throw std::logic_error("nearfield: Kokkos is not initialised");
}

template <class Exec>
class FieldOn final : public DistanceField {
 public:
  FieldOn(const Exec& exec, const MeshArrays& arrays, const FieldSettings& settings)
      : exec_(exec),
        settings_(settings),
        variant_(settings.variant ? distance_variants<Exec>().at(*settings.variant)
                                  : distance_variants<Exec>().back()) {
    const MeshView<Exec> mesh = checked_mesh(arrays);
    measured_ = settings.target == Target::surface ? mesh : MeshView<Exec>{mesh.vertices, {}};
    during(FieldPhase::build, [&] { box_ = box_around(exec_, measured_); });
    check_scale(box_);
    if (settings.sign != Sign::none) build_signer(mesh);
    during(FieldPhase::build, [&] { solver_ = variant_.build(exec_, measured_, box_); });
    exec_.fence();
  }

  void fill(const GridPart& part, const Request& wanted) override {
    require_kokkos();
    const Samples all = checked_samples(part, wanted.distances);
    const Request request = checked_request(wanted, device, 3, wanted.distances.shape);
    if (all.count() == 0) return exec_.fence();
    const SampleGrid& grid = all.grid;
    check_reach("grid", box_, {grid.origin, grid.position(grid.shape - Vec3i{1, 1, 1})});

    // Kernels write in either order, so neither needs a copy.
    const std::int64_t* strides = request.distances.strides;
    const Order order = strides[2] < strides[0] ? Order::z_fastest : Order::x_fastest;
    const std::lock_guard<std::mutex> turn(mutex_);
    during(FieldPhase::build, [&] { solver_->expect(grid, request.band.value_or(INFINITY)); });
    evaluate({{}, all.window.shape, order}, request, 1, longest_pass(true), [&](Window window) {
      window.first = window.first + all.window.first;
      return Samples{grid, window};
    });
  }

  void query(const Tensor& list, const Request& wanted) override {
    require_kokkos();
    const Tensor points = checked_list("points", list, device, most_vertices);
    const Request request = checked_request(wanted, device, 1, points.shape);
    if (samples_of(points) == 0) return exec_.fence();

    const std::lock_guard<std::mutex> turn(mutex_);
    check_points(exec_, points, box_);
    PackedArray<Vec3d, Exec> packed(exec_, "points", points, Order::x_fastest, &kept_);
    evaluate({{}, shape_of(points)}, request, variant_.memory.per_point + packed.bytes_per_sample(),
             longest_pass(false), [&](const Window& window) {
               return Samples::list(packed.read(window).data(), window.shape.x);
             });
  }

  bool query_on_this_thread(const Tensor& list, const Request& wanted) override {
    constexpr int few = 256;
    if (device != DeviceType::cpu || !has_serial_backend) return false;
    if (list.shape[0] == 0 || list.shape[0] > few) return false;
    if (!settings_.expects_points) return false;
    if constexpr (device == DeviceType::cpu) {
      const Tensor points = checked_list("points", list, device, few);
      const Request request = checked_request(wanted, device, 1, points.shape);
      const std::lock_guard<std::mutex> turn(mutex_);
      query_few({measured_.vertices, measured_.triangles}, box_, *solver_, signer_.get(), points,
                request);
    }
    return true;
  }

  BandBlocks find_band(const GridPart& part, double width, std::int64_t most,
                       Counts* counts) override {
    const SampleGrid grid = checked_band_grid(part, width);
    if (signer_ && settings_.target != Target::surface) {
      refuse("a signed band needs distances to the surface");
    }
    const std::lock_guard<std::mutex> turn(mutex_);
    BandBlocks band{};
    during(FieldPhase::evaluate, [&] {
      band = band_of(exec_, *solver_, signer_.get(), grid, width, most, Counter{counts});
    });
    return band;
  }

  void fill_blocks(const GridPart& part, double width, const Vec3i* blocks, int count,
                   float* distances, Counts* counts) override {
    if (count > 1 << 21) refuse(count, " blocks are too many for one pass");
    const Samples samples = Samples::of_blocks(checked_band_grid(part, width), blocks, count);
    const std::lock_guard<std::mutex> turn(mutex_);
    during(FieldPhase::evaluate, [&] {
      const auto band = static_cast<float>(width);
      solver_->answer(samples, {distances, nullptr, nullptr, nullptr, band, Counter{counts}});
      if (signer_) signer_->apply(samples, distances);
      exec_.fence();
    });
  }

  OffsetSurface offset(const OffsetRequest& request) override {
    require_kokkos();
    const std::lock_guard<std::mutex> turn(mutex_);
    OffsetSurface surface{};
    during(FieldPhase::evaluate, [&] { surface = make_offset(offset_source(), request); });
    return surface;
  }

  double offset_error(const OffsetRequest& request, const Tensor& list) override {
    require_kokkos();
    const Tensor points = checked_list("points", list, device, most_triangles / 4);
    const std::lock_guard<std::mutex> turn(mutex_);
    check_points(exec_, points, box_);
    PackedArray<Vec3d, Exec> packed(exec_, "points", points);
    return offset_error_of(offset_source(), request, packed.read({{}, shape_of(points)}));
  }

  std::array<std::array<double, 3>, 2> bounds() const override {
    return {{{box_.low.x, box_.low.y, box_.low.z}, {box_.high.x, box_.high.y, box_.high.z}}};
  }

  const RepairReport& repair_report() const override { return repaired_.report; }

  RepairOutcome repair_outcome() const override { return outcome_of(exec_, repaired_); }
  std::int64_t batch() const override { return solver_->batch(); }

 private:
  static constexpr DeviceType device =
      BackendTraits<Exec>::is_gpu ? DeviceType::gpu : DeviceType::cpu;

  void checkpoint() const {
    if (settings_.checkpoint == nullptr) return;
    exec_.fence();
    settings_.checkpoint();
  }

  /// The most samples that a pass may have, for the sake of time.
  std::int64_t longest_pass(bool on_grid) const {
    if (settings_.checkpoint == nullptr) return 1 << 30;
    // Loose points share less of their work than a grid's samples do.
    return solver_->batch() / (on_grid ? 2 : 32) + 1;
  }

  template <class Work>
  void during(FieldPhase phase, const Work& work) const {
    checkpoint();
    if (settings_.observer != nullptr) settings_.observer->begin(phase);
    work();
    if (settings_.observer != nullptr) settings_.observer->end(phase);
  }

  OffsetSource<Exec> offset_source() const {
    return {exec_,
            measured_,
            box_,
            solver_.get(),
            signer_.get(),
            repaired_.report,
            [this] { checkpoint(); }};
  }

  SampleGrid checked_band_grid(const GridPart& part, double width) const {
    require_kokkos();
    if (!(width > 0)) refuse("the band is ", width, ", not positive");
    const SampleGrid grid = checked_samples(part, {}).grid;
    check_reach("grid", box_, {grid.origin, grid.position(grid.shape - Vec3i{1, 1, 1})});
    return grid;
  }

  MeshView<Exec> checked_mesh(const MeshArrays& arrays) {
    const Tensor vertices = checked_list("vertices", arrays.vertices, device, most_vertices);
    check_finite(exec_, "vertices", "vertex", vertices);
    MeshView<Exec> mesh;
    if (settings_.target == Target::surface || settings_.sign != Sign::none) {
      const Tensor triangles = checked_list("triangles", arrays.triangles, device, most_triangles);
      check_triangles(exec_, triangles, samples_of(vertices));
      mesh.triangles = keep<Vec3i>("triangles", triangles, arrays.triangles_owner);
    }
    if (samples_of(vertices) == 0) refuse("there are no vertices");
    mesh.vertices = keep<Vec3d>("vertices", vertices, arrays.vertices_owner);
    return mesh;
  }

  /// A part of the mesh, for as long as the field lasts.
  template <class T>
  Array<const T, Exec> keep(const char* name, const Tensor& list,
                            const std::shared_ptr<void>& owner) {
    PackedArray<T, Exec> packed(exec_, name, list);
    if (packed.borrows()) borrowed_.push_back(owner);
    return packed.read({{}, shape_of(list)});
  }

  void build_signer(const MeshView<Exec>& mesh) {
    const InsideRule rule =
        settings_.sign == Sign::parity ? InsideRule::parity : InsideRule::winding;
    during(FieldPhase::repair, [&] { repaired_ = repair(exec_, mesh, rule); });
    during(FieldPhase::build, [&] {
      signer_ = make_signer(exec_, repaired_);
      if (settings_.expects_points) signer_->solid();
    });
  }

  /// Works through the `whole` of the caller's arrays in passes. samples_in(window) gives the
  /// samples of one, and each of those needs so many `bytes` beside its results.
  template <class SamplesIn>
  void evaluate(const Window& whole, const Request& request, std::int64_t bytes,
                std::int64_t most_in_a_pass, const SamplesIn& samples_in) {
    PackedResults<Exec> packed(exec_, request, whole.order, &kept_);
    const std::int64_t room =
        settings_.pass_bytes / std::max<std::int64_t>(bytes + packed.bytes_per_sample(), 1);
    const Vec3i shape = window_shape(whole, std::min(room, most_in_a_pass), window_alignment);
    during(FieldPhase::evaluate, [&] {
      for (std::int64_t done = 0; done < whole.size();) {
        if (done != 0) checkpoint();
        const Window window = window_at(whole, shape, done);
        const Samples samples = samples_in(window);
        const Results results = packed.results(window);
        solver_->answer(samples, results);
        if (signer_) signer_->apply(samples, results.distance);
        find_closest_points(exec_, measured_, signer_.get(), samples, results);
        packed.write_back(window);
        finish_from_closest_face(exec_, measured_, samples, results, request, window);
        done += window.size();
      }
      exec_.fence();
    });
  }

  Exec exec_;
  FieldSettings settings_;
  const DistanceVariant<Exec>& variant_;
  std::vector<std::shared_ptr<void>> borrowed_;
  MeshView<Exec> measured_;  ///< without its triangles, for Target::vertices
  Box<double> box_;
  RepairedMesh<Exec> repaired_;
  std::unique_ptr<Signer> signer_;
  std::unique_ptr<Solver> solver_;
  KeptCopies<Exec> kept_;
  std::mutex mutex_;  ///< The signer keeps work arrays from call to call.
};

}  // namespace

template <class Exec>
std::unique_ptr<DistanceField> make_field_on(const Exec& exec, const MeshArrays& mesh,
                                             const FieldSettings& settings) {
  require_kokkos();
  return std::make_unique<FieldOn<Exec>>(exec, mesh, settings);
}

#define NEARFIELD_INSTANTIATE(Exec)                                                     \
  template std::unique_ptr<DistanceField> make_field_on(const Exec&, const MeshArrays&, \
                                                        const FieldSettings&);
NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_INSTANTIATE)
#undef NEARFIELD_INSTANTIATE

std::unique_ptr<DistanceField> make_field(const std::string& backend, const MeshArrays& mesh,
                                          const FieldSettings& settings) {
  require_kokkos();
  std::unique_ptr<DistanceField> field;
  for_each_backend([&](auto tag) {
    if (backend == tag.name) field = make_field_on(typename decltype(tag)::type(), mesh, settings);
  });
  if (!field) refuse("this build has no backend called ", backend);
  return field;
}

DeviceType device_of(const std::string& backend) {
  bool on_gpu = false;
  for_each_backend([&](auto tag) { on_gpu = on_gpu || (backend == tag.name && tag.is_gpu); });
  return on_gpu ? DeviceType::gpu : DeviceType::cpu;
}

const std::vector<VariantDescription>& distance_variant_descriptions() {
  // Every backend has the same rows.
  static const std::vector<VariantDescription> rows(distance_variants<ReferenceSpace>().begin(),
                                                    distance_variants<ReferenceSpace>().end());
  return rows;
}

MemoryNeed memory_needed(const FieldSettings& settings, const JobSize& size) {
  const auto& rows = distance_variant_descriptions();
  const MemoryUse& solver = rows.at(settings.variant.value_or(rows.size() - 1)).memory;
  const std::int64_t primitives =
      settings.target == Target::surface ? size.triangles : size.vertices;
  const MemoryNeed unsigned_need{solver.per_primitive * primitives,
                                 size.on_grid ? 2 : solver.per_point};
  if (settings.sign == Sign::none) return unsigned_need;
  return unsigned_need +
         MemoryNeed{SignMemoryUse::fixed + SignMemoryUse::per_vertex * size.vertices +
                        SignMemoryUse::per_triangle * size.triangles +
                        SignMemoryUse::per_boundary_edge * size.boundary_edges,
                    size.on_grid ? SignMemoryUse::per_sample : SignMemoryUse::per_point};
}

}  // namespace nearfield::detail
