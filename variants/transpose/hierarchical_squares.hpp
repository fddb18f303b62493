// `hierarchical` with a small square to each lane, which turns it in its registers. Its loads and
// stores then move 16 bytes each.
#pragma once

#include "kernels/transpose/transposition.hpp"
#include "portability/teams.hpp"
#include "variants/transpose/tile_order.hpp"

namespace nearfield::detail {

template <int Side, class Exec, class T>
void transpose_squares(const Exec& exec, const Transposition<T>& matrix, TeamShape shape) {
  // With 8 lanes a thread, a warp covers a patch that is several squares wide and several high, so
  // its reads and its writes both fill the sectors that they touch.
  constexpr int squares = Side == 1 ? 32 : 16;  // along each side of a tile
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;

  const TileOrder<Exec> order(matrix, squares * Side);
  checked_parallel_for(
      "nearfield::transpose::hierarchical_squares",
      Policy(exec, order.count(), shape.threads, shape.lanes),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const auto corner = order.corner(team.league_rank());
        const std::int64_t top = corner.top;
        const std::int64_t left = corner.left;
        if (matrix.in_place() && top > left) return;
        const auto height = min<std::int64_t>((matrix.rows - top) / Side, squares);
        const auto width = min<std::int64_t>((matrix.columns - left) / Side, squares);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, static_cast<int>(height)), [&](int r) {
          Kokkos::parallel_for(
              Kokkos::ThreadVectorRange(team, static_cast<int>(width)),
              [&](int c) { matrix.template move<Side>(top + r * Side, left + c * Side); });
        });
      });
}

template <class Exec, class T>
void transpose_hierarchical_squares(const Exec& exec, const Transposition<T>& matrix,
                                    TeamShape shape) {
  if (matrix.is_packed()) {
    transpose_squares<pack_size<T>>(exec, matrix, shape);
  } else {
    transpose_squares<1>(exec, matrix, shape);
  }
}

}  // namespace nearfield::detail
