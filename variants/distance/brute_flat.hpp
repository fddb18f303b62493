// Rung 1: a sample to a thread, and every triangle for every sample.
#pragma once

#include <cstdint>

#include "variants/distance/make_solver.hpp"

namespace nearfield::detail {

template <class Exec>
struct BruteFlat {
  using Structure = TriangleList<Exec>;
  static double cost(int triangles) { return triangles; }

  static void answer(const Exec& exec, const Structure& list, const Query& query) {
    const auto triangles = list.triangles;
    const int count = static_cast<int>(triangles.size());
    Kokkos::parallel_for(
        "nearfield::distance::brute_flat", range(exec, query.samples.count()),
        KOKKOS_LAMBDA(std::int64_t sample) {
          const Vec3f point = query.point(sample);
          Nearest<float> nearest(query.squared_reach());
          for (int t = 0; t < count; ++t) {
            const float squared = squared_distance(triangles(t), point, query.to_vertices);
            nearest.offer(squared, [&](int) { return t; });
          }
          query.results.counter.add(Test::triangle, count);
          query.store(sample, nearest.squared, nearest.id[0]);
        });
  }
};

}  // namespace nearfield::detail
