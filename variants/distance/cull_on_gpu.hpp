// The default variant's steps on a GPU. Each is a kernel with a warp to each cube, since together
// they would not fit the instruction cache. The lists between them lie in the GPU's memory, so the
// cubes take turns.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/distance/cull_brick.hpp"
#include "kernels/distance/cull_tree.hpp"
#include "kernels/distance/light_block.hpp"
#include "portability/arena.hpp"
#include "portability/loops.hpp"

namespace nearfield::detail {

/// The cubes that a kernel works on: the window's own, or those of `lists`, or their parts.
template <int Width>
struct CubeSet {
  int count;
  int side;
  const Shortlist<Width>* lists = nullptr;
  bool parts = false;
  const int* chosen = nullptr;  ///< their numbers, unless they are all taken
  int first = 0;

  NEARFIELD_INLINE int number(int i) const {
    return chosen != nullptr ? chosen[first + i] : first + i;
  }
  NEARFIELD_INLINE Share<Width> share(const Window& window, int i) const {
    const int own = number(i);
    if (lists == nullptr) return {corner_of(window, side, own)};
    return parts ? Share<Width>::of_part(lists[own / 8], own % 8, side)
                 : Share<Width>::of_whole(lists[own]);
  }

  /// At most so many, from the i-th on.
  CubeSet turn(int i, int most) const {
    return {std::min(count - i, most), side, lists, parts, chosen, first + i};
  }
};

/// Room for the lists of a turn's cubes, and for the numbers of the heavy blocks among them.
template <class Exec>
struct ListRoom {
  using List = Shortlist<BackendTraits<Exec>::warp_width>;
  static constexpr std::int64_t bytes_for_each = sizeof(List) + 8 * sizeof(int);

  /// How many of `all` the cubes take a turn together. They get 7/8 of a byte for each sample,
  /// within bounds, and all turns are about as long.
  static int cubes_in_a_turn(const Search& search, std::int64_t all) {
    const auto samples = std::clamp<std::int64_t>(search.samples.count(), 1 << 23, 1 << 27);
    return static_cast<int>(divide_up(all, divide_up(all, samples * 7 / 8 / bytes_for_each)));
  }

  ListRoom(Arena<Exec>& arena, int count)
      : lists(arena.template take<List>("nearfield::distance::lists", count)),
        heavy(arena.template take<int>("nearfield::distance::heavy", 8 * count)),
        heavy_count(arena.template take<int>("nearfield::distance::heavy_count", 1)) {}

  Array<List, Exec> lists;
  Array<int, Exec> heavy;
  Array<int, Exec> heavy_count;
};

/// What the regions' lists take from the arena of a call.
template <class Exec>
std::int64_t region_list_bytes(const Search& search) {
  if (!search.has_regions()) return 0;
  const std::int64_t regions = cubes_of(search.samples.window, region_side).size();
  return ListRoom<Exec>::cubes_in_a_turn(search, regions) * ListRoom<Exec>::bytes_for_each;
}

/// What a `Real` is in each step of culling. A lane has one candidate, or one sample of a plane.
struct GpuReals {
  using Candidates = float;
  using Corners = Float8<OneFloat>;
  using Cells = Float8<OneFloat>;
  using Plane = float;
};

template <class Exec, bool TrackIds>
struct GpuCull {
  static constexpr int width = BackendTraits<Exec>::warp_width;
  using Cubes = CubeSet<width>;
  using Room = ListRoom<Exec>;

  void run(Arena<Exec>& arena) const {
    const auto all = [&](int side) {
      return Cubes{static_cast<int>(cubes_of(search.samples.window, side).size()), side};
    };
    search.has_regions() ? answer_regions(all(region_side), arena) : answer_blocks(all(block_side));
  }

  void answer_regions(const Cubes& regions, Arena<Exec>& arena) const {
    const int at_once = Room::cubes_in_a_turn(search, regions.count);
    const Room room(arena, at_once);
    for (int i = 0; i < regions.count; i += at_once) {
      const Cubes turn = regions.turn(i, at_once);
      fill_lists<region_side>("nearfield::distance::cull_regions", turn, room);
      answer_blocks(answer_light({8 * turn.count, block_side, room.lists.data(), true}, room));
    }
  }

  void answer_blocks(const Cubes& blocks) const {
    if (blocks.count == 0) return;
    const int at_once = Room::cubes_in_a_turn(search, blocks.count);
    Arena<Exec> arena("nearfield::distance::block_lists", at_once * Room::bytes_for_each);
    const Room room(arena, at_once);
    for (int i = 0; i < blocks.count; i += at_once) {
      const Cubes turn = blocks.turn(i, at_once);
      fill_lists<block_side>("nearfield::distance::cull_blocks", turn, room);
      const Cubes heavy = answer_light({turn.count, block_side, room.lists.data()}, room);
      has_long_triangles(search) ? answer_bricks<TriangleBound::exact>(heavy)
                                 : answer_bricks<TriangleBound::by_vertices>(heavy);
    }
    exec.fence();  // `arena` ends here
  }

  template <int Side>
  void fill_lists(const char* label, const Cubes& cubes, const Room& room) const {
    using Scratch = TreeScratch<Side, width>;
    Shortlist<width>* const lists = room.lists.data();
    int* const heavy_count = room.heavy_count.data();
    launch<Scratch>(
        label, cubes.count,
        KOKKOS_LAMBDA(const Search& search, int i, const Warp<width>& warp, Scratch& scratch) {
          if (i == 0 && warp.lane == 0) *heavy_count = 0;  // for the next step
          cull_tree<float>(search, cubes.share(search.samples.window, i), warp, scratch, lists[i]);
        });
  }

  /// Answers the light `blocks`, and returns the others.
  Cubes answer_light(Cubes blocks, const Room& room) const {
    using Scratch = LightScratch<width>;
    int* const heavy = room.heavy.data();
    int* const heavy_count = room.heavy_count.data();
    launch<Scratch>(
        "nearfield::distance::light_blocks", blocks.count,
        KOKKOS_LAMBDA(const Search& search, int i, const Warp<width>& warp, Scratch& scratch) {
          const Share<width> block = blocks.share(search.samples.window, i);
          if (!within(block.corner, search.samples.window.shape)) return;
          if (answer_if_light<TrackIds, GpuReals>(search, block, warp, scratch)) return;
          if (warp.lane == 0) heavy[Kokkos::atomic_fetch_add(heavy_count, 1)] = i;
        });
    blocks.count = download(exec, room.heavy_count, 0, 1)[0];
    blocks.chosen = heavy;
    return blocks;
  }

  template <TriangleBound Bound>
  void answer_bricks(const Cubes& blocks) const {
    using Scratch = BrickScratch<GpuReals, width, TrackIds>;
    int* const seeds = this->seeds;
    launch<Scratch>(
        "nearfield::distance::cull_bricks", 8 * blocks.count,
        KOKKOS_LAMBDA(const Search& search, int i, const Warp<width>& warp, Scratch& scratch) {
          const Shortlist<width>& list = blocks.lists[blocks.number(i / 8)];
          cull_brick<Bound>(search, Share<width>::of_part(list, i % 8, brick_side), warp, scratch,
                            seeds);
        });
  }

  template <class Scratch, class Body>
  void launch(const char* label, int count, const Body& body) const {
    const Search search = this->search;
    for_each_warp<Scratch, tuning::team_warps, tuning::resident_threads>(
        label, exec, count, KOKKOS_LAMBDA(int i, const Warp<width>& warp, Scratch& scratch) {
          body(search, i, warp, scratch);
        });
  }

  Exec exec;
  Search search;
  int* seeds;
};

}  // namespace nearfield::detail
