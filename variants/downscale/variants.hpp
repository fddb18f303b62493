// The table of downscale variants. A new variant is one header and one row here.
#pragma once

#include "variants/downscale/flat.hpp"
#include "variants/downscale/hierarchical.hpp"
#include "variants/downscale/team.hpp"
#include "variants/downscale/team_tuned.hpp"
#include "variants/table.hpp"

namespace nearfield::detail::downscale {

/// The first is the reference, and the last the fastest.
template <class Exec, class Sample>
VariantTable<Exec, Planes<Sample>> variants() {
  return {{"flat", "flat", "an output sample to a thread", shrink_flat<Exec, Sample>},
          {"hierarchical",
           "hierarchical",
           "rows over threads; lanes sum down, then across",
           shrink_hierarchical<Exec, Sample>,
           {4, BackendTraits<Exec>::warp_width}},
          {"team",
           "team",
           "the team stages a tile in scratch, and reads from there",
           shrink_team<Exec, Sample>,
           {256, 1}},
          {"team-tuned",
           "team",
           "16-byte loads; a thread runs down a column, its weights in registers",
           shrink_team_tuned<Exec, Sample>,
           {128, 1}}};
}

}  // namespace nearfield::detail::downscale
