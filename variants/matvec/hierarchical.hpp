// A row to a thread, whose lanes read side by side. Kokkos adds up their sums: on a GPU in
// registers, with neither scratch nor a barrier.
#pragma once

#include "kernels/matvec/product.hpp"
#include "portability/teams.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void matvec_hierarchical(const Exec& exec, const Product<T>& product, TeamShape shape) {
  constexpr std::int64_t most_teams = 1 << 30;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const std::int64_t height = max<std::int64_t>(shape.threads, divide_up(product.rows, most_teams));
  checked_parallel_for(
      "nearfield::matvec::hierarchical",
      Policy(exec, static_cast<int>(divide_up(product.rows, height)), shape.threads, shape.lanes),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const std::int64_t top = team.league_rank() * height;
        const auto rows = static_cast<int>(min(product.rows - top, height));
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, rows), [&](int i) {
          double sum = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, shape.lanes),
              [&](int lane, double& so_far) {
                so_far += product.row_sum(top + i, lane, shape.lanes);
              },
              sum);
          Kokkos::single(Kokkos::PerThread(team),
                         [&] { product.y[top + i] = static_cast<T>(sum); });
        });
      });
}

}  // namespace nearfield::detail
