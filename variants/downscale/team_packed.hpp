// `team` runs out of instructions long before it runs out of bandwidth. Here the team sums down the
// columns as it loads them, two to a multiplication, and keeps only those sums in scratch. That
// suits 8-bit video that shrinks by up to 3; all else goes to `team`.
#pragma once

#include <nearfield/kernels/downscale/packed.hpp>
#include <nearfield/variants/downscale/team.hpp>

namespace nearfield::detail::downscale {

struct SumTile {
  static constexpr int columns = 128;  ///< of the output, and threads of a team on a GPU
  static constexpr int rows = 32;
  static constexpr int threads_per_row = columns / rows;
  static constexpr int step = sizeof(Words);
  /// Room for a tile that begins anywhere in its first 16 bytes. The last 8 make it an odd number
  /// of wide stores, so that those of neighbouring rows fall into different banks.
  static constexpr int pitch = columns * (ShortSpan::length - 1) + step + 8;

  alignas(16) std::uint16_t sums[rows * pitch];

  /// One of the threads of an output row does its part of the `width` columns from `top` on.
  NEARFIELD_INLINE void sum_down(const std::uint8_t* top, int source_pitch, const Span& span,
                                 int width, int row, int part) {
    const ShortSpan down(span);
    const auto source_row = [&](int i) {
      return reinterpret_cast<const Words*>(top + lesser(i, span.count - 1) * source_pitch);
    };
    for (int i = part; i * step < width; i += threads_per_row) {
      PackedSums packed;
      packed.add(down.w0, source_row(0)[i]);
      packed.add(down.w1, source_row(1)[i]);
      packed.add(down.w2, source_row(2)[i]);
      if (down.w3 != 0) packed.add(down.w3, source_row(3)[i]);
      packed.store(sums + row * pitch + i * step);
    }
  }
};

template <class Exec>
void shrink_packed_tiles(const Exec& exec, const Planes<std::uint8_t>& planes) {
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<SumTile::columns, 8>>;
  const Window tiles{{},
                     {divide_up(planes.scaling.x.to, int{SumTile::columns}),
                      divide_up(planes.scaling.y.to, int{SumTile::rows}), planes.frames}};
  const Policy policy(exec, static_cast<int>(tiles.size()),
                      Backend<Exec>::is_gpu ? SumTile::columns : 1);
  Kokkos::parallel_for(
      "nearfield::downscale::team_packed", with_scratch<SumTile>(policy),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        SumTile& tile = *team_scratch<SumTile>(team);
        const Scaling& scaling = planes.scaling;
        const Vec3i place = tiles.local(static_cast<unsigned>(team.league_rank()));
        const int left = place.x * SumTile::columns;
        const int top = place.y * SumTile::rows;
        const int columns = lesser(int{SumTile::columns}, scaling.x.to - left);
        const int rows = lesser(int{SumTile::rows}, scaling.y.to - top);
        const int first = scaling.x.cover(left).first & -SumTile::step;
        const int width = scaling.x.cover(left + columns - 1).end() - first;

        Kokkos::parallel_for(
            Kokkos::TeamThreadRange(team, rows * SumTile::threads_per_row), [&](int i) {
              const int row = i / SumTile::threads_per_row;
              const Span down = scaling.y.cover(top + row);
              tile.sum_down(planes.source_at(place.z, down.first, first), scaling.x.from, down,
                            width, row, i % SumTile::threads_per_row);
            });
        team.team_barrier();

        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, columns), [&](int column) {
          const Span span = scaling.x.cover(left + column);
          const ShortSpan across(span);
          const std::uint16_t* sums = tile.sums + (span.first - first);
          std::uint8_t* output = planes.output_at(place.z, top, left + column);
          for (int row = 0; row < rows; ++row, sums += SumTile::pitch, output += scaling.x.to) {
            *output = static_cast<std::uint8_t>(scaling.mean(across.weigh(sums)));
          }
        });
      });
}

template <class Exec, class Sample>
void shrink_team_packed(const Exec& exec, const Planes<Sample>& planes) {
  if constexpr (sizeof(Sample) == 1 && PackedSums::suits_this_byte_order) {
    const Scaling& scaling = planes.scaling;
    if (planes.rows_are_aligned_to(sizeof(Words)) && scaling.x.has_short_spans() &&
        scaling.y.has_short_spans() && scaling.y.output_length <= PackedSums::max_weight) {
      shrink_packed_tiles(exec, planes);
      return;
    }
  }
  shrink_team(exec, planes);
}

}  // namespace nearfield::detail::downscale
