// Rung 3: samples over a team's threads, and triangles over each thread's vector lanes. Even a few
// samples now fill a GPU.
#pragma once

#include <cstdint>

#include "variants/distance/make_solver.hpp"

namespace nearfield::detail {

template <class Exec>
struct BruteHierarchical {
  using Structure = TriangleList<Exec>;
  static double cost(int triangles) { return triangles; }

  static constexpr int team_size = BackendTraits<Exec>::is_gpu ? 8 : 1;
  static constexpr int samples_per_team = 8;

  static void answer(const Exec& exec, const Structure& list, const Query& query) {
    using Policy = Kokkos::TeamPolicy<Exec>;
    const auto triangles = list.triangles;
    const int count = static_cast<int>(triangles.size());
    const auto teams = divide_up<std::int64_t>(query.samples.count(), samples_per_team);
    Kokkos::parallel_for(
        "nearfield::distance::brute_hierarchical",
        Policy(exec, static_cast<int>(teams), team_size, BackendTraits<Exec>::warp_width),
        KOKKOS_LAMBDA(const typename Policy::member_type& team) {
          const std::int64_t first = std::int64_t{team.league_rank()} * samples_per_team;
          const auto own = min<std::int64_t>(query.samples.count() - first, samples_per_team);
          Kokkos::parallel_for(Kokkos::TeamThreadRange(team, static_cast<int>(own)), [&](int s) {
            const Vec3f point = query.point(first + s);
            // The bits of a distance order as it does, so with the triangle's number below them
            // one minimum finds the first closest triangle.
            std::int64_t best = 0;
            Kokkos::parallel_reduce(
                Kokkos::ThreadVectorRange(team, count),
                [&](int t, std::int64_t& least) {
                  const float squared = squared_distance(triangles(t), point, query.to_vertices);
                  least = min(least, std::int64_t{bit_cast<int>(squared)} << 32 | t);
                },
                Kokkos::Min<std::int64_t>(best));
            Kokkos::single(Kokkos::PerThread(team), [&] {
              query.results.counter.add(Test::triangle, count);
              query.store(first + s, bit_cast<float>(static_cast<int>(best >> 32)),
                          static_cast<int>(best & INT_MAX));
            });
          });
        });
  }
};

}  // namespace nearfield::detail
