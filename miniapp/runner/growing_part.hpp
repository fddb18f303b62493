// When a part of a case is large enough for its time to be scaled to the whole.
#pragma once

#include "miniapp/runner/run.hpp"

namespace nearfield::app {

/// Judges parts that each have `growth` times the work of the one before. What a launch costs does
/// not grow with them, nor does a wait for a busy core, and scaling would multiply both.
class GrowingPart {
 public:
  GrowingPart(const Run& run, double growth)
      : allowance_(run.allowance.value_or(0)), shortest_(run.shortest_piece), growth_(growth) {}

  /// Call it with the time of each part in turn.
  bool is_enough(double seconds) {
    const double expected = growth_ * last_seconds_;
    const bool in_proportion = seconds > 0.8 * expected && seconds < 1.25 * expected;
    steps_in_proportion_ = in_proportion ? steps_in_proportion_ + 1 : 0;
    last_seconds_ = seconds;
    if (growth_ * seconds <= allowance_ || seconds < shortest_) return false;
    constexpr double beyond_any_wait = 0.25;
    return steps_in_proportion_ >= 2 || seconds > beyond_any_wait;
  }

 private:
  double allowance_;
  double shortest_;
  double growth_;
  double last_seconds_ = 0;
  int steps_in_proportion_ = 0;
};

}  // namespace nearfield::app
