// Finding, for each of a cube's eight parts, the candidate of a batch that seems to beat its
// witness by most.
#pragma once

#include "kernels/distance/tuning.hpp"
#include "kernels/distance/witness.hpp"

namespace nearfield::detail {

/// Each lane, or each element of a `Real`, keeps the best of its own candidates until the end.
template <class Real>
class Gains {
 public:
  /// For candidates whose squared distances from the centres seem to be these `estimates`. `place`
  /// is the first element's in the batch.
  template <bool IsOnlyCall = false>
  NEARFIELD_INLINE void add(const Witnesses& witnesses, const Real (&estimates)[8], int place) {
    for_each_part([&](int part) {
      const Real gain = numbered(witnesses.squared(part) - estimates[part], place_bits, place);
      best_[part] = IsOnlyCall ? gain : max(best_[part], gain);
    });
  }

  /// One lane calls visit(part, place) for each part whose greatest gain is over `least`.
  template <int Width, class Visit>
  NEARFIELD_INLINE void for_each_best(const Warp<Width>& warp, float least,
                                      const Visit& visit) const {
    Real most = 0.0F;
    for_each_part([&](int part) { most = max(most, best_[part]); });
    if (warp.vote(!all_at_most(most, least)) == 0) return;
    warp.sync();
    // Positive floats are in the order of their bits, and a warp can find the greatest of integers.
    int greatest[8];
    for_each_part([&](int part) {
      greatest[part] = warp.reduce_max(bit_cast<int>(greatest_element(best_[part])));
    });
    NEARFIELD_KEEP_ROLLED
    for (int part = warp.lane; part < 8; part += Width) {
      const int best = pick(greatest, part);
      if (best > place_bits && bit_cast<float>(best) > least) visit(part, best & place_bits);
    }
    warp.sync();
  }

 private:
  /// The low bits of a gain carry its candidate's place, so that one maximum finds both.
  static constexpr int place_bits = tuning::longest_batch - 1;

  Real best_[8] = {0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F};
};

}  // namespace nearfield::detail
