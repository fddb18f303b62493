// `team`, tuned: wider tiles in a better order, and loops whose lengths the compiler knows, so that
// many loads are on the way at once. A CPU also prefetches, and writes past its caches.
#pragma once

#include "kernels/transpose/tile.hpp"
#include "portability/loops.hpp"
#include "portability/teams.hpp"
#include "variants/transpose/tile_order.hpp"

namespace nearfield::detail {

template <bool InPlace, class Exec, class T>
void transpose_tiles(const Exec& exec, const Transposition<T>& matrix, TeamShape shape) {
  constexpr bool on_gpu = BackendTraits<Exec>::is_gpu;
  // In place, a team holds a tile and its mirror image. All must fit in 32 KiB.
  constexpr int tiles = InPlace ? 2 : 1;
  constexpr int side = InPlace ? 32 : 256 / sizeof(T);
  // With few shares of many elements each, little time goes to finding their places.
  constexpr int shares = on_gpu ? 128 : 1;
  using Scratch = PaddedTile<T, side, shares, on_gpu ? 1 : pack_size<T>>;
  using Policy =
      Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>, TeamBounds<Exec, shares, 1024>>;

  const TileOrder<Exec> order(matrix, side);
  checked_parallel_for(
      "nearfield::transpose::team_tuned",
      with_scratch<Scratch>(Policy(exec, order.count(), shape.threads, shape.lanes), tiles),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const auto corner = order.corner(team.league_rank());
        const std::int64_t top = corner.top;
        const std::int64_t left = corner.left;
        if (InPlace && top > left) return;
        const bool mirrors = InPlace && top != left;
        Scratch* tile = team_scratch<Scratch>(team, tiles);

        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, int{shares}), [&](int share) {
          tile[0].read(matrix, top, left, share);
          if (mirrors) tile[1].read(matrix, left, top, share);
        });
        team.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, int{shares}), [&](int share) {
          tile[0].write(matrix, top, left, share);
          if (mirrors) tile[1].write(matrix, left, top, share);
        });
      });
}

template <class Exec, class T>
void transpose_team_tuned(const Exec& exec, const Transposition<T>& matrix, TeamShape shape) {
  if (matrix.in_place()) {
    transpose_tiles<true>(exec, matrix, shape);
  } else {
    transpose_tiles<false>(exec, matrix, shape);
  }
}

}  // namespace nearfield::detail
