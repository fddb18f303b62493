// A row to a thread. The threads of a warp read a whole row apart, which only suits short rows.
#pragma once

#include "kernels/matvec/product.hpp"
#include "portability/loops.hpp"

namespace nearfield::detail {

template <class Exec, class T>
void matvec_flat(const Exec& exec, const Product<T>& product) {
  Kokkos::parallel_for(
      "nearfield::matvec::flat", range(exec, product.rows),
      KOKKOS_LAMBDA(std::int64_t row) { product.y[row] = static_cast<T>(product.row_sum(row)); });
}

}  // namespace nearfield::detail
