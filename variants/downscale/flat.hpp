// An output sample to a thread, which reads what it covers a sample at a time.
#pragma once

#include "kernels/downscale/area.hpp"
#include "portability/md_range.hpp"

namespace nearfield::detail::downscale {

template <class Exec, class Sample>
void shrink_flat(const Exec& exec, const Planes<Sample>& planes) {
  using Policy = Kokkos::MDRangePolicy<Exec, FirstIndexFastest<3>, Kokkos::IndexType<int>>;
  const Scaling& scaling = planes.scaling;
  Kokkos::parallel_for(
      "nearfield::downscale::flat",
      Policy(exec, {0, 0, 0}, {scaling.x.to, scaling.y.to, planes.frames}, {64, 4, 1}),
      KOKKOS_LAMBDA(int column, int row, int frame) { planes.shrink(frame, row, column, 1); });
}

}  // namespace nearfield::detail::downscale
