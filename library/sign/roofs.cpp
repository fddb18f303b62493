#include "library/sign/roofs.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace nearfield::detail {

bool may_have_eaves(const std::vector<Sheet>& sheets, const BoundaryLoops& loops) {
  const auto is_shard = [&](const BoundaryEdge& edge) { return sheets[edge.sheet].faces == 1; };
  const auto is_roof_like = [&](const BoundaryEdge& edge) {
    return sheets[edge.sheet].may_be_roof();
  };
  return !std::all_of(loops.edges.begin(), loops.edges.end(), is_shard) &&
         std::any_of(loops.edges.begin(), loops.edges.end(), is_roof_like);
}

Roofs::Roofs(const std::vector<Sheet>& sheets, const std::vector<std::int8_t>& is_needed,
             const BoundaryLoops& loops, const std::vector<WallEnd>& tops)
    : is_roof_(sheets.size()), rests_on_(sheets.size()) {
  // For each sheet, the length of the edges that touch its back, and of those in whole loops.
  std::vector<double> on_walls(sheets.size());
  std::vector<double> on_loops(sheets.size());
  int first = 0;
  for (const int end : loops.ends) {
    double perimeter = 0;
    double covered = 0;
    Vec3d up{};
    for (int i = first; i < end; ++i) {
      perimeter += length(tops[i].up);
      up = up + tops[i].up;
      if (tops[i].roof < 0) continue;
      covered += length(tops[i].up);
      on_walls[tops[i].roof] += length(tops[i].up);
    }
    // The edges of a flat patch point all ways, and those of walls point up.
    if (covered > 0.9 * perimeter && length(up) > 0.3 * perimeter) {
      const int number = static_cast<int>(wall_loops_.size());
      std::vector<Vec3d> corners;
      for (int i = first; i < end; ++i) corners.push_back(tops[i].start);
      wall_loops_.emplace_back(std::move(corners), up);
      for (int i = first; i < end; ++i) {
        if (tops[i].roof < 0) continue;
        on_loops[tops[i].roof] += length(tops[i].up);
        std::vector<int>& beneath = rests_on_[tops[i].roof];
        if (beneath.empty() || beneath.back() != number) beneath.push_back(number);
      }
    }
    first = end;
  }

  for (std::size_t i = 0; i < sheets.size(); ++i) {
    // Where it may be the skin of something else too, it stays whole.
    const bool is_eaves = sheets[i].jointed ? is_needed[i] == 0 && on_walls[i] == 0
                                            : on_loops[i] > 0.95 * on_walls[i];
    is_roof_[i] = sheets[i].may_be_roof() && is_eaves ? 1 : 0;
  }
}

Overhang Roofs::eaves(const std::vector<RoofFace>& faces) const {
  std::map<int, std::vector<Facet>> roofs;
  for (const RoofFace& face : faces) roofs[face.sheet].push_back(face.facet);
  Overhang all;
  for (const auto& [sheet, roof] : roofs) {
    std::vector<const WallLoop*> walls;
    for (const int number : rests_on_[sheet]) walls.push_back(&wall_loops_[number]);
    const Overhang overhang = find_overhang(roof, walls);
    all.pieces.insert(all.pieces.end(), overhang.pieces.begin(), overhang.pieces.end());
    all.faces += overhang.faces;
  }
  return all;
}

}  // namespace nearfield::detail
