// Parallel loops that many variants share.
//
// A function with a KOKKOS_LAMBDA must be static if two source files instantiate it alike. On the
// host, nvcc calls a lambda through a pointer that belongs to its source file. If the linker takes
// the function from one file and Kokkos's loop from the other, that pointer is null.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>

#include "portability/backends.hpp"
#include "portability/kokkos_versions.hpp"

namespace nearfield::detail {

/// The indices 0 to count - 1, for steps of equal cost.
template <class Exec>
auto range(const Exec& exec, std::int64_t count) {
  return Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(exec, 0, count);
}

/// The same for steps of unequal cost, which CPU threads should take as they become free.
template <class Exec>
auto uneven_range(const Exec& exec, std::int64_t count, int chunk = 64) {
  return Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>,
                             Kokkos::Schedule<Kokkos::Dynamic>>(exec, 0, count,
                                                                Kokkos::ChunkSize(chunk));
}

/// Asks for `count` objects of type `Scratch` in each team's scratch.
template <class Scratch, class Policy>
Policy with_scratch(Policy policy, int count = 1) {
  return policy.set_scratch_size(0, Kokkos::PerTeam(count * sizeof(Scratch) + alignof(Scratch)));
}

/// Those objects. Kokkos aligns scratch to 8 bytes only, too little for wide loads.
template <class Scratch, class Team>
NEARFIELD_INLINE Scratch* team_scratch(const Team& team, int count = 1) {
  void* bytes = team.team_shmem().get_shmem(count * sizeof(Scratch) + alignof(Scratch));
  return static_cast<Scratch*>(align_scratch<alignof(Scratch)>(bytes));
}

/// Calls body(index, warp, scratch) in every lane of a warp, for each index below `count`. A warp
/// is a thread of a team with its vector lanes, and has a `Scratch` to itself. On a GPU a team
/// has `Warps` warps. For `ResidentThreads`, see TeamBounds.
template <class Scratch, int Warps = 4, int ResidentThreads = 0, class Exec, class Body>
void for_each_warp(const std::string& label, const Exec& exec, std::int64_t count,
                   const Body& body) {
  constexpr int width = BackendTraits<Exec>::warp_width;
  constexpr int warps = BackendTraits<Exec>::is_gpu ? Warps : 1;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>,
                                    TeamBounds<Exec, warps * width, ResidentThreads>>;
  if (count == 0) return;

  Policy policy(exec, static_cast<int>(divide_up<std::int64_t>(count, warps)), warps, width);
  if constexpr (!BackendTraits<Exec>::is_gpu) {
    // Threads take turns to get their next chunk, which can take longer than a light body.
    policy.set_chunk_size(count < std::int64_t{1024} * exec.concurrency() ? 1 : 16);
  }
  Kokkos::parallel_for(
      label, with_scratch<Scratch>(policy, warps),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        Scratch& scratch = team_scratch<Scratch>(team, warps)[team.team_rank()];
        const std::int64_t index = std::int64_t{team.league_rank()} * warps + team.team_rank();
        if (index >= count) return;
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, width),
                             [&](int lane) { body(index, Warp<width>{lane}, scratch); });
      });
}

}  // namespace nearfield::detail
