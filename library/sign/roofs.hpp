// Deciding which sheets are roofs with eaves, and on which walls they rest.
#pragma once

#include <cstdint>
#include <vector>

#include "library/sign/holes.hpp"
#include "library/sign/sheet.hpp"
#include "library/sign/trimming.hpp"

namespace nearfield::detail {

/// A boundary edge, seen as the top or the foot of a wall.
struct WallEnd {
  int roof;  ///< the sheet whose back it touches, or a negative number
  Vec3d start;
  Vec3d up;  ///< out of the wall in its plane, and as long as the edge
  bool meets_ground;
};

struct RoofFace {
  int sheet;
  Facet facet;
};

/// False where no probes are needed to see that there are none, as in a soup of flat shards.
bool may_have_eaves(const std::vector<Sheet>& sheets, const BoundaryLoops& loops);

/// A roof either rests on loops of walls and reaches beyond them, or is all eaves and hangs on to
/// a surface that is closed without it.
class Roofs {
 public:
  /// `is_needed` is as from find_needed_sheets(), and `tops` has an item for each edge of the
  /// loops.
  Roofs(const std::vector<Sheet>& sheets, const std::vector<std::int8_t>& is_needed,
        const BoundaryLoops& loops, const std::vector<WallEnd>& tops);

  /// For each sheet.
  const std::vector<std::int8_t>& is_roof() const { return is_roof_; }

  Overhang eaves(const std::vector<RoofFace>& faces) const;

 private:
  std::vector<std::int8_t> is_roof_;
  std::vector<WallLoop> wall_loops_;
  std::vector<std::vector<int>> rests_on_;  ///< for each sheet, numbers of wall loops
};

}  // namespace nearfield::detail
