// `hierarchical` with a band of rows to a thread, which share each load of x. If there are too few
// bands to fill the machine, the columns are also cut into parts, which a second kernel adds in
// order.
#pragma once

#include <algorithm>

#include "kernels/matvec/product.hpp"
#include "portability/loops.hpp"
#include "portability/teams.hpp"
#include "portability/views.hpp"

namespace nearfield::detail {

template <int Rows>
struct BandSums {
  double of[Rows] = {};

  KOKKOS_INLINE_FUNCTION void operator+=(const BandSums& other) {
    for (int r = 0; r < Rows; ++r) of[r] += other.of[r];
  }
};

}  // namespace nearfield::detail

template <int Rows>
struct Kokkos::reduction_identity<nearfield::detail::BandSums<Rows>> {
  KOKKOS_INLINE_FUNCTION static nearfield::detail::BandSums<Rows> sum() { return {}; }
};

namespace nearfield::detail {

/// The columns in a part. The shape alone decides it, so y does not depend on the thread count.
template <class Exec>
std::int64_t matvec_part_width(std::int64_t bands, std::int64_t columns) {
  constexpr std::int64_t enough_tasks = BackendTraits<Exec>::is_gpu ? 4096 : 256;
  constexpr std::int64_t narrowest = 8192;
  const std::int64_t parts = std::max<std::int64_t>(enough_tasks / bands, 1);
  return divide_up(columns, parts * narrowest) * narrowest;
}

template <class Exec, class T>
void matvec_hierarchical_bands(const Exec& exec, const Product<T>& product, TeamShape shape) {
  // A CPU core needs eight streams of loads to draw all the bandwidth that it can.
  constexpr int height = BackendTraits<Exec>::is_gpu ? 4 : 8;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const std::int64_t bands = divide_up<std::int64_t>(product.rows, height);
  const std::int64_t width = matvec_part_width<Exec>(bands, product.columns);
  const std::int64_t parts = divide_up(product.columns, width);
  Array<double, Exec> partial;
  if (parts > 1) {
    partial = uninitialized<double, Exec>("nearfield::matvec::partial", parts * product.rows);
  }

  const auto teams = static_cast<int>(divide_up<std::int64_t>(bands * parts, shape.threads));
  checked_parallel_for(
      "nearfield::matvec::hierarchical_bands", Policy(exec, teams, shape.threads, shape.lanes),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const std::int64_t task =
            std::int64_t{team.league_rank()} * shape.threads + team.team_rank();
        if (task >= bands * parts) return;
        const std::int64_t top = task % bands * height;
        const std::int64_t part = task / bands;
        const std::int64_t end = min((part + 1) * width, product.columns);
        BandSums<height> sums;
        Kokkos::parallel_reduce(
            Kokkos::ThreadVectorRange(team, shape.lanes),
            [&](int lane, BandSums<height>& so_far) {
              product.add_terms(top, {part * width, end, lane, shape.lanes}, so_far.of);
            },
            sums);
        Kokkos::single(Kokkos::PerThread(team), [&] {
          NEARFIELD_UNROLL
          for (int r = 0; r < height; ++r) {
            if (top + r >= product.rows) break;
            if (parts > 1) {
              partial(part * product.rows + top + r) = sums.of[r];
            } else {
              product.y[top + r] = static_cast<T>(sums.of[r]);
            }
          }
        });
      });
  if (parts == 1) return;

  Kokkos::parallel_for(
      "nearfield::matvec::add_parts", range(exec, product.rows), KOKKOS_LAMBDA(std::int64_t row) {
        double sum = 0;
        for (std::int64_t part = 0; part < parts; ++part) sum += partial(part * product.rows + row);
        product.y[row] = static_cast<T>(sum);
      });
  exec.fence();  // `partial` ends here
}

}  // namespace nearfield::detail
