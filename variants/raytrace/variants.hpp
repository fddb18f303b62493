// The table of raytrace variants. A new variant is one header and one row here.
#pragma once

#include "variants/raytrace/flat.hpp"
#include "variants/raytrace/hierarchical.hpp"
#include "variants/raytrace/team.hpp"
#include "variants/table.hpp"

namespace nearfield::detail::raytrace {

/// The first is the reference.
template <class Exec>
VariantTable<Exec, Shot> variants() {
  return {
      {"flat", "flat", "a pixel to a thread, in the order of the rows", render_flat<Exec>},
      {"team", "team", "a tile to a team, with the stacks in scratch", render_team<Exec>, {64, 1}},
      {"hierarchical",
       "hierarchical",
       "samples on lanes, which walk the tree as one packet",
       render_hierarchical<Exec>,
       {2, BackendTraits<Exec>::warp_width}}};
}

}  // namespace nearfield::detail::raytrace
