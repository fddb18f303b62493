// How the lanes of a warp work together.
#pragma once

#include <cstdint>

#include "portability/instructions.hpp"

namespace nearfield::detail {

/// Threads that run in step: a warp of 32 or a wavefront of 64 on a GPU, a lone thread on a CPU.
/// All lanes must reach each call together.
template <int Width>
struct Warp {
  using Lanes = LaneInstructions<Width>;
  static constexpr int width = Width;
  int lane;

  /// A bit for each lane that says yes.
  NEARFIELD_INLINE std::uint64_t vote(bool yes) const { return Lanes::vote(yes); }

  /// The `value` of the lane `source`.
  template <class T>
  NEARFIELD_INLINE T from(T value, int source) const {
    return Lanes::from(value, source);
  }

  /// Makes each lane's writes to scratch visible to the others.
  NEARFIELD_INLINE void sync() const { Lanes::sync(); }

  /// The greatest `value` of any lane.
  NEARFIELD_INLINE int reduce_max(int value) const { return Lanes::reduce_max(value, lane); }

  /// The sum of `value` over this lane and those before it.
  NEARFIELD_INLINE int running_sum(int value) const { return Lanes::running_sum(value, lane); }

  /// How many of the lanes in `votes` come before this one.
  NEARFIELD_INLINE int rank(std::uint64_t votes) const {
    if constexpr (Width == 1) return 0;
    if constexpr (Width == 32) return count_bits(votes & ((1U << lane) - 1));
    return count_bits(votes & ((std::uint64_t{1} << lane) - 1));
  }
  NEARFIELD_INLINE int count(std::uint64_t votes) const {
    return Width == 1 ? static_cast<int>(votes) : count_bits(votes);
  }

  /// For the lanes that say `yes`: their places at the `end` of a list, which moves past them.
  NEARFIELD_INLINE int claim(bool yes, int& end) const {
    const std::uint64_t votes = vote(yes);
    const int place = end + rank(votes);
    end += count(votes);
    return place;
  }
  /// The same for `wanted` places in each lane. Returns the first of them.
  NEARFIELD_INLINE int claim_many(int wanted, int& end) const {
    const int past = end + running_sum(wanted);
    end = from(past, Width - 1);
    return past - wanted;
  }
};

}  // namespace nearfield::detail
