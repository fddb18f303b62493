// A patch of pixels to a thread, and their samples on its vector lanes. The lanes walk the tree as
// one packet with one stack, so each box is fetched once and no lane goes its own way.
#pragma once

#include "portability/loops.hpp"
#include "portability/teams.hpp"
#include "variants/raytrace/shot.hpp"
#include "variants/raytrace/vector_patch.hpp"

namespace nearfield::detail::raytrace {

template <class Exec>
void render_patches_on_warps(const Exec& exec, const Shot& shot, TeamShape shape) {
  constexpr int width = BackendTraits<Exec>::warp_width;
  using Scratch = PatchScratch<width>;
  using Policy = Kokkos::TeamPolicy<Exec, TeamBounds<Exec, 4 * width, 640>>;
  if (shape.lanes != width) {
    throw UnfitTeam("a packet is a whole warp, so its vector length must be " +
                    std::to_string(width));
  }

  const Patches patches(shot.scene, shot.top, shot.bottom, width);
  const Policy policy(exec, divide_up(patches.count, shape.threads), shape.threads, width);
  checked_parallel_for(
      "nearfield::raytrace::hierarchical", with_scratch<Scratch>(policy, shape.threads),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        Scratch& scratch = team_scratch<Scratch>(team, shape.threads)[team.team_rank()];
        const int patch = team.league_rank() * shape.threads + team.team_rank();
        if (patch >= patches.count) return;
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, int{width}), [&](int lane) {
          render_patch<float, 1>(shot.scene, patches, patch, Warp<width>{lane}, scratch,
                                 shot.pixels);
        });
      });
}

/// A CPU's lanes are the elements of its vector registers.
template <class Exec>
void render_patches_in_registers(const Exec& exec, const Shot& shot, TeamShape shape) {
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;
  const int patches_per_team = 16 * shape.threads;
  const Patches patches(shot.scene, shot.top, shot.bottom, vector_packet_size);
  const auto render = vector_kernels<VectorPatch>().render;
  Policy policy(exec, divide_up(patches.count, patches_per_team), shape.threads, shape.lanes);
  policy.set_chunk_size(1);
  checked_parallel_for(
      "nearfield::raytrace::hierarchical", policy, [=](const typename Policy::member_type& team) {
        VectorScratch scratch;
        const int first = team.league_rank() * patches_per_team;
        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, first, min(first + patches_per_team, patches.count)),
            [&](int patch) { render(shot.scene, patches, patch, scratch, shot.pixels); });
      });
}

template <class Exec>
void render_hierarchical(const Exec& exec, const Shot& shot, TeamShape shape) {
  if constexpr (BackendTraits<Exec>::is_gpu) {
    render_patches_on_warps(exec, shot, shape);
  } else {
    render_patches_in_registers(exec, shot, shape);
  }
}

}  // namespace nearfield::detail::raytrace
