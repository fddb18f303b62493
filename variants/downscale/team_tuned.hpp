// `team`, tuned: the tile comes into scratch 16 bytes at a time. Each thread then runs down one
// output column with that column's weights in its registers, and weighs each source row once.
#pragma once

#include <algorithm>

#include "kernels/downscale/area.hpp"
#include "kernels/geometry/grid.hpp"
#include "portability/loops.hpp"
#include "portability/teams.hpp"

namespace nearfield::detail::downscale {

/// The outputs that a team makes, and the room that their sources take in scratch.
template <class Sample>
struct SourceTile {
  struct alignas(16) Word {
    Sample samples[16 / sizeof(Sample)];
  };
  static constexpr int word_samples = sizeof(Word) / sizeof(Sample);
  static constexpr int threads = 128;
  static constexpr int words_in_flight = 10;
  struct Scratch {
    Word words[threads * words_in_flight + 1];  // A ShortSpan may read past the last sample.
  };

  int columns, rows;
  int row_words;
  int rows_at_once;  ///< that the team fetches with a word to each thread
  bool fits;         ///< Else one output covers more than scratch holds, and is read from memory.
  bool aligned;      ///< Whether every row begins at a whole word.

  explicit SourceTile(const Planes<Sample>& planes) {
    const Axis& x = planes.scaling.x;
    const Axis& y = planes.scaling.y;
    const int widest = threads / divide_up(y.from / y.to + 3, int{words_in_flight}) * word_samples -
                       word_samples + 1;
    columns = std::min({x.outputs_within(widest), x.to, int{threads}});
    fits = columns > 0;
    if (!fits) columns = threads;
    // A tile may begin anywhere in its first word.
    const int sources = divide_up(columns * x.from, x.to) + 1;
    row_words = divide_up(sources + word_samples - 1, word_samples);
    rows_at_once = threads / row_words;
    rows = fits ? y.outputs_within(rows_at_once * words_in_flight) : 1;
    aligned = reinterpret_cast<std::uintptr_t>(planes.source) % sizeof(Word) == 0 &&
              x.from % word_samples == 0 && planes.source_frame % word_samples == 0;
  }

  /// Copies `height` rows of `width` samples.
  template <class Team>
  NEARFIELD_INLINE void fetch(const Team& team, const Sample* corner, int pitch, int width,
                              int height, Scratch& scratch) const {
    if (!aligned) {
      auto* samples = reinterpret_cast<Sample*>(scratch.words);
      for (int row = 0; row < height; ++row, corner += pitch, samples += row_words * word_samples) {
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, width),
                             [=](int i) { samples[i] = corner[i]; });
      }
      return;
    }
    const int step = rows_at_once * row_words;
    const unsigned source_step = rows_at_once * pitch;
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, step), [&](int place) {
      const int row = static_cast<int>(static_cast<unsigned>(place) / row_words);
      const int column = (place - row * row_words) * word_samples;
      if (column >= width || row >= height) return;
      const Sample* source = corner + row * pitch + column;
      // All the loads come before the first store, so that they wait for memory together. Those
      // past the last row repeat it.
      Word words[words_in_flight];
      NEARFIELD_UNROLL
      for (int w = 0; w < words_in_flight; ++w) {
        words[w] = *reinterpret_cast<const Word*>(source);
        source += row + (w + 1) * rows_at_once < height ? source_step : 0;
      }
      NEARFIELD_UNROLL
      for (int w = 0; w < words_in_flight; ++w) scratch.words[place + w * step] = words[w];
    });
  }
};

template <class Exec, class Sample>
void shrink_team_tuned(const Exec& exec, const Planes<Sample>& planes, TeamShape shape) {
  using Tile = SourceTile<Sample>;
  using Policy = Kokkos::TeamPolicy<Exec, TeamBounds<Exec, Tile::threads, 1024>>;
  const Tile tile(planes);
  const Window tiles{{},
                     {divide_up(planes.scaling.x.to, tile.columns),
                      divide_up(planes.scaling.y.to, tile.rows), planes.frames}};
  const bool short_spans = planes.scaling.x.outputs_within(ShortSpan::length) > 0 &&
                           planes.scaling.x.largest_weight() <= UINT16_MAX;
  checked_parallel_for(
      "nearfield::downscale::team_tuned",
      with_scratch<typename Tile::Scratch>(
          Policy(exec, static_cast<int>(tiles.size()), shape.threads, shape.lanes)),
      KOKKOS_LAMBDA(const typename Policy::member_type& team) {
        const Scaling& scaling = planes.scaling;
        const Vec3i place = tiles.local(static_cast<unsigned>(team.league_rank()));
        const int left = place.x * tile.columns;
        const int top = place.y * tile.rows;
        const int columns = min(tile.columns, scaling.x.to - left);
        const int rows = min(tile.rows, scaling.y.to - top);
        if (!tile.fits) {
          Kokkos::parallel_for(Kokkos::TeamVectorRange(team, columns), [&](int column) {
            planes.shrink(place.z, top, left + column, rows);
          });
          return;
        }

        auto& scratch = *team_scratch<typename Tile::Scratch>(team);
        const Span down = scaling.y.cover(top);
        const int first = scaling.x.cover(left).first & -Tile::word_samples;
        const int height = scaling.y.cover(top + rows - 1).end() - down.first;
        tile.fetch(team, planes.source_at(place.z, down.first, first), scaling.x.from,
                   scaling.x.cover(left + columns - 1).end() - first, height, scratch);
        team.team_barrier();

        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, columns), [&](int column) {
          Span span = scaling.x.cover(left + column);
          span.first -= first;
          const auto shrink = [&](const auto& across) {
            shrink_column(scaling, across, reinterpret_cast<const Sample*>(scratch.words),
                          tile.row_words * Tile::word_samples, height, down.first_weight,
                          planes.output_at(place.z, top, left + column));
          };
          if (short_spans) {
            shrink(ShortSpan(span));
          } else {
            shrink(span);
          }
        });
      });
}

}  // namespace nearfield::detail::downscale
