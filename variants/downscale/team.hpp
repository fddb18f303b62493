// A team copies the source of a tile of outputs into scratch. Its threads then do what those of
// `flat` do, but read from there, so a sample that two outputs share comes from main memory once.
#pragma once

#include <algorithm>

#include "kernels/downscale/area.hpp"
#include "kernels/geometry/grid.hpp"
#include "portability/teams.hpp"
#include "variants/downscale/flat.hpp"

namespace nearfield::detail::downscale {

template <class Exec, class Sample>
void shrink_team(const Exec& exec, const Planes<Sample>& planes, TeamShape shape) {
  constexpr int source_rows = 32;
  constexpr int source_columns = 256;
  using Tile = ScratchView<Sample[source_rows][source_columns], Exec>;
  using Policy = Kokkos::TeamPolicy<Exec>;

  const Scaling scaling = planes.scaling;
  const int height = scaling.y.outputs_within(source_rows);
  const int width = scaling.x.outputs_within(source_columns);
  // One output may cover more than the tile holds. Such outputs share next to nothing.
  if (height == 0 || width == 0) return shrink_flat(exec, planes);

  const Window tiles{
      {}, {divide_up(scaling.x.to, width), divide_up(scaling.y.to, height), planes.frames}};
  Policy policy(exec, static_cast<int>(tiles.size()), shape.threads, shape.lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(Tile::shmem_size()));
  checked_parallel_for(
      "nearfield::downscale::team", policy,
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const Vec3i place = tiles.local(static_cast<unsigned>(team.league_rank()));
        const int left = place.x * width;
        const int top = place.y * height;
        const int columns = min(width, scaling.x.to - left);
        const int rows = min(height, scaling.y.to - top);
        const int i0 = scaling.y.cover(top).first;
        const int j0 = scaling.x.cover(left).first;
        const int i1 = scaling.y.cover(top + rows - 1).end();
        const int j1 = scaling.x.cover(left + columns - 1).end();

        const Tile tile(team.team_scratch(0));
        for (int i = i0; i < i1; ++i) {
          const Sample* source = planes.source_at(place.z, i, j0);
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, j1 - j0),
                               [&](int j) { tile(i - i0, j) = source[j]; });
        }
        team.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, rows * columns), [&](int output) {
          const int row = top + output / columns;
          const int column = left + output % columns;
          const Span down = scaling.y.cover(row);
          Span across = scaling.x.cover(column);
          across.first -= j0;
          shrink_column(scaling, across, &tile(down.first - i0, 0), source_columns, down.count,
                        down.first_weight, planes.output_at(place.z, row, column));
        });
      });
}

}  // namespace nearfield::detail::downscale
