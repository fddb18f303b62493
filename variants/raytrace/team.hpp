// A tile of pixels to a team, so that neighbours in a warp follow nearly the same way through the
// tree. The first entries of each pixel's stack lie in scratch.
#pragma once

#include "portability/teams.hpp"
#include "variants/raytrace/shot.hpp"

namespace nearfield::detail::raytrace {

/// Few walks go deeper than scratch has room for. Those go on in the thread's own memory.
template <class Exec>
struct SplitStack {
  static constexpr int depth = 12;
  /// By place and pixel, so that a warp's entries fall into different banks.
  using Starts = ScratchView<int**, Exec>;
  Starts starts;
  int pixel;
  int* rest;

  NEARFIELD_INLINE void put(int place, int branch) {
    if (place < depth) {
      starts(place, pixel) = branch;
    } else {
      rest[place - depth] = branch;
    }
  }
  NEARFIELD_INLINE int get(int place) const {
    return place < depth ? starts(place, pixel) : rest[place - depth];
  }
};

template <class Exec>
void render_team(const Exec& exec, const Shot& shot, TeamShape shape) {
  using Stack = SplitStack<Exec>;
  using Policy =
      Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>, TeamBounds<Exec, 256, 640>>;

  constexpr int height = band_rows;
  const int width = max(divide_up(shape.all_lanes(), height), height);
  const int across = divide_up(shot.scene.width, width);
  Policy policy(exec, across * divide_up(shot.bottom - shot.top, height), shape.threads,
                shape.lanes);
  policy.set_chunk_size(1);
  policy.set_scratch_size(
      0, Kokkos::PerTeam(Stack::Starts::shmem_size(int{Stack::depth}, width * height)));
  checked_parallel_for(
      "nearfield::raytrace::team", policy, KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const typename Stack::Starts starts(team.team_scratch(0), int{Stack::depth},
                                            width * height);
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, width * height), [&](int pixel) {
          const int x = team.league_rank() % across * width + pixel / height;
          const int y = shot.top + team.league_rank() / across * height + pixel % height;
          if (x >= shot.scene.width || y >= shot.bottom) return;
          int rest[stack_size - Stack::depth];
          Stack stack{starts, pixel, rest};
          Tests unread;
          shot.pixels[y * shot.scene.width + x] = render_pixel(shot.scene, x, y, stack, unread);
        });
      });
}

}  // namespace nearfield::detail::raytrace
