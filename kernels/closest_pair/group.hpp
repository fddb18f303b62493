// The inner loop of all pairs: a few points stay in registers while the later ones stream past.
#pragma once

#include "kernels/closest_pair/pair.hpp"
#include "portability/pack.hpp"

namespace nearfield::detail {

constexpr int group_size = 8;

/// Consecutive points of a list. It keeps the least distance but not whose it is, which would take
/// half as many instructions again; only the winning group is searched for its pair.
template <class T>
class Group {
 public:
  /// The last point stands in for any beyond the list.
  NEARFIELD_INLINE Group(const PointList<T>& list, int number) : first_(number * group_size) {
    for (int k = 0; k < group_size; ++k) {
      const Point<T> point = list.points[min(first_ + k, list.count - 1)];
      x_[k] = point.x;
      y_[k] = point.y;
      least_[k] = INFINITY;
    }
    NEARFIELD_KEEP_ROLLED
    for (int j = first_ + 1; j < min(end(), list.count); ++j) {
      NEARFIELD_KEEP_ROLLED
      for (int i = first_; i < j; ++i) {
        least_[0] = min(least_[0], squared_distance(list.points[i], list.points[j]));
      }
    }
  }

  /// The first point after the group.
  NEARFIELD_INLINE int end() const { return first_ + group_size; }

  /// Meets every `step`th point from `last` down to `first`. Going down, the threads of a warp read
  /// the same point at the same time, although their groups end in different places.
  NEARFIELD_INLINE void meet(const Point<T>* points, int first, int last, int step = 1) {
    // Counted beforehand, so that the compiler can unroll the loop whatever the step.
    const int count = last < first ? 0 : (last - first) / step + 1;
    for (int met = 0; met < count; ++met) {
      const Point<T> other = points[last - met * step];
      NEARFIELD_KEEP_AS_VECTOR
      for (int k = 0; k < group_size; ++k) {
        least_[k] = min(least_[k], squared_distance(Point<T>{x_[k], y_[k]}, other));
      }
    }
  }

  /// The least squared distance within the group, or from it to a point that it has met.
  NEARFIELD_INLINE T least() const {
    T least = least_[0];
    for (int k = 1; k < group_size; ++k) least = min(least, least_[k]);
    return least;
  }

 private:
  int first_;
  T x_[group_size];
  T y_[group_size];
  T least_[group_size];
};

}  // namespace nearfield::detail
