// Signs at loose points: each counts the crossings of its own row.
#pragma once

#include <cstdint>

#include "kernels/geometry/samples.hpp"
#include "kernels/sign/row_curve.hpp"
#include "kernels/sign/solid.hpp"
#include "variants/tree/morton_order.hpp"

namespace nearfield::detail {

/// `order` may be null.
template <class Exec>
void sign_in_order(const Exec& exec, const Solid& solid, const Vec3d* points, const int* order,
                   int count, float* distance) {
  Kokkos::parallel_for(
      "nearfield::sign::points", uneven_range(exec, count), KOKKOS_LAMBDA(int place) {
        const auto point_at = [&](int at) { return order != nullptr ? order[at] : at; };
        const int ahead = point_at(min(place + 4, count - 1));
        prefetch(points + ahead);
        prefetch(distance + ahead);
        const int i = point_at(place);
        if (solid.contains(points[i])) distance[i] = negated(distance[i]);
      });
}

/// Points whose rows are close walk the same nodes, so many are taken in the order of the `curve`.
/// A few need no sort and no memory.
template <class Exec>
void sign_points(const Exec& exec, const Solid& solid, const RowCurve& curve,
                 const Samples& samples, float* distance) {
  const int count = static_cast<int>(samples.count());
  const Vec3d* points = samples.points;
  if (count < (BackendTraits<Exec>::is_gpu ? 1 << 18 : 1 << 15) || solid.shell().faces() <= 4096) {
    return sign_in_order(exec, solid, points, nullptr, count, distance);
  }
  Arena<Exec> arena("nearfield::sign::sort", morton_order_bytes * count);
  KeyedValues<Exec> order{arena.template take<std::uint64_t>("nearfield::sign::keys", count),
                          arena.template take<int>("nearfield::sign::order", count)};
  Kokkos::parallel_for(
      "nearfield::sign::keys", range(exec, count), KOKKOS_LAMBDA(int i) {
        order.keys(i) = curve.key(points[i]);
        order.values(i) = i;
      });
  radix_sort(exec, order, RowCurve::bits, arena);
  sign_in_order(exec, solid, points, order.values.data(), count, distance);
  exec.fence();  // the order ends here
}

}  // namespace nearfield::detail
