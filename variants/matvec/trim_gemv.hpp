// In Kokkos Kernels 3.4, one call of gemv compiles over forty kernels for each type and backend,
// one for every transposition and scaling, which takes nvcc minutes. This keeps only the library's
// kernel that our call reaches, with its 64-bit indices. A vendor's BLAS and the
// library's precompiled kernels are other specialisations, and stay in force.
#pragma once

#include <KokkosBlas2_gemv.hpp>
#include <cstdint>
#include <stdexcept>

namespace KokkosBlas::Impl {

template <class T, class Device, class Traits, class X, class Y>
struct GEMV<Kokkos::View<const T**, Kokkos::LayoutRight, Device, Traits>, X, Y, false, false> {
  using A = Kokkos::View<const T**, Kokkos::LayoutRight, Device, Traits>;

  static void gemv(const char mode[], T alpha, const A& a, const X& x, T beta, const Y& y) {
    if (mode[0] != 'N' || alpha != 1 || beta != 0) throw std::logic_error("gemv is only y = A x");
    using Policy = Kokkos::RangePolicy<typename A::execution_space, std::int64_t>;
    Kokkos::parallel_for("KokkosBlas::gemv[SingleLevel]", Policy(0, a.extent(0)),
                         SingleLevelNontransposeGEMV<A, X, Y, 1, 0, std::int64_t>(1, a, x, 0, y));
  }
};

}  // namespace KokkosBlas::Impl
