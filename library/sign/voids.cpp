#include "library/sign/voids.hpp"

#include <algorithm>

namespace nearfield::detail {
namespace {

struct Region {
  int walls = 0;
  int facing_in = 0;
  std::int64_t faces = 0;
  double area = 0;
  Vec3d vector_area{};
  bool is_buried = true;  ///< None of its walls is skin, or ends freely.

  /// The rays may have found only some of its walls, and then those do not close.
  bool is_enclosed() const { return is_buried && length(vector_area) < 1e-3 * area; }
};

/// 1 if the file's skin all faces outward, -1 if it all faces inward, and else 0.
std::int8_t way_of_skin(const std::vector<Sheet>& sheets, const std::vector<SkyView>& sky) {
  bool is_outside[2] = {};
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    const auto [front, back] = sky[i].regions;
    if (front == back) continue;
    is_outside[0] = is_outside[0] || front == SkyView::outside;
    is_outside[1] = is_outside[1] || back == SkyView::outside;
  }
  return static_cast<std::int8_t>(int{is_outside[0]} - int{is_outside[1]});
}

/// `outer` is the side of each sheet that the file turns away from what is solid.
std::vector<Region> measure_regions(const std::vector<Sheet>& sheets,
                                    const std::vector<SkyView>& sky, int outer) {
  int last = 0;
  for (const SkyView& view : sky) last = std::max({last, view.regions[0], view.regions[1]});
  std::vector<Region> regions(last + 1);
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    const Sheet& sheet = sheets[i];
    const auto [front, back] = sky[i].regions;
    const bool is_buried = front != SkyView::outside && back != SkyView::outside &&
                           (sheet.attached || sheet.is_shell());
    for (int side = 0; side < 2; ++side) {
      Region& region = regions[sky[i].regions[side]];
      region.walls += 1;
      region.facing_in += side == outer ? 1 : 0;
      region.faces += sheet.faces;
      region.area += sheet.area;
      region.vector_area = region.vector_area + sheet.vector_area() * (side == 0 ? 1.0 : -1.0);
      region.is_buried = region.is_buried && is_buried;
    }
  }
  return regions;
}

}  // namespace

std::vector<std::int8_t> find_walls_of_voids(const std::vector<Sheet>& sheets,
                                             const std::vector<SkyView>& sky) {
  std::vector<std::int8_t> weights(sheets.size());
  const std::int8_t way = way_of_skin(sheets, sky);
  if (way == 0) return weights;
  const int outer = way > 0 ? 0 : 1;
  const std::vector<Region> regions = measure_regions(sheets, sky, outer);

  bool any_is_close = false;
  int most_walls = 0;  // of a full region
  for (const Region& region : regions) {
    if (!region.is_enclosed() || region.facing_in == region.walls) continue;
    any_is_close = any_is_close || 2 * region.facing_in > region.walls;
    most_walls = std::max(most_walls, region.walls);
  }
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    const Region& region = regions[sky[i].regions[outer]];
    // One tetrahedron in sixteen has all its faces turned inward.
    const bool may_be_chance =
        region.faces <= 4 || (any_is_close && region.walls <= 2 * most_walls);
    if (region.is_enclosed() && region.facing_in == region.walls && !may_be_chance)
      weights[i] = way;
  }
  return weights;
}

}  // namespace nearfield::detail
