// How the default variant answers samples that it cannot cull together: loose points, and the
// bricks of a grid whose lists would grow too long.
#pragma once

#include <cstdint>

#include "variants/distance/tree_flat.hpp"
#include "variants/distance/tree_team.hpp"

namespace nearfield::detail {

/// The samples of these bricks go different ways. That still pays in a packet of 8, but not of 32.
template <class Exec>
void walk_best(const Exec& exec, const Search& search, const int* seeds, const int* list,
               std::int64_t count) {
  if constexpr (BackendTraits<Exec>::is_gpu) {
    walk_singly(exec, search, seeds, list, count);
  } else {
    walk_packets(exec, search, seeds, list, count);
  }
}

template <class Exec>
void answer_points(const Exec& exec, const ObbTreeArrays<Exec>& arrays, const Query& query) {
  const auto bricks = SeededBricks<Exec>::find(exec, {query, arrays.view()});
  walk_best(exec, bricks.search, bricks.seeds.data(), nullptr, bricks.search.bricks());
}

}  // namespace nearfield::detail
