// A row to a team. Its threads read side by side, and add up their sums as a tree in scratch.
#pragma once

#include "kernels/matvec/product.hpp"
#include "portability/teams.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void matvec_team(const Exec& exec, const Product<T>& product, TeamShape shape) {
  constexpr std::int64_t most_teams = 1 << 16;
  using Sums = ScratchView<double*, Exec>;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const int shares = shape.all_lanes();
  const std::int64_t height = divide_up(product.rows, most_teams);
  Policy policy(exec, static_cast<int>(divide_up(product.rows, height)), shape.threads,
                shape.lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(Sums::shmem_size(shares)));
  checked_parallel_for(
      "nearfield::matvec::team", policy, KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const Sums sums(team.team_scratch(0), shares);
        const std::int64_t top = team.league_rank() * height;
        for (std::int64_t row = top; row < min(top + height, product.rows); ++row) {
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, shares), [&](int share) {
            sums(share) = product.row_sum(row, share, shares);
          });
          team.team_barrier();
          for (int left = shares; left > 1; left -= left / 2) {
            Kokkos::parallel_for(Kokkos::TeamVectorRange(team, left / 2),
                                 [&](int i) { sums(i) += sums(i + left - left / 2); });
            team.team_barrier();
          }
          Kokkos::single(Kokkos::PerTeam(team), [&] { product.y[row] = static_cast<T>(sums(0)); });
          team.team_barrier();
        }
      });
}

}  // namespace nearfield::detail
