#include "library/sign/sheet_roles.hpp"

#include <algorithm>
#include <optional>

#include "library/sign/surroundings.hpp"
#include "library/sign/voids.hpp"
#include "library/sign/whole_mesh.hpp"

namespace nearfield::detail {
namespace {

/// True if most of the unseen sheets between non-manifold edges are in the file twice.
bool are_walls_paired(const std::vector<Sheet>& sheets, const std::vector<SkyView>& sky) {
  std::int64_t balance = 0;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    if (sheets[i].attached && sky[i].guess == 0) balance += sheets[i].paired ? 1 : -1;
  }
  return balance > 0;
}

/// The role of a sheet that needs no second look.
std::optional<SheetRole> plain_role(const Sheet& sheet, const SkyView& sky, bool any_may_turn,
                                    bool walls_are_paired) {
  if (sheet.faces == 0) return SheetRole::inner_wall;
  if (sheet.is_outward_shell() && sky.back == 0 && !any_may_turn) {
    return sky.front > 0 ? SheetRole::skin : SheetRole::hidden;
  }
  if (sheet.is_shell() && sky.guess > 0) return SheetRole::skin;
  // Between the faces of a cracked soup some sky shows, and a second look would not tell more.
  const double leak = sheet.faces == 1 && sky.rays <= 16 ? 0.3 : 0.02;
  if (sky.share(sky.more()) > 0.5 && sky.fewer() <= leak * sky.more()) return SheetRole::skin;

  // Solids that touch each bring their copy of the wall between them, and then the walls of their
  // cavities are the single ones. A multi-region mesh has each wall once.
  if (sheet.attached && sky.guess == 0 && !sky.two_sided && !sheet.is_shell() &&
      !sheet.wraps_around() && sheet.paired == walls_are_paired) {
    return SheetRole::inner_wall;
  }
  return std::nullopt;
}

SheetRole role_of(const Sheet& sheet, const SkyView& sky, const Surroundings& around) {
  // Of a ground plane, the parts that nothing stands on decide. The eaves of a roof are too few to.
  if (!sheet.is_shell() && sky.fewer() > 0 && around.between.rays > 0.4 * around.escapes.rays &&
      around.between.fewer() > Escapes::alike * around.between.more() &&
      around.between.share(around.between.more()) > 0.25) {
    return SheetRole::thin;
  }
  const bool is_seen = sheet.holds_volume() || sky.guess != 0 || sky.more() > 0;
  if (!is_seen || around.escapes.more() == 0) return SheetRole::hidden;
  // Skin may be mostly buried, but where it is not, most rays are clear. Through a hole in the
  // skin, only a few are from any place.
  const int side = around.escapes.outward() > 0 ? 0 : 1;
  const bool exposed = around.sticks_out || around.clear[side] > 0.7 * around.near_clear[side];
  return exposed ? SheetRole::skin : SheetRole::hidden;
}

/// What lies in an inside-out part is inside out with it.
std::int8_t weight_of(const Sheet& sheet, SheetRole role, const Surroundings& around) {
  if (role == SheetRole::thin) return 0;
  if (role == SheetRole::skin) return around.escapes.outward();
  // That part may itself have been in doubt, and then the rays found it as it was read.
  if (sheet.holds_volume() && around.winding < -around.escapes.rays) return -1;
  // The few rays of a small piece may all happen to cross flipped faces of the skin.
  const double most = sheet.holds_volume() ? 0.5 : 0.8;
  return around.winding > 0 && around.turned > most * around.winding ? -1 : 1;
}

/// Hidden sheets face as the skin of their assembly does, if that agrees. Without skin they face as
/// most of their area does. A closed assembly then stays whole.
void orient_hidden_parts(const std::vector<Sheet>& sheets, SheetVerdicts& verdicts) {
  struct Assembly {
    bool keeps_skin = false;
    bool turns_skin = false;
    bool is_changed = false;  ///< What is kept of it no longer closes.
    double hidden_balance = 0;
  };
  std::vector<Assembly> assemblies(sheets.size());
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    Assembly& assembly = assemblies[sheets[i].assembly];
    const SheetRole role = verdicts.roles[i];
    if (sheets[i].back_to_back) {
      assembly.is_changed = assembly.is_changed || role == SheetRole::skin;
    } else if (role == SheetRole::skin) {
      (verdicts.weights[i] > 0 ? assembly.keeps_skin : assembly.turns_skin) = true;
    } else {
      assembly.is_changed = assembly.is_changed || role == SheetRole::thin;
      assembly.hidden_balance += sheets[i].area * verdicts.weights[i];
    }
  }
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    const Sheet& sheet = sheets[i];
    const Assembly& assembly = assemblies[sheet.assembly];
    const SheetRole role = verdicts.roles[i];
    const bool is_hidden = role == SheetRole::hidden || role == SheetRole::inner_wall;
    if (!is_hidden || !sheet.jointed || sheet.back_to_back) continue;
    if (assembly.keeps_skin && assembly.turns_skin) continue;
    const bool has_skin = assembly.keeps_skin || assembly.turns_skin;
    if (sheet.in_closed_assembly && !assembly.is_changed) {
      if (!sheet.is_shell()) verdicts.roles[i] = SheetRole::part;
      verdicts.weights[i] = (has_skin ? assembly.turns_skin : assembly.hidden_balance < 0) ? -1 : 1;
    } else if (assembly.turns_skin && role == SheetRole::hidden) {
      verdicts.weights[i] = -1;
    }
  }
}

SheetVerdicts assign_roles(const std::vector<Sheet>& sheets, const std::vector<SkyView>& sky,
                           RayCaster& caster) {
  const bool walls_are_paired = are_walls_paired(sheets, sky);
  const bool any_may_turn =
      std::any_of(sky.begin(), sky.end(), [](const SkyView& view) { return view.guess < 0; }) ||
      std::any_of(sheets.begin(), sheets.end(),
                  [](const Sheet& sheet) { return sheet.is_shell() && sheet.inward; });
  SheetVerdicts verdicts{std::vector<SheetRole>(sheets.size()),
                         std::vector<std::int8_t>(sheets.size())};
  std::vector<bool> in_doubt(sheets.size());
  const std::vector<std::int8_t> into_void = find_walls_of_voids(sheets, sky);
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    if (into_void[i] != 0 && !walls_are_paired && !sheets[i].is_shell()) {
      verdicts.roles[i] = SheetRole::void_wall;
      verdicts.weights[i] = into_void[i];
      continue;
    }
    const auto role = plain_role(sheets[i], sky[i], any_may_turn, walls_are_paired);
    in_doubt[i] = !role;
    verdicts.roles[i] = role.value_or(SheetRole::hidden);
    verdicts.weights[i] = role == SheetRole::inner_wall ? 0 : sky[i].outward();
  }
  const std::vector<Surroundings> around = look_through_solids(sheets, sky, in_doubt, caster);
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    if (!in_doubt[i]) continue;
    verdicts.roles[i] = role_of(sheets[i], sky[i], around[i]);
    verdicts.weights[i] = weight_of(sheets[i], verdicts.roles[i], around[i]);
  }
  return verdicts;
}

}  // namespace

SheetVerdicts judge_sheets(const std::vector<Sheet>& sheets, InsideRule rule, RayCaster& caster) {
  const std::vector<SkyView> sky = look_at_sky(sheets, caster);
  SheetVerdicts verdicts = assign_roles(sheets, sky, caster);
  if (is_open_room(sheets, sky, verdicts.roles)) {
    for (std::size_t i = 0; i < sheets.size(); ++i) {
      verdicts.weights[i] = verdicts.roles[i] == SheetRole::thin ? 0 : 1;
    }
    return verdicts;
  }

  const Vec3d front = common_front(sheets);
  verdicts.encloses_nothing = encloses_nothing(sheets, sky, verdicts.roles, front);
  if (verdicts.encloses_nothing) {
    for (std::size_t i = 0; i < sheets.size(); ++i) {
      verdicts.weights[i] = dot(vec_cast<double>(sheets[i].mean_normal), front) < -0.25 ? -1 : 1;
    }
  } else {
    verdicts.faces_outward = true;
    orient_hidden_parts(sheets, verdicts);
    judge_hidden_sheets(sheets, rule, caster, verdicts);
    if (rule == InsideRule::winding) {
      verdicts.nested_shells = count_nested_shells(sheets, verdicts, caster);
    }
  }
  return verdicts;
}

}  // namespace nearfield::detail
