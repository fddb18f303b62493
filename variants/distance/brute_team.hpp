// Rung 2: the threads of a team fetch a tile of triangles into scratch together, so that each
// triangle comes from memory once for the team instead of once for each sample.
#pragma once

#include <cstdint>

#include "variants/distance/make_solver.hpp"

namespace nearfield::detail {

template <class Exec>
struct BruteTeam {
  using Structure = TriangleList<Exec>;
  static double cost(int triangles) { return triangles; }

  static constexpr int tile_size = 128;
  /// A CPU's team is one thread, which reuses the tile for several samples in turn.
  static constexpr int team_size = BackendTraits<Exec>::is_gpu ? 128 : 1;
  static constexpr int samples_per_thread = BackendTraits<Exec>::is_gpu ? 1 : 8;
  struct Tile {
    Triangle triangles[tile_size];
  };

  static void answer(const Exec& exec, const Structure& list, const Query& query) {
    using Policy = Kokkos::TeamPolicy<Exec>;
    const auto triangles = list.triangles;
    const int count = static_cast<int>(triangles.size());
    const auto teams =
        divide_up<std::int64_t>(query.samples.count(), team_size * samples_per_thread);
    Policy policy(exec, static_cast<int>(teams), team_size);
    Kokkos::parallel_for(
        "nearfield::distance::brute_team", with_scratch<Tile>(policy),
        KOKKOS_LAMBDA(const typename Policy::member_type& team) {
          Tile& tile = *team_scratch<Tile>(team);
          const std::int64_t first_sample =
              (std::int64_t{team.league_rank()} * team_size + team.team_rank()) *
              samples_per_thread;
          // Threads past the last sample still help to fetch.
          Vec3f points[samples_per_thread];
          Nearest<float> nearest[samples_per_thread];
          for (int s = 0; s < samples_per_thread; ++s) {
            points[s] = query.point(min(first_sample + s, query.samples.count() - 1));
            nearest[s] = Nearest<float>(query.squared_reach());
          }

          for (int first = 0; first < count; first += tile_size) {
            const int filled = min(count - first, int{tile_size});
            Kokkos::parallel_for(Kokkos::TeamThreadRange(team, filled),
                                 [&](int t) { tile.triangles[t] = triangles(first + t); });
            team.team_barrier();
            for (int s = 0; s < samples_per_thread; ++s) {
              for (int t = 0; t < filled; ++t) {
                nearest[s].offer(squared_distance(tile.triangles[t], points[s], query.to_vertices),
                                 [&](int) { return first + t; });
              }
            }
            team.team_barrier();
          }

          if (team.team_rank() == 0) {
            query.results.counter.add(Test::triangle, count, team_size * samples_per_thread);
          }
          for (int s = 0; s < samples_per_thread && first_sample + s < query.samples.count(); ++s) {
            query.store(first_sample + s, nearest[s].squared, nearest[s].id[0]);
          }
        });
  }
};

}  // namespace nearfield::detail
