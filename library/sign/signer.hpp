// Gives unsigned distances their signs.
#pragma once

#include <cstdint>
#include <memory>

#include "kernels/geometry/samples.hpp"
#include "kernels/sign/rule.hpp"
#include "library/sign/repair.hpp"

namespace nearfield::detail {

struct CapTree;
struct Solid;

/// Calls may return before their kernels end. A sample's sign does not depend on the window or the
/// list that it is asked in.
class Signer {
 public:
  virtual ~Signer() = default;

  /// Negates the distances of the samples inside. A distance of zero stays +0.
  virtual void apply(const Samples& samples, float* distance) = 0;

  /// For kernels that ask about points of their own. It is valid as long as this signer. The first
  /// call builds a tree that points need and grids do not.
  virtual Solid solid() = 0;
  /// The part of that which costs nothing to get.
  virtual CapTree caps() const = 0;

  /// A copy that allows itself only that share of the winding number's tolerance.
  virtual std::unique_ptr<Signer> stricter(double share) const = 0;
};

template <class Exec>
std::unique_ptr<Signer> make_signer(const Exec& exec, const RepairedMesh<Exec>& repaired);

/// Upper bounds, in bytes, on the memory of repair() and a Signer together, without the mesh.
struct SignMemoryUse {
  static constexpr std::int64_t fixed = std::int64_t{1} << 21;
  static constexpr std::int64_t per_vertex = 32;
  /// Only a mesh in which every face is a sheet of its own needs more than half of this.
  static constexpr std::int64_t per_triangle = 272;
  static constexpr std::int64_t per_boundary_edge = 512;
  /// For each sample of a grid, up to `most_samples`: larger windows are worked in parts.
  static constexpr std::int64_t per_sample = 8;
  static constexpr std::int64_t most_samples = std::int64_t{1} << 26;
  static constexpr std::int64_t per_point = 28;  ///< for their sort
};

}  // namespace nearfield::detail
