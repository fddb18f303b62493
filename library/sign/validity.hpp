// Telling a closed mesh that is right as it stands from one that needs repair.
#pragma once

#include <cstdint>
#include <vector>

#include "library/sign/sheet.hpp"

namespace nearfield::detail {

struct MeshValidity {
  bool is_valid;
  std::int64_t nested_shells;
};

/// A closed mesh is valid if its winding number has one sign throughout, and each face has an
/// inside on at least one side. Any set of outward solids is, however they touch or overlap.
/// Rays do not see stitches, so in a mesh that `has_cracks` a few slip through.
MeshValidity check_validity(const std::vector<Sheet>& sheets, RayCaster& caster, bool has_cracks);

}  // namespace nearfield::detail
