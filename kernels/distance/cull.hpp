// Answering a block of 8 x 8 x 8 samples by dividing it in eight, three times:
//
//   block -> bricks     the tree is culled down to a list of leaves for each brick
//   brick -> cells      those leaves' triangles are culled down to a list for each cell
//   cell  -> samples    every triangle that is left is measured
//
// Each step measures one candidate against eight places at once, in an Octet. On a GPU the lanes of
// a warp take different candidates; on a CPU the Octet is the vector register.
#pragma once

#include <cstdint>
#include <nearfield/kernels/distance/tuning.hpp>
#include <nearfield/kernels/distance/walk.hpp>
#include <nearfield/kernels/distance/witness.hpp>

#ifndef COUNTING
#define COUNT(a, b)
#endif
namespace nearfield::detail {

constexpr int block_side = 8;
/// In place of a seed: the brick has its answers.
constexpr int answered = -1;

/// A leaf, and a bit for each brick that needs it.
struct ListedLeaf {
  int first;
  std::uint16_t count;
  std::uint16_t bricks;
};

template <class Octet, int Width>
struct BlockScratch {
  using Sizes = tuning::Lists<Width>;

  float coordinates[3][block_side];
  Witnesses<Octet> of_bricks, of_cells;
  ListedLeaf leaves[Sizes::block_leaves];
  union {
    int queue[Sizes::block_leaves];  ///< a ring: the first child of each node that is to be opened
    int triangles[Sizes::brick_triangles + tuning::leaf_size];
  };
  std::uint16_t cell_lists[8][Sizes::batch + 2];  ///< places in the batch; padded across banks
};

template <class Octet, int Width, bool Named>
class BlockSearch {
 public:
  using Scratch = BlockScratch<Octet, Width>;

  NEARFIELD_INLINE BlockSearch(const Search& search, std::int64_t block, const Warp<Width>& warp,
                               Scratch& scratch)
      : search_(search),
        tree_(search.tree),
        warp_(warp),
        scratch_(scratch),
        corner_(cubes_of(search.samples.window, block_side).local(block) * block_side),
        band_(search.results.reach()) {}

  /// Sets seeds[brick] to `answered`, or, if the brick's lists grew too long, to a leaf near it.
  NEARFIELD_INLINE void run(int* seeds) {
    place_samples();
    const int leaves = list_leaves();
    const Window bricks = cubes_of(search_.samples.window, brick_side);
    for (int brick = 0; brick < 8; ++brick) {
      const Vec3i place = Vec3i{corner_.x / 4, corner_.y / 4, corner_.z / 4} + octant(brick);
      if (!within(place, bricks.shape)) continue;
      const int triangles = leaves == too_many ? too_many : list_triangles(brick, leaves);
      if (triangles != too_many) answer_brick(brick, triangles);
      if (warp_.lane != 0) continue;
      seeds[bricks.offset(place)] =
          triangles != too_many ? answered : tree_.leaves[scratch_.of_bricks.get(brick).triangle];
    }
  }

 private:
  using Sizes = typename Scratch::Sizes;
  using Best = Nearest<Octet, Named>;
  static constexpr int too_many = -1;
  static constexpr int lanes_per_cell = Width == 1 ? 1 : Width / 8;
  static constexpr int cells_per_lane = Width == 1 ? 8 : 1;

  /// Samples past the window's end repeat its last ones.
  NEARFIELD_INLINE void place_samples() {
    const Samples& samples = search_.samples;
    for (int i = warp_.lane; i < block_side; i += Width) {
      const Vec3i local = lesser(corner_ + Vec3i{i, i, i}, samples.window.shape - Vec3i{1, 1, 1});
      const Vec3f position =
          samples.frame.local(samples.grid.position(samples.window.first + local));
      scratch_.coordinates[0][i] = position.x;
      scratch_.coordinates[1][i] = position.y;
      scratch_.coordinates[2][i] = position.z;
    }
    warp_.sync();
  }

  /// The parts of the cube of `Side` samples that begins at `first` in the block.
  template <int Side>
  NEARFIELD_INLINE Parts parts_of(const Vec3i& first) const {
    const auto at = [&](int step) {
      return Vec3f{scratch_.coordinates[0][first.x + step], scratch_.coordinates[1][first.y + step],
                   scratch_.coordinates[2][first.z + step]};
    };
    if constexpr (Side == 2) return {at(0), at(1), {}};
    const Vec3f low = (at(0) + at(Side / 2 - 1)) * 0.5F;
    const Vec3f high = (at(Side / 2) + at(Side - 1)) * 0.5F;
    const Vec3f half = greater(greater(low - at(0), at(Side / 2 - 1) - low),
                               greater(high - at(Side / 2), at(Side - 1) - high));
    return {low, high, half * (1 + margin)};
  }

  /// One step of culling, for a batch of `count` candidates: measure(i) gives the squared distances
  /// of candidate i from the parts' centres. The nearest to each centre may improve its witness, by
  /// way of triangle_of(i). Only then does judge(i, distances) follow, in all lanes together.
  template <class Measure, class TriangleOf, class Judge>
  NEARFIELD_INLINE void sift(Witnesses<Octet>& witnesses, const Parts& parts, int count,
                             const Measure& measure, const TriangleOf& triangle_of,
                             const Judge& judge) {
    constexpr int rounds = Sizes::batch / Width;
    constexpr int place_bits = 0xff;
    static_assert(Sizes::batch <= place_bits + 1);
    Octet distances[rounds];
    // The low bits of a gain carry its candidate, so that one maximum finds both.
    Octet best_gain = 0.0F;
    NEARFIELD_UNROLL
    for (int round = 0; round < rounds; ++round) {
      if (round * Width >= count) break;
      const int i = lesser(round * Width + warp_.lane, count - 1);
      distances[round] = measure(i);
      best_gain = greater(best_gain, tagged(witnesses.squared() - distances[round], place_bits, i));
    }

    int own_gain = 0;
    const auto improve = [&](int part, int gain) {
      if (gain <= place_bits) return;
      const Witness witness = witness_on(tree_, triangle_of(gain & place_bits), parts.centre(part));
      if (squared_length(witness.point - parts.centre(part)) < witnesses.squared()[part]) {
        witnesses.set(part, witness, parts, band_);
      }
    };
    warp_.sync();
    NEARFIELD_UNROLL
    for (int part = 0; part < 8; ++part) {
      const int gain = warp_.greatest(same_bits<int>(best_gain[part]));
      if (Width == 1) improve(part, gain);
      if (warp_.lane == part) own_gain = gain;
    }
    if (Width > 1) improve(warp_.lane, own_gain);
    warp_.sync();

    NEARFIELD_UNROLL
    for (int round = 0; round < rounds; ++round) {
      if (round * Width >= count) break;
      judge(round * Width + warp_.lane, distances[round]);
    }
    warp_.sync();
  }

  /// Adds `entry` of each lane that says `yes` to the end of a list, in the order of the lanes.
  template <class Entry>
  NEARFIELD_INLINE void append(bool yes, const Entry& entry, Entry* list, int& end,
                               int wrap = -1) const {
    const std::uint64_t votes = warp_.vote(yes);
    // A CPU writes in any case, which is cheaper than guessing a branch wrong.
    if (yes || Width == 1) list[(end + warp_.rank(votes)) & wrap] = entry;
    end += warp_.count(votes);
  }

  /// Block to bricks: opens the tree level by level. Returns the length of scratch_.leaves.
  NEARFIELD_INLINE int list_leaves() {
    constexpr int wrap = Sizes::block_leaves - 1;
    const Parts parts = parts_of<block_side>({0, 0, 0});
    const Vec3<Octet> centres = parts.centres<Octet>();
    Witnesses<Octet>& witnesses = scratch_.of_bricks;
    for (int part = warp_.lane; part < 8; part += Width) {
      witnesses.set(part, witness_on(tree_, 0, parts.centre(part)), parts, band_);
    }
    if (warp_.lane == 0) scratch_.queue[0] = tree_.nodes[0].children;
    warp_.sync();

    int leaves = 0;
    bool oversized = false;
    for (int head = 0, tail = 1; head < tail;) {
      const int opened = lesser(tail - head, Sizes::batch / arity);
      // A root that is a leaf has the "children" 0, and is the only candidate.
      const int count = tree_.nodes[0].is_leaf() ? 1 : arity * opened;
      if (greater(leaves, tail - head) + count >= Sizes::block_leaves) return too_many;
      const auto node = [&](int i) -> const Node& {
        return tree_.nodes[scratch_.queue[(head + i / arity) & wrap] + i % arity];
      };
      COUNT(nodes, count);
      COUNT(node_batches, 1);
      sift(
          witnesses, parts, count, [&](int i) { return squared_bound(Node(node(i)), centres); },
          [&](int i) { return node(i).first + node(i).count / 2; },
          [&](int i, const Octet& bound) {
            const Node candidate = node(lesser(i, count - 1));
            const unsigned bricks =
                witnesses.may_need(bound, candidate.diamond, parts) & witnesses.may_reach(bound);
            const bool kept = bricks != 0 && i < count;
            const ListedLeaf leaf{candidate.first, static_cast<std::uint16_t>(candidate.count),
                                  static_cast<std::uint16_t>(bricks)};
            append(kept && candidate.is_leaf(), leaf, scratch_.leaves, leaves);
            append(kept && !candidate.is_leaf(), candidate.children, scratch_.queue, tail, wrap);
            oversized |= candidate.is_leaf() & (candidate.count > tuning::leaf_size);
          });
      head += opened;
    }
    COUNT(leaves, leaves);
    return warp_.vote(oversized) != 0 ? too_many : leaves;
  }

  /// Spells out the triangles of a brick's leaves. Returns the length of scratch_.triangles.
  NEARFIELD_INLINE int list_triangles(int brick, int leaves) {
    int total = 0;
    for (int first = 0; first < leaves; first += Width) {
      const int i = first + warp_.lane;
      const ListedLeaf leaf = i < leaves ? scratch_.leaves[i] : ListedLeaf{};
      const int count = (leaf.bricks >> brick & 1) * leaf.count;
      const int end = total + warp_.running_sum(count);
      total = warp_.from(end, Width - 1);
      if (total > Sizes::brick_triangles) break;
      NEARFIELD_UNROLL
      for (int k = 0; k < tuning::leaf_size; ++k) {
        if (k < count || Width == 1) scratch_.triangles[end - count + k] = leaf.first + k;
      }
    }
    warp_.sync();
    return total > Sizes::brick_triangles ? too_many : total;
  }

  /// Brick to cells, and cells to samples, a batch of triangles at a time.
  NEARFIELD_INLINE void answer_brick(int brick, int triangles) {
    const Vec3i corner = octant(brick) * brick_side;
    const Parts parts = parts_of<brick_side>(corner);
    const Vec3<Octet> centres = parts.centres<Octet>();
    Witnesses<Octet>& witnesses = scratch_.of_cells;
    for (int part = warp_.lane; part < 8; part += Width) {
      witnesses.set(part, scratch_.of_bricks.get(brick), parts, band_);
    }
    warp_.sync();
    COUNT(bricks, 1);
    COUNT(triangles, triangles);

    const int first_cell = warp_.lane / lanes_per_cell;
    Best best[cells_per_lane];
    for (Best& cell : best) cell = Best(band_ * band_);
    for (int first = 0; first < triangles; first += Sizes::batch) {
      const int* batch = scratch_.triangles + first;
      const int count = lesser(triangles - first, Sizes::batch);
      int lengths[8] = {};
      sift(
          witnesses, parts, count,
          [&](int i) { return squared_distance(Triangle(tree_.triangles[batch[i]]), centres); },
          [&](int i) { return batch[i]; },
          [&](int i, const Octet& distance) {
            const Diamond diamond = tree_.diamonds[batch[lesser(i, count - 1)]];
            const unsigned cells = witnesses.may_need(distance, diamond, parts);
            NEARFIELD_UNROLL
            for (int cell = 0; cell < 8; ++cell) {
              append(i < count && (cells >> cell & 1) != 0, static_cast<std::uint16_t>(i),
                     scratch_.cell_lists[cell], lengths[cell]);
            }
          });
      COUNT(rounds, (count + 31) / 32);
      COUNT(batches, 1);
#ifdef COUNTING
      {
        int m = 0;
        for (int c = 0; c < 8; ++c) {
          m = greater(m, lengths[c]);
          COUNT(pairs, lengths[c]);
        }
        COUNT(finals, (m + 3) / 4);
      }
#endif
      for (int k = 0; k < cells_per_lane; ++k) {
        const int cell = first_cell + k;
        measure_cell(corner + octant(cell) * 2, batch, scratch_.cell_lists[cell],
                     pick(lengths, cell), best[k]);
      }
      warp_.sync();
    }
    for (int k = 0; k < cells_per_lane; ++k)
      store_cell(corner + octant(first_cell + k) * 2, best[k]);
  }

  /// values[i], without an address: that would move a GPU thread's array out of its registers.
  template <class Eight>
  NEARFIELD_INLINE static auto pick(const Eight& values, int i) {
    if constexpr (Width == 1) return values[i];
    auto value = values[0];
    NEARFIELD_UNROLL
    for (int k = 1; k < 8; ++k) value = i == k ? values[k] : value;
    return value;
  }

  /// The lanes of a cell share out its list.
  NEARFIELD_INLINE void measure_cell(const Vec3i& corner, const int* batch,
                                     const std::uint16_t* list, int length, Best& best) const {
    const Vec3<Octet> samples = parts_of<2>(corner).template centres<Octet>();
    for (int k = warp_.lane % lanes_per_cell; k < length; k += lanes_per_cell) {
      const int triangle = batch[list[k]];
      best.offer(squared_distance(Triangle(tree_.triangles[triangle]), samples),
                 [&](int) { return tree_.names[triangle]; });
    }
  }

  /// The lanes of a cell pool what they found, and share out the writing.
  NEARFIELD_INLINE void store_cell(const Vec3i& corner, Best& best) const {
    NEARFIELD_UNROLL
    for (int step = 1; step < lanes_per_cell; step *= 2) {
      Best other;
      NEARFIELD_UNROLL
      for (int i = 0; i < 8; ++i) {
        other.squared.set(i, warp_.from(best.squared[i], warp_.lane ^ step));
        if (Named) other.name[i] = warp_.from(best.name[i], warp_.lane ^ step);
      }
      best.offer(other.squared, [&](int i) { return other.name[i]; });
    }
    const Window& window = search_.samples.window;
    NEARFIELD_UNROLL
    for (int k = 0; k < 8 / lanes_per_cell; ++k) {
      const int i = k * lanes_per_cell + warp_.lane % lanes_per_cell;
      const Vec3i local = corner_ + corner + octant(i);
      if (!within(local, window.shape)) continue;
      search_.results.store(window.offset(local), pick(best.squared, i),
                            Named ? pick(best.name, i) : 0);
    }
  }

  const Search& search_;
  const TightTree& tree_;
  Warp<Width> warp_;
  Scratch& scratch_;
  Vec3i corner_;  ///< in the window
  float band_;
};

}  // namespace nearfield::detail
