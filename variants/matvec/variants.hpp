// The table of matvec variants. A new variant is one header and one row here.
#pragma once

#include "variants/matvec/flat.hpp"
#include "variants/matvec/hierarchical.hpp"
#include "variants/matvec/hierarchical_bands.hpp"
#include "variants/matvec/team.hpp"
#include "variants/table.hpp"

#if defined(NEARFIELD_LINKS_KOKKOS_KERNELS) && __has_include(<KokkosBlas2_gemv.hpp>)
#include "variants/matvec/library.hpp"
#define NEARFIELD_HAS_GEMV
#endif

namespace nearfield::detail {

template <class Exec, class T>
VariantTable<Exec, Product<T>> variants_for(BackendTag<Exec>, const Product<T>&) {
  constexpr int warp = BackendTraits<Exec>::warp_width;
  VariantTable<Exec, Product<T>> table{
      {"flat", "flat", "a row to a thread", matvec_flat<Exec, T>},
      {"team",
       "team",
       "a row to a team, whose sums meet in scratch",
       matvec_team<Exec, T>,
       {128, 1}},
      {"hierarchical",
       "hierarchical",
       "rows over threads, columns over lanes",
       matvec_hierarchical<Exec, T>,
       {4, warp}},
      {"hierarchical-bands",
       "hierarchical",
       "several rows share each load of x; wide ones are cut into parts",
       matvec_hierarchical_bands<Exec, T>,
       {4, warp}}};
#if defined(NEARFIELD_HAS_GEMV)
  table.insert(table.begin(), {"library", "library", "KokkosBlas::gemv", matvec_library<Exec, T>});
#endif
  return table;
}

}  // namespace nearfield::detail
