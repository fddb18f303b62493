// The table of discretize variants. A new variant is one header and one row here.
#pragma once

#include "variants/discretize/flat.hpp"
#include "variants/discretize/flat_packs.hpp"
#include "variants/discretize/hierarchical.hpp"
#include "variants/discretize/team.hpp"
#include "variants/discretize/team_diagonals.hpp"
#include "variants/table.hpp"

namespace nearfield::detail {

template <class Exec>
VariantTable<Exec, Wave> variants_for(BackendTag<Exec>, const Wave&) {
  constexpr int warp = BackendTraits<Exec>::warp_width;
  return {{"strided", "flat", "neighbouring threads write rows apart",
           discretize_flat<Exec, WriteOrder::strided>},
          {"flat", "flat", "neighbouring threads write side by side",
           discretize_flat<Exec, WriteOrder::coalesced>},
          {"team",
           "team",
           "a tile to a team, whose threads share each row",
           discretize_team<Exec>,
           {256, 1}},
          {"hierarchical",
           "hierarchical",
           "rows over threads, columns over lanes",
           discretize_hierarchical<Exec>,
           {8, warp}},
          {"flat-packs", "flat", "a thread stores 16 bytes at a time, in four rows",
           discretize_flat_packs<Exec>},
          {"team-diagonals",
           "team",
           "one sine for each diagonal of a tile, kept in scratch",
           discretize_team_diagonals<Exec>,
           {128, 1}}};
}

}  // namespace nearfield::detail
