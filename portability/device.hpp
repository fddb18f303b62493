// What a processor offers to a kernel, in Kokkos's words.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace nearfield::detail {

/// A number is 0 where it is not known.
struct Device {
  std::string name;
  std::string architecture;
  int multiprocessors = 0;  ///< or a CPU's logical cores
  double clock_hertz = 0;
  std::int64_t memory_bytes = 0;
  std::int64_t scratch_bytes = 0;  ///< for one team
  int team_size = 0;
  std::array<int, 3> team_shape{};  ///< the most threads along each dimension
  std::int64_t league_size = 0;
  int vector_width = 0;
  std::array<std::int64_t, 3> cache_bytes{};  ///< of one cache of each level, for data
  /// What the teams on one multiprocessor of a GPU share.
  int resident_threads = 0;
  std::int64_t multiprocessor_scratch_bytes = 0;
  int multiprocessor_registers = 0;
  std::string driver{};
};

}  // namespace nearfield::detail
