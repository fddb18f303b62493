// The library's one façade. nearfield::Tree and the program both call it. It needs no Kokkos, so
// that the host compiler can build its callers.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <nearfield/detail/tensor.hpp>
#include <nearfield/types.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace nearfield::detail {

struct Counts;
struct GridCube;
template <class T>
struct Vec3;

struct MeshArrays {
  Tensor vertices;   ///< n x 3
  Tensor triangles;  ///< m x 3. An unsigned field of the distance to vertices does not read them.
  /// The field holds on to these if it uses the elements in place.
  std::shared_ptr<void> vertices_owner;
  std::shared_ptr<void> triangles_owner;
};

/// Bad input whose message does not name the argument at fault, such as one about a single row.
struct BadArgument : std::invalid_argument {
  BadArgument(const char* at_fault, const std::string& message)
      : std::invalid_argument(message), argument(at_fault) {}
  const char* argument;
};

enum class FieldPhase { repair, build, evaluate };

/// Is told when each phase begins and ends. Kernels may still be running at both moments.
class PhaseObserver {
 public:
  virtual ~PhaseObserver() = default;
  virtual void begin(FieldPhase phase) = 0;
  virtual void end(FieldPhase phase) = 0;
};

struct FieldSettings {
  Sign sign = Sign::none;
  Target target = Target::surface;
  std::optional<std::size_t> variant = {};  ///< a row of the table; by default the fastest
  PhaseObserver* observer = nullptr;        ///< must outlive the field
  /// A call works in as many passes as keep its own arrays within this.
  std::int64_t pass_bytes = 256 << 20;
  /// Is called between phases and passes, with no kernel running, and may throw to end the work.
  /// With it, a pass takes about a second at most.
  void (*checkpoint)() = nullptr;
  /// Without it, what only the signs of points need is left unbuilt until some are asked for.
  bool expects_points = true;
};

/// The part of a grid that begins at the index `first`, and is as large as the distances' array.
struct GridPart {
  nearfield::Grid grid;
  std::array<std::int64_t, 3> shape;  ///< of the whole grid
  std::array<std::int64_t, 3> first;
};

/// Where the results go. The distances have an axis for each of the samples' axes, and closest
/// points, gradients and weights one more, of 3.
struct Request {
  Tensor distances;
  std::optional<Tensor> closest_faces = {};
  std::optional<Tensor> closest_points = {};
  std::optional<Tensor> gradients = {};
  std::optional<double> band = {};
  Counts* counts = nullptr;  ///< for a benchmark; see kernels/distance/counter.hpp
  /// The weights of the closest face's corners at the closest point. NaN beyond the band.
  std::optional<Tensor> barycentric = {};
  /// Distances and gradients are worked out again from the closest face, in double precision.
  bool in_double = false;
};

/// What a grid's field needs if it is clamped to a band, as in kernels/geometry/blocks.hpp. Both
/// lists lie in the backend's memory. All other samples are outside, and beyond the band.
struct BandBlocks {
  const Vec3<int>* blocks;  ///< whose samples may differ
  std::int64_t block_count;
  const GridCube* inside;  ///< whose samples are all inside, and beyond the band
  std::int64_t inside_count;
  std::shared_ptr<void> owner;
};

/// The surface at a distance from the solid, or for an unsigned field from the faces.
struct OffsetRequest {
  double by = 0;
  std::optional<double> spacing = {};  ///< by default that of a field of this `shape`
  std::array<std::int64_t, 3> shape = {256, 256, 256};
  /// Told before each large step how many more bytes of the backend it needs at most. It may throw.
  std::function<void(std::int64_t)> require_room = {};
};

struct OffsetSurface {
  MeshArrays mesh;  ///< float64 and int32, packed row after row in the backend's memory
  double spacing;
};

enum class InsideRule;

/// All that a check of the signs needs to know of the repair, in the host's memory.
struct RepairOutcome {
  InsideRule rule;
  /// For each triangle: 1 if it counts as it is, -1 if turned over, 0 if not at all.
  std::vector<std::int8_t> weights;
  /// For each vertex, the one that it is joined to across a crack. Empty if there are no cracks.
  std::vector<int> stitched_to;
  /// The corners of the triangles that it adds: floors, and those that cancel eaves.
  std::vector<std::array<std::array<double, 3>, 3>> added_faces;
};

/// A mesh made ready for queries. Calls take turns, and end with a fence. Bad input throws
/// std::invalid_argument before anything is written.
class DistanceField {
 public:
  virtual ~DistanceField() = default;

  virtual void fill(const GridPart& part, const Request& request) = 0;
  /// `points` is n x 3.
  virtual void query(const Tensor& points, const Request& request) = 0;
  /// The same answers for a few points, much sooner. The default variant then uses only the calling
  /// thread and Kokkos's Serial backend. If that is of no use or cannot be, it only returns false.
  virtual bool query_on_this_thread(const Tensor& /*points*/, const Request& /*request*/) {
    return false;
  }

  /// For the whole grid. A signed field must measure to the surface. Throws std::length_error as
  /// soon as the band turns out to touch more than `most` blocks.
  virtual BandBlocks find_band(const GridPart& grid, double width, std::int64_t most,
                               Counts* counts) = 0;
  /// 512 distances for each of `count` consecutive blocks of that band, in one pass. They are those
  /// that fill() gives.
  virtual void fill_blocks(const GridPart& grid, double width, const Vec3<int>* blocks, int count,
                           float* distances, Counts* counts) = 0;

  /// Closed, manifold and outward. An empty one is refused.
  virtual OffsetSurface offset(const OffsetRequest& request) = 0;
  /// In cells, how far the worst of n x 3 `points` is from the true surface of that offset.
  virtual double offset_error(const OffsetRequest& request, const Tensor& points) = 0;

  /// The lowest and the highest corner of the box around what distances are measured to.
  virtual std::array<std::array<double, 3>, 2> bounds() const = 0;
  /// All zero for an unsigned field.
  virtual const RepairReport& repair_report() const = 0;
  /// Of a signed field.
  virtual RepairOutcome repair_outcome() const = 0;
  /// The samples of a worthwhile call: enough to fill the machine, yet done in about a second.
  virtual std::int64_t batch() const = 0;
};

/// On an instance of an execution space: Serial, OpenMP, CUDA or HIP, as far as Kokkos has them.
template <class Exec>
std::unique_ptr<DistanceField> make_field_on(const Exec& exec, const MeshArrays& mesh,
                                             const FieldSettings& settings);

/// On the default instance of the backend of that name: "serial", "openmp", "cuda" or "hip".
std::unique_ptr<DistanceField> make_field(const std::string& backend, const MeshArrays& mesh,
                                          const FieldSettings& settings);

/// Where the arrays for that backend must lie.
DeviceType device_of(const std::string& backend);

}  // namespace nearfield::detail
