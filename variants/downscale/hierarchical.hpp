// The two axes one after the other. A thread takes a run of one output row. Its vector lanes first
// sum the source's columns down into scratch, and then sum those across.
#pragma once

#include <algorithm>

#include "kernels/downscale/area.hpp"
#include "kernels/geometry/grid.hpp"
#include "portability/teams.hpp"

namespace nearfield::detail::downscale {

template <class Exec, class Sample>
void shrink_hierarchical(const Exec& exec, const Planes<Sample>& planes, TeamShape shape) {
  using Sums = ScratchView<std::uint32_t**, Exec>;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const Scaling scaling = planes.scaling;
  const int capacity = std::min(1024, 4096 / shape.threads);  // of each thread's sums
  const int run = std::max(scaling.x.outputs_within(capacity), 1);
  const Window tiles{
      {}, {divide_up(scaling.x.to, run), divide_up(scaling.y.to, shape.threads), planes.frames}};
  Policy policy(exec, static_cast<int>(tiles.size()), shape.threads, shape.lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(Sums::shmem_size(shape.threads, capacity)));
  checked_parallel_for(
      "nearfield::downscale::hierarchical", policy,
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const Vec3i place = tiles.local(static_cast<unsigned>(team.league_rank()));
        const int row = place.y * shape.threads + team.team_rank();
        // A thread past the last row has no outputs, but must come to the barriers.
        const bool has_row = row < scaling.y.to;
        const Span down = scaling.y.cover(has_row ? row : 0);
        const int left = place.x * run;
        const int right = min(left + run, scaling.x.to);
        const int end = scaling.x.cover(right - 1).end();
        std::uint32_t* const sums =
            &Sums(team.team_scratch(0), shape.threads, capacity)(team.team_rank(), 0);

        // A run fits in scratch, unless it is one very wide output. That takes several rounds.
        std::uint64_t carried = 0;
        for (int first = scaling.x.cover(left).first; first < end; first += capacity) {
          const int width = min(end - first, capacity);
          for (int i = 0; i < down.count; ++i) {
            const Sample* source = planes.source_at(place.z, down.first + i, first);
            const std::uint32_t weight = down.weight(i);
            Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, width), [&](int j) {
              sums[j] = (i == 0 ? 0 : sums[j]) + weight * source[j];
            });
          }
          team.team_barrier();
          Kokkos::parallel_for(
              Kokkos::ThreadVectorRange(team, left, has_row ? right : left), [&](int column) {
                const Span across = scaling.x.cover(column);
                const int stop = min(across.end(), first + width);
                std::uint64_t sum = carried;
                for (int j = max(across.first, first); j < stop; ++j) {
                  sum += std::uint64_t{across.weight(j - across.first)} * sums[j - first];
                }
                if (stop == across.end()) {
                  *planes.output_at(place.z, row, column) = static_cast<Sample>(scaling.mean(sum));
                } else {
                  carried = sum;
                }
              });
          team.team_barrier();
        }
      });
}

}  // namespace nearfield::detail::downscale
