// A few points, one after the other on the calling thread. Sorting them, filling up a brick and
// waking other threads would take longer than their searches.
#pragma once

#include "kernels/distance/refining_walk.hpp"
#include "variants/distance/vector_kernels.hpp"

namespace nearfield::detail {

inline void answer_lone_points(const Search& search) {
  const auto walk = vector_kernels<DistanceKernels>().walk_point;
  for (int i = 0; i < search.samples.count(); ++i) {
    walk(search, i);
    if (!search.doubts(i)) continue;
    Search one = search;
    one.samples = Samples::list(search.samples.points, 1);
    one.point_order = &i;
    refine_alone(one, 0, 0);
  }
}

}  // namespace nearfield::detail
