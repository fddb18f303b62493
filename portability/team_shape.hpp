// The size of a team, for code that does not include Kokkos too.
#pragma once

#include <stdexcept>

namespace nearfield::detail {

/// Kokkos's team size and vector length. In a wish, 0 leaves the choice to the variant.
struct TeamShape {
  int threads = 0;
  int lanes = 0;  ///< of each thread

  constexpr int all_lanes() const { return threads * lanes; }
};

/// A backend or a variant cannot take a shape. Nothing was launched, so the backend is still
/// usable.
class UnfitTeam : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace nearfield::detail
