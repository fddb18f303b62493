// Teams whose shape the user chooses. Given one that does not fit, Kokkos may abort, or silently
// take another.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstddef>
#include <string>

#include "portability/backends.hpp"
#include "portability/team_shape.hpp"

namespace nearfield::detail {

/// An array in a team's scratch: shared memory on a GPU, and a piece of the cache on a CPU.
template <class Data, class Exec>
using ScratchView = Kokkos::View<Data, Kokkos::LayoutRight, typename Exec::scratch_memory_space,
                                 Kokkos::MemoryUnmanaged>;

inline void require_team_size(int threads, int most, const char* reason) {
  if (threads <= most) return;
  throw UnfitTeam("a team size of " + std::to_string(threads) + " exceeds the " +
                  std::to_string(most) + " that " + reason);
}

/// Throws UnfitTeam unless a TeamPolicy can have this shape.
template <class Exec>
void require_fit(const Exec& exec, const TeamShape& shape) {
  const int most_lanes = Kokkos::TeamPolicy<Exec>::vector_length_max();
  if (shape.lanes > most_lanes || (shape.lanes & (shape.lanes - 1)) != 0) {
    throw UnfitTeam("a vector length of " + std::to_string(shape.lanes) +
                    " is not a power of two up to " + std::to_string(most_lanes));
  }
  if constexpr (BackendTraits<Exec>::is_gpu) {
    require_team_size(shape.threads, 1024 / shape.lanes, "a GPU allows at this vector length");
  } else {
    require_team_size(shape.threads, std::min(exec.concurrency(), 64), "its threads allow");
  }
}

/// Kokkos::parallel_for, but throws UnfitTeam if this kernel's teams need too much.
template <class Policy, class Body>
void checked_parallel_for(const std::string& label, Policy policy, const Body& body) {
  const std::size_t scratch = policy.scratch_size(0);
  const std::size_t room = Policy::scratch_size_max(0);
  if (scratch > room) {
    throw UnfitTeam("such a team needs " + std::to_string(scratch) + " bytes of scratch, but has " +
                    std::to_string(room));
  }
  require_team_size(policy.team_size(), policy.team_size_max(body, Kokkos::ParallelForTag()),
                    "this kernel's registers allow");
  Kokkos::parallel_for(label, policy, body);
}

}  // namespace nearfield::detail
