// Deciding what each sheet is, by which of its sides can be seen from outside. Takayama and others
// (2014) orient faces by rays in this way.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/sign/rule.hpp"
#include "library/sign/sheet.hpp"

namespace nearfield::detail {

enum class SheetRole : std::uint8_t {
  skin,        ///< One side is outside.
  thin,        ///< Both sides are, as for a ground plane.
  hidden,      ///< Neither is: it bounds a cavity, or is an inner wall.
  inner_wall,  ///< A hidden sheet that is plainly the latter.
  void_wall,   ///< One that bounds a void among the regions of a multi-region mesh.
  part,        ///< One that belongs to a closed assembly of solids.
};

struct SheetVerdicts {
  // For each sheet:
  std::vector<SheetRole> roles;
  std::vector<std::int8_t> weights;  ///< 1 to keep it, -1 to turn it over, 0 to leave it out

  bool faces_outward = false;  ///< All that is kept does.
  bool encloses_nothing = false;
  std::int64_t nested_shells = 0;
};

SheetVerdicts judge_sheets(const std::vector<Sheet>& sheets, InsideRule rule, RayCaster& caster);

/// Its last step. Keeps the hidden sheets that bound cavities, and drops the inner walls.
void judge_hidden_sheets(const std::vector<Sheet>& sheets, InsideRule rule, RayCaster& caster,
                         SheetVerdicts& verdicts);

/// The hidden shells that have the inside on both their sides.
std::int64_t count_nested_shells(const std::vector<Sheet>& sheets, const SheetVerdicts& verdicts,
                                 RayCaster& caster);

}  // namespace nearfield::detail
