// The table of closest-pair variants. A new variant is one header and one row here.
#pragma once

#include "variants/closest_pair/brute_flat.hpp"
#include "variants/closest_pair/brute_hierarchical.hpp"
#include "variants/closest_pair/brute_team.hpp"
#include "variants/closest_pair/grid_flat.hpp"
#include "variants/table.hpp"

namespace nearfield::detail {

template <class Exec, class T>
VariantTable<Exec, PairSearch<T>> variants_for(BackendTag<Exec>, const PairSearch<T>&) {
  return {{"brute-flat", "flat", "all pairs, eight points to a thread",
           closest_pair_brute_flat<Exec, T>},
          {"brute-team",
           "team",
           "the team stages tiles of points in scratch",
           closest_pair_brute_team<Exec, T>,
           {128, 1}},
          {"brute-hierarchical",
           "hierarchical",
           "points over threads, their partners over lanes",
           closest_pair_brute_hierarchical<Exec, T>,
           {8, BackendTraits<Exec>::warp_width}},
          {"grid-flat", "flat", "a hashed grid, as fine as a sample's closest pair",
           closest_pair_grid_flat<Exec, T>}};
}

}  // namespace nearfield::detail
