// The table of transpose variants. A new variant is one header and one row here.
#pragma once

#include "variants/table.hpp"
#include "variants/transpose/flat.hpp"
#include "variants/transpose/hierarchical.hpp"
#include "variants/transpose/hierarchical_squares.hpp"
#include "variants/transpose/team.hpp"
#include "variants/transpose/team_tuned.hpp"

namespace nearfield::detail {

template <class Exec, class T>
VariantTable<Exec, Transposition<T>> variants_for(BackendTag<Exec>, const Transposition<T>&) {
  return {
      {"flat", "flat", "coalesced reads, strided writes", transpose_flat<Exec, T>},
      {"hierarchical",
       "hierarchical",
       "a tile's rows over threads, their elements over lanes",
       transpose_hierarchical<Exec, T>,
       {32, 8}},
      {"team", "team", "a team turns a padded tile in scratch", transpose_team<Exec, T>, {128, 1}},
      {"hierarchical-squares",
       "hierarchical",
       "each lane turns a small square in its registers",
       transpose_hierarchical_squares<Exec, T>,
       {16, 8}},
      {"team-tuned",
       "team",
       "wider tiles and unrolled loops; a CPU prefetches and streams",
       transpose_team_tuned<Exec, T>,
       {128, 1}}};
}

}  // namespace nearfield::detail
