// Whether one sample's results are right.
#pragma once

#include <cstdint>
#include <nearfield/miniapp/distance/question.hpp>
#include <nearfield/miniapp/distance/results.hpp>
#include <nearfield/miniapp/runner/record.hpp>

namespace nearfield::app {

/// What the reference says of a sample.
struct Expected {
  float distance;  ///< unsigned, and clamped to the band
  double winding;  ///< only if the field is signed
};

/// Compares element `at` of `results`, which belongs to `sample`. Errors are measured in units of
/// the mesh's diagonal plus the distance. Any face that ties for closest will do, so the one that
/// is named is judged by its own distance, in double precision.
void judge(const Question& question, std::int64_t sample, const Expected& expected,
           const Results& results, std::int64_t at, Verification& verification);

}  // namespace nearfield::app
