#include "library/sign/whole_mesh.hpp"

namespace nearfield::detail {
namespace {

/// A scrap that floats just above a terrain sees the sky on one side, as the skin of a house does.
/// But it is flat.
bool is_skin_a_scrap(const std::vector<Sheet>& sheets, const std::vector<SheetRole>& roles) {
  double area = 0;
  double skin = 0;
  Vec3d vector_area{};
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    area += sheets[i].area;
    if (roles[i] != SheetRole::skin) continue;
    if (!sheets[i].height_field) return false;
    skin += sheets[i].area;
    vector_area = vector_area + sheets[i].vector_area();
  }
  return skin < 0.01 * area && length(vector_area) > 0.98 * skin;
}

}  // namespace

bool is_open_room(const std::vector<Sheet>& sheets, const std::vector<SkyView>& sky,
                  const std::vector<SheetRole>& roles) {
  double walls = 0;
  double walls_from_within = 0;
  Vec3d walls_normal{};
  double furniture = 0;
  double in_plain_view = 0;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    if (roles[i] == SheetRole::thin) continue;
    const double front = sky[i].share(sky[i].front);
    if (sky[i].outward() < 0) {
      walls += sheets[i].area;
      walls_from_within += sheets[i].area * front;
      walls_normal = walls_normal + sheets[i].vector_area();
    } else if (sky[i].back < Escapes::alike * sky[i].front) {
      (front > 0.6 ? in_plain_view : furniture) += sheets[i].area;
    }
  }
  return furniture > 0.01 * walls && in_plain_view < 0.02 * walls &&
         walls_from_within > 0.02 * walls && length(walls_normal) < 0.6 * walls;
}

Vec3d common_front(const std::vector<Sheet>& sheets) {
  double area = 0;
  Vec3d sum{};
  for (const Sheet& sheet : sheets) {
    area += sheet.area;
    sum = sum + sheet.vector_area();
  }
  return length(sum) > 0.1 * area ? sum * (1 / length(sum)) : Vec3d{};
}

bool encloses_nothing(const std::vector<Sheet>& sheets, const std::vector<SkyView>& sky,
                      const std::vector<SheetRole>& roles, const Vec3d& front) {
  if (is_skin_a_scrap(sheets, roles)) return true;
  std::size_t seen = 0;
  std::size_t skins = 0;
  std::size_t walls = 0;
  double area = 0;
  double shadow = 0;  // along `front`
  double above = 0;   // the area that sees the sky from that side
  double below = 0;
  bool height_field = true;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    const Sheet& sheet = sheets[i];
    const SkyView& view = sky[i];
    if (sheet.faces == 0) continue;
    seen += view.more() > 0 ? 1 : 0;
    if (roles[i] == SheetRole::skin) {
      // A few rays from a small piece of terrain may make it look like a wall by chance.
      if (sheet.holds_volume() || (4 * view.fewer() < view.more() && view.rays >= 32)) return false;
      skins += 1;
      walls += view.fewer() == 0 && view.share(view.more()) > 0.4 ? 1 : 0;
    }
    const double facing = dot(vec_cast<double>(sheet.mean_normal), front);
    area += sheet.area;
    shadow += sheet.area * abs(facing);
    above += sheet.area * view.share(facing < 0 ? view.back : view.front);
    below += sheet.area * view.share(facing < 0 ? view.front : view.back);
    height_field = height_field && sheet.height_field && abs(facing) > 0.2;
  }
  if (skins == 0) return true;
  if (16 * walls > seen) return false;
  return (height_field && shadow > 0.65 * area) ||
         (shadow > 0.4 * area && min(above, below) > Escapes::alike * max(above, below));
}

}  // namespace nearfield::detail
