// A tree of the shadows that faces cast along x. It finds the faces that a row may cross.
#pragma once

#include <cstdint>

#include "kernels/sign/face_runs.hpp"

namespace nearfield::detail {

/// A full tree with eight children to a node, numbered as in a heap: those of n start at 8 n + 1.
/// The inner nodes come first. It needs no links, and a walk finds its way back up.
struct EightWayHeap {
  int leaves = 0;
  int inner = 1;
  int first_deepest = 1;  ///< the first number on the last level

  EightWayHeap() = default;
  explicit EightWayHeap(int count) : leaves(count), inner(max(1, divide_up(count - 1, 7))) {
    while (first_deepest < inner) first_deepest = 8 * first_deepest + 1;
  }

  /// A leaf's place from left to right. Those on the last level come before those above it.
  NEARFIELD_INLINE int place_of(int leaf) const {
    return leaf >= first_deepest ? leaf - first_deepest : leaf - first_deepest + leaves;
  }
};

/// Up to twelve bytes in registers. A tree of 2^30 leaves needs nine.
class ByteStack {
 public:
  NEARFIELD_INLINE void push(unsigned byte) {
    older_ = older_ << 8 | static_cast<std::uint32_t>(newer_ >> 56);
    newer_ = newer_ << 8 | byte;
  }
  NEARFIELD_INLINE unsigned pop() {
    const unsigned byte = newer_ & 255;
    newer_ = newer_ >> 8 | std::uint64_t{older_} << 56;
    older_ >>= 8;
    return byte;
  }
  NEARFIELD_INLINE bool has_any_bit() const { return (newer_ | older_) != 0; }

 private:
  std::uint64_t newer_ = 0;
  std::uint32_t older_ = 0;
};

struct ShadowTree {
  EightWayHeap heap;
  const EightShadows* children;  ///< of each inner node, measured from `origin`
  const FaceRun* runs;           ///< of the leaves, by their numbers less `heap.inner`
  Vec3d origin;                  ///< among the faces, wherever outliers lie

  /// Visits the runs that the row through `point` may cross, from `from` to `to` in x.
  template <class Visit>
  NEARFIELD_INLINE void for_each_run(const Vec3d& point, double from, double to,
                                     const Visit& visit) const {
    const RowPart row{static_cast<float>(from - origin.x), static_cast<float>(to - origin.x),
                      static_cast<float>(point.y - origin.y),
                      static_cast<float>(point.z - origin.z)};
    int node = 0;
    unsigned due = children[0].met_by(row);  // a bit for each child that is still to be visited
    ByteStack due_above;                     // the same for each ancestor
    while (due != 0 || due_above.has_any_bit()) {
      // Leaves are gathered first. Else the lanes of a warp would each visit theirs alone.
      constexpr int most_leaves = 16;
      int leaves[most_leaves];
      int count = 0;
      while (count < most_leaves && (due != 0 || due_above.has_any_bit())) {
        for (; due == 0; node = (node - 1) / 8) due = due_above.pop();
        const int child = 8 * node + 1 + highest_bit(due);
        due ^= 1U << highest_bit(due);
        if (child >= heap.inner) {
          leaves[count++] = child - heap.inner;
        } else {
          due_above.push(due);
          node = child;
          due = children[node].met_by(row);
        }
      }
      for (int i = 0; i < count; ++i) visit(runs[leaves[i]]);
    }
  }
};

}  // namespace nearfield::detail
