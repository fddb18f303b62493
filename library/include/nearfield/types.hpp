// The plain types of nearfield's interface. They need no Kokkos.
#pragma once

#include <array>
#include <cstdint>

namespace nearfield {

/// Which samples count as inside, and so get a negative distance.
enum class Sign {
  none,
  winding,  ///< those whose generalised winding number exceeds 1/2 in magnitude
  parity,   ///< those for which that number, rounded, is odd
};

/// Element (i, j, k) of a field belongs to origin + (i, j, k) * spacing.
struct Grid {
  std::array<double, 3> origin;
  std::array<double, 3> spacing;
};

/// What distances are measured to.
enum class Target { surface, vertices };

/// What the repair found, and did for the sake of signs. Closed, outward solids need nothing done.
struct RepairReport {
  std::int64_t zero_area = 0;       ///< triangles without area
  std::int64_t repeated = 0;        ///< surplus copies of triangles that count once
  std::int64_t stitched = 0;        ///< vertices joined to another across a narrow crack
  std::int64_t turned = 0;          ///< triangles turned over
  std::int64_t inner_walls = 0;     ///< triangles dropped, since both their sides are inside
  std::int64_t thin = 0;            ///< triangles set aside, since both their sides are outside
  std::int64_t boundary_edges = 0;  ///< of what is left, which is open if there are any
  std::int64_t holes = 0;           ///< the loops that those edges form
  std::int64_t nested_shells = 0;   ///< shells within another that faces the same way
  bool encloses_nothing = false;    ///< Then what lies behind the surface is inside.
  std::int64_t eaves = 0;           ///< triangles of roofs that count only as far as the walls
};

}  // namespace nearfield
