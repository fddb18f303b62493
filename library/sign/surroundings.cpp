#include "library/sign/surroundings.hpp"

namespace nearfield::detail {

std::vector<Surroundings> look_through_solids(const std::vector<Sheet>& sheets,
                                              const std::vector<SkyView>& sky,
                                              const std::vector<bool>& in_doubt,
                                              RayCaster& caster) {
  RayCast cast{spread_probes(sheets, most_probes)};
  search_shells(sheets, cast.settings);
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    SheetSetting& setting = cast.settings[i];
    if (!in_doubt[i]) setting.probes = 0;
    setting.weight = sky[i].guess;
    if (sky[i].guess == 0 && !sky[i].two_sided && sheets[i].holds_volume()) setting.weight = 1;
    setting.opaque = sky[i].two_sided;
    setting.stops_own = in_doubt[i] && !sheets[i].height_field;
  }

  std::vector<Surroundings> all(sheets.size());
  const int rays = cast.rays_per_side;
  caster.cast(cast, [&](const ProbeCounts& probe) {
    Surroundings& around = all[probe.sheet];
    int clear[2] = {};
    int escapes[2] = {};
    for (int side = 0; side < 2; ++side) {
      for (int ray = 0; ray < rays; ++ray) {
        const RayCount& count = probe.sides[side][ray];
        around.winding += count.others;
        around.turned += count.turned;
        if (count.others != 0) continue;
        clear[side] += 1;
        // The hills of a terrain do not make it enclose anything.
        const bool stopped_by_own = count.own_hits != 0 && !sheets[probe.sheet].height_field;
        escapes[side] += count.opaque_hits == 0 && !stopped_by_own ? 1 : 0;
      }
      around.clear[side] += clear[side];
      around.near_clear[side] += clear[side] != 0 ? rays : 0;
    }
    const auto add_to = [&](Escapes& sum) {
      sum = {sum.rays + rays, sum.front + escapes[0], sum.back + escapes[1]};
    };
    add_to(around.escapes);
    if (escapes[0] != 0 && escapes[1] != 0) add_to(around.between);
    around.sticks_out = around.sticks_out || clear[0] + clear[1] == 2 * rays;
  });
  return all;
}

}  // namespace nearfield::detail
