#include "library/sign/validity.hpp"

#include <algorithm>

#include "kernels/scramble.hpp"

namespace nearfield::detail {

MeshValidity check_validity(const std::vector<Sheet>& sheets, RayCaster& caster, bool has_cracks) {
  // On a closed mesh, one ray gives the winding number exactly.
  RayCast cast{spread_probes(sheets, most_probes)};
  search_shells(sheets, cast.settings);
  // Solids that touch cut each other into many small sheets, of which a sample will do.
  const std::size_t stride = 1 + sheets.size() / 8192;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    SheetSetting& setting = cast.settings[i];
    setting.weight = 1;
    if (sheets[i].is_outward_shell()) setting.probes = divide_up(setting.probes, 4);
    if (!sheets[i].is_shell() && setting.probes < 16 && scramble(i) % stride != 0)
      setting.probes = 0;
  }
  cast.rays_per_side = 1;
  cast.as_read = true;

  struct ValidityTally {
    int probes = 0;
    int negative = 0;  ///< with such a winding number on some side
    int positive = 0;
    int empty = 0;   ///< with nothing inside on either side
    int nested = 0;  ///< inside on both sides, and twice over on one
  };
  std::vector<ValidityTally> tallies(sheets.size());
  caster.cast(cast, [&](const ProbeCounts& probe) {
    const int front = probe.sides[0]->winding();
    const int back = probe.sides[1]->winding();
    ValidityTally& tally = tallies[probe.sheet];
    tally.probes += 1;
    tally.negative += std::min(front, back) < 0 ? 1 : 0;
    tally.positive += std::max(front, back) > 0 ? 1 : 0;
    tally.empty += front == 0 && back == 0 ? 1 : 0;
    tally.nested += front != 0 && back != 0 && front != back ? 1 : 0;
  });

  MeshValidity validity{true, 0};
  bool has_negative = false;
  bool has_positive = false;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    const ValidityTally& tally = tallies[i];
    const int slips = has_cracks && tally.probes > 1 ? 1 + tally.probes / 256 : 0;
    has_negative = has_negative || tally.negative > slips;
    has_positive = has_positive || tally.positive > slips;
    // A few may have fallen where a solid is thinner than the rays can tell.
    if (16 * (tally.empty - slips) > tally.probes) validity.is_valid = false;
    if (sheets[i].is_shell() && tally.nested > 0 && tally.nested == tally.probes) {
      validity.nested_shells += 1;
    }
  }
  if (has_negative && has_positive) validity.is_valid = false;
  return validity;
}

}  // namespace nearfield::detail
