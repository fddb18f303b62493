// What every distance variant offers, and the table that lists them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/distance/results.hpp"
#include "kernels/geometry/samples.hpp"
#include "portability/views.hpp"
#include "variants/distance/description.hpp"
#include "variants/tree/mesh_view.hpp"

namespace nearfield::detail {

/// A mesh made ready for queries.
class Solver {
 public:
  virtual ~Solver() = default;

  /// Builds, once, whatever more would repay itself on all of this grid. No answer depends on it.
  virtual void expect(const SampleGrid& /*grid*/, double /*band*/) {}

  /// Fills in the unsigned distances, and the closest triangles if they are wanted. It may return
  /// before its kernels end. A sample's answer does not depend on the others that it is asked with.
  virtual void answer(const Samples& samples, const Results& results) const = 0;

  /// The same for a few points on a CPU. The default variant launches no kernel for it.
  virtual void answer_few(const Samples& samples, const Results& results) const {
    answer(samples, results);
  }

  /// The samples of a worthwhile call: enough to fill the machine, yet done in about a second.
  virtual std::int64_t batch() const = 0;
};

template <class Exec>
struct DistanceVariant : VariantDescription {
  /// All work that depends on the mesh alone. It needs at least one primitive, and goes on reading
  /// the mesh.
  std::unique_ptr<Solver> (*build)(const Exec&, const MeshView<Exec>&, const Box<double>& box);
};

/// The ladder, from the slowest rung to the fastest, which is the default. It is compiled for each
/// built-in backend, and may be called before Kokkos is initialised.
template <class Exec>
const std::vector<DistanceVariant<Exec>>& distance_variants();

}  // namespace nearfield::detail
