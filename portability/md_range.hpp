// Loops with several indices.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>

namespace nearfield::detail {

/// The order of an MDRangePolicy in which neighbouring threads differ in the first index. A GPU
/// runs that order whichever is asked for, so it is the one that means the same on every backend.
template <unsigned Indices>
using FirstIndexFastest = Kokkos::Rank<Indices, Kokkos::Iterate::Left, Kokkos::Iterate::Left>;

/// On CUDA, Kokkos 3 fails to launch more tiles than this along any index but the first.
constexpr std::int64_t most_tiles = 65535;

/// A tile of up to 256 pairs of indices, which on a GPU is a block of threads.
struct LoopTile {
  std::int64_t first, second;

  /// As long in the first index as its `extent` allows.
  explicit LoopTile(std::int64_t extent)
      : first(std::min<std::int64_t>(extent, 256)), second(256 / first) {}
};

}  // namespace nearfield::detail
