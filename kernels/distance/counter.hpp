// Counts a search's work, for the flops and bytes in a benchmark's records.
#pragma once

#include <cstdint>

#include "portability/pack.hpp"
#include "portability/warp.hpp"

namespace nearfield::detail {

/// What is measured, and from where.
enum class Test {
  // From samples, each by itself:
  box,
  node,
  triangle,
  // From the centres of a cube's eight parts, for the witness rule:
  batched_node,
  batched_cone,  ///< a node's, beside its box
  batched_triangle,
  batched_vertices,  ///< a triangle's, in its stead
  corner_triangle,   ///< from a brick's corners, for the corner rule
  cell_triangle,     ///< from a cell's eight samples
  brick_triangle,    ///< from all the samples of a brick
};
constexpr int test_kinds = static_cast<int>(Test::brick_triangle) + 1;

/// Cores add to different copies, so that they do not queue for one cache line.
struct alignas(cache_line_bytes) Counts {
  static constexpr int copies = 61;

  unsigned long long tests[test_kinds] = {};    ///< by Test
  unsigned long long fetches[test_kinds] = {};  ///< Samples that work together fetch once for all.
};

/// What one walk has done. It adds that to the Counter at its end.
struct TestsMade {
  int nodes = 0;
  int triangles = 0;
};

struct Counter {
  Counts* counts = nullptr;  ///< Counts::copies of them, or null in a timed run

  NEARFIELD_INLINE bool is_on() const { return counts != nullptr; }

  /// That many were fetched, and each was tested against so many `samples`.
  NEARFIELD_INLINE void add(Test test, std::int64_t fetched, int samples = 1) const {
    if (!is_on()) return;
    Counts& own = counts[core_hint() % Counts::copies];
    add_atomically(own.tests[static_cast<int>(test)], fetched * samples);
    add_atomically(own.fetches[static_cast<int>(test)], fetched);
  }

  /// The same, for what all lanes of a warp did together.
  template <int Width>
  NEARFIELD_INLINE void add(const Warp<Width>& warp, Test test, std::int64_t fetched,
                            int samples) const {
    if (is_on() && warp.lane == 0) add(test, fetched, samples);
  }
};

}  // namespace nearfield::detail
