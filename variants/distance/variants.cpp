// The table of distance variants. A new variant is one header and one row here.
#include "variants/distance/brute_flat.hpp"
#include "variants/distance/brute_hierarchical.hpp"
#include "variants/distance/brute_team.hpp"
#include "variants/distance/lbvh_flat.hpp"
#include "variants/distance/solver.hpp"
#include "variants/distance/tree_flat.hpp"
#include "variants/distance/tree_hierarchical.hpp"
#include "variants/distance/tree_team.hpp"

namespace nearfield::detail {

template <class Exec>
const std::vector<DistanceVariant<Exec>>& distance_variants() {
  constexpr MemoryUse list{80, 0};
  constexpr MemoryUse lbvh{160, 0};
  constexpr MemoryUse obb{280, 30};
  constexpr MemoryUse with_cones{330, 30};
  static const std::vector<DistanceVariant<Exec>> table{
      {{"brute-flat", "flat", "every triangle for every sample", list},
       make_solver<Exec, BruteFlat>},
      {{"brute-team", "team", "the team stages tiles of triangles in scratch", list},
       make_solver<Exec, BruteTeam>},
      {{"brute-hierarchical", "hierarchical", "samples over threads, triangles over lanes", list},
       make_solver<Exec, BruteHierarchical>},
      {{"lbvh-flat", "flat", "the textbook tree of axis-aligned boxes", lbvh},
       make_solver<Exec, LbvhFlat>},
      {{"tree-flat", "flat", "oriented boxes; each sample climbs from its brick's seed", obb},
       make_solver<Exec, TreeFlat>},
      {{"tree-team", "team", "a brick walks as one packet, with its stack in scratch", obb},
       make_solver<Exec, TreeTeam>},
      {{"tree-hierarchical", "hierarchical", "cull once for a block, then for its bricks and cells",
        with_cones},
       make_solver<Exec, TreeHierarchical>},
  };
  return table;
}

#define NEARFIELD_INSTANTIATE(Exec) \
  template const std::vector<DistanceVariant<Exec>>& distance_variants<Exec>();
NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_INSTANTIATE)

}  // namespace nearfield::detail
