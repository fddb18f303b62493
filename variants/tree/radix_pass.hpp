// One pass of a radix sort. The keys are cut into tiles. Each tile counts its digits, a scan turns
// the counts into places, and each tile moves its items there.
//
// The functions with kernels are static for the reason given in portability/loops.hpp.
#pragma once

#include <cstdint>

#include "portability/loops.hpp"
#include "portability/views.hpp"

namespace nearfield::detail {

/// Keys, each with a value that moves with it.
template <class Exec>
struct KeyedValues {
  Array<std::uint64_t, Exec> keys;
  Array<int, Exec> values;
};

namespace radix {

constexpr int digit_bits = 8;
constexpr int digits = 1 << digit_bits;
/// A GPU's team has a thread for each digit, and each thread takes so many items.
constexpr int thread_items = 8;
constexpr int team_items = digits * thread_items;

template <class Exec>
constexpr int tile_size = BackendTraits<Exec>::is_gpu ? team_items : 1 << 14;

struct Pass {
  int count;
  int tiles;
  int shift;
  const std::uint64_t* keys;
  const int* values;
  std::uint64_t* sorted_keys;
  int* sorted_values;
  int* places;  ///< for each digit and tile: first a count, and then where those items go

  NEARFIELD_INLINE int digit(std::uint64_t key) const {
    return static_cast<int>(key >> shift) & (digits - 1);
  }
  NEARFIELD_INLINE int& place(int digit, int tile) const { return places[digit * tiles + tile]; }
};

template <class Exec>
static void scan_places(const Exec& exec, const Pass& pass) {
  Kokkos::parallel_scan(
      "nearfield::sort::scan", range(exec, digits * pass.tiles),
      KOKKOS_LAMBDA(std::int64_t i, int& sum, bool final) {
        const int count = pass.places[i];
        if (final) pass.places[i] = sum;
        sum += count;
      });
}

template <class Exec>
static void run_on_cpu(const Exec& exec, const Pass& pass) {
  constexpr int size = tile_size<Exec>;
  Kokkos::parallel_for("nearfield::sort::count", range(exec, pass.tiles), [pass](int tile) {
    int counts[digits] = {};
    const int end = min(pass.count, (tile + 1) * size);
    for (int i = tile * size; i < end; ++i) ++counts[pass.digit(pass.keys[i])];
    for (int d = 0; d < digits; ++d) pass.place(d, tile) = counts[d];
  });
  scan_places(exec, pass);
  Kokkos::parallel_for("nearfield::sort::move", range(exec, pass.tiles), [pass](int tile) {
    int next[digits];
    for (int d = 0; d < digits; ++d) next[d] = pass.place(d, tile);
    const int end = min(pass.count, (tile + 1) * size);
    for (int i = tile * size; i < end; ++i) {
      const int place = next[pass.digit(pass.keys[i])]++;
      pass.sorted_keys[place] = pass.keys[i];
      pass.sorted_values[place] = pass.values[i];
    }
  });
}

struct Counters {
  int of_digit[digits];
};

/// Takes the next place for each lane's digit, in the order of the lanes.
template <int Width>
NEARFIELD_INLINE int take_place(const Warp<Width>& warp, Counters& next, int digit) {
  std::uint64_t alike = warp.vote(true);
  NEARFIELD_UNROLL
  for (int bit = 0; bit < digit_bits; ++bit) {
    const bool set = (digit >> bit & 1) != 0;
    const std::uint64_t votes = warp.vote(set);
    alike &= set ? votes : ~votes;
  }
  const int place = next.of_digit[digit] + warp.rank(alike);
  warp.sync();
  if (warp.rank(alike) == 0) next.of_digit[digit] = place + warp.count(alike);
  warp.sync();
  return place;
}

/// A team sorts its tile in scratch first, so that neighbouring threads write to neighbouring
/// places.
template <int Width>
struct TileSort {
  static constexpr int warps = digits / Width;

  Counters of_warp[warps];
  int warp_sums[warps];
  int offsets[digits];  ///< from a place in the tile to one in the whole
  std::uint64_t keys[team_items];
  int values[team_items];

  /// The sum of `value` over the threads before this one.
  template <class Team>
  NEARFIELD_INLINE int sum_before(const Team& team, const Warp<Width>& warp, int value) {
    int sum = warp.running_sum(value);
    if (warp.lane == Width - 1) warp_sums[team.team_rank()] = sum;
    team.team_barrier();
    for (int w = 0; w < team.team_rank(); ++w) sum += warp_sums[w];
    team.team_barrier();
    return sum - value;
  }

  /// Where the tile's items with this thread's digit go, straight from the counts.
  template <class Team>
  NEARFIELD_INLINE int unscanned_place(const Team& team, const Warp<Width>& warp,
                                       const Pass& pass) {
    int all = 0;
    int earlier = 0;
    for (int tile = 0; tile < pass.tiles; ++tile) {
      const int count = pass.place(team.team_rank() * Width + warp.lane, tile);
      all += count;
      earlier += tile < team.league_rank() ? count : 0;
    }
    return sum_before(team, warp, all) + earlier;
  }

  template <class Team>
  NEARFIELD_INLINE void move(const Team& team, const Warp<Width>& warp, const Pass& pass,
                             bool is_scanned) {
    const int thread = team.team_rank() * Width + warp.lane;
    const int begin = team.league_rank() * team_items;
    const int place =
        is_scanned ? pass.place(thread, team.league_rank()) : unscanned_place(team, warp, pass);

    // Each warp ranks a run of items. Those past the end get the greatest key, and so stay last.
    Counters& counters = of_warp[team.team_rank()];
    for (int d = warp.lane; d < digits; d += Width) counters.of_digit[d] = 0;
    std::uint64_t own_keys[thread_items];
    int own_values[thread_items];
    int ranks[thread_items];
    NEARFIELD_UNROLL
    for (int k = 0; k < thread_items; ++k) {
      const int i = begin + (team.team_rank() * thread_items + k) * Width + warp.lane;
      own_keys[k] = i < pass.count ? pass.keys[i] : ~std::uint64_t{0};
      own_values[k] = i < pass.count ? pass.values[i] : 0;
    }
    warp.sync();
    NEARFIELD_UNROLL
    for (int k = 0; k < thread_items; ++k) {
      ranks[k] = take_place(warp, counters, pass.digit(own_keys[k]));
    }
    team.team_barrier();

    // Each thread turns the warps' counts of its digit into places in the tile.
    int total = 0;
    for (const Counters& counts : of_warp) total += counts.of_digit[thread];
    int next = sum_before(team, warp, total);
    offsets[thread] = place - next;
    for (Counters& counts : of_warp) {
      const int count = counts.of_digit[thread];
      counts.of_digit[thread] = next;
      next += count;
    }
    team.team_barrier();

    NEARFIELD_UNROLL
    for (int k = 0; k < thread_items; ++k) {
      const int i = counters.of_digit[pass.digit(own_keys[k])] + ranks[k];
      keys[i] = own_keys[k];
      values[i] = own_values[k];
    }
    team.team_barrier();
    for (int i = thread; i < min(team_items, pass.count - begin); i += digits) {
      const int to = i + offsets[pass.digit(keys[i])];
      pass.sorted_keys[to] = keys[i];
      pass.sorted_values[to] = values[i];
    }
  }
};

template <class Exec>
static void run_on_gpu(const Exec& exec, const Pass& pass) {
  constexpr int width = BackendTraits<Exec>::warp_width;
  using Policy = Kokkos::TeamPolicy<Exec, TeamBounds<Exec, digits, 1024>>;
  using Team = typename Policy::member_type;
  const Policy policy(exec, pass.tiles, digits / width, width);

  Kokkos::parallel_for(
      "nearfield::sort::count", with_scratch<Counters>(policy), KOKKOS_LAMBDA(const Team& team) {
        int* counts = team_scratch<Counters>(team)->of_digit;
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, width), [&](int lane) {
          const int thread = team.team_rank() * width + lane;
          const int first = team.league_rank() * team_items + thread;
          counts[thread] = 0;
          int found[thread_items];
          NEARFIELD_UNROLL
          for (int k = 0; k < thread_items; ++k) {
            found[k] = pass.digit(pass.keys[min(first + k * digits, pass.count - 1)]);
          }
          team.team_barrier();
          NEARFIELD_UNROLL
          for (int k = 0; k < thread_items; ++k) {
            if (first + k * digits < pass.count) Kokkos::atomic_add(&counts[found[k]], 1);
          }
          team.team_barrier();
          pass.place(thread, team.league_rank()) = counts[thread];
        });
      });
  // A few tiles add up the counts sooner than a scan could be launched.
  const bool is_scanned = pass.tiles > 32;
  if (is_scanned) scan_places(exec, pass);
  Kokkos::parallel_for(
      "nearfield::sort::move", with_scratch<TileSort<width>>(policy),
      KOKKOS_LAMBDA(const Team& team) {
        TileSort<width>& tile = *team_scratch<TileSort<width>>(team);
        Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, width), [&](int lane) {
          tile.move(team, Warp<width>{lane}, pass, is_scanned);
        });
      });
}

}  // namespace radix
}  // namespace nearfield::detail
