// What the repair knows of a sheet, and the rays that it asks about the rest.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "kernels/sign/copies.hpp"
#include "kernels/sign/ray_count.hpp"
#include "kernels/sign/sheet_sums.hpp"

namespace nearfield::detail {

struct Sheet {
  double area;
  Vec3f mean_normal;
  /// The square of its border's length over its area. No hole exceeds 1/(4 pi) of that square.
  float openness;
  float share_per_area;  ///< for OrientedSheets::areas
  int faces;             ///< with area
  bool jointed;          ///< as in SheetSums
  bool attached;         ///< Most of its border is non-manifold edges.
  bool steep;            ///< as in SheetSums
  bool height_field;     ///< as terrain and panels are
  bool inward;           ///< Its volume is negative.
  bool paired;           ///< The file holds it an even number of times.
  bool back_to_back;     ///< Its copies cancel.
  /// Its assembly's edges all cancel, if what lies back to back is left out.
  bool in_closed_assembly = false;
  /// The first of the sheets that hang together with it at non-manifold edges.
  int assembly = 0;

  Vec3d vector_area() const { return vec_cast<double>(mean_normal) * area; }
  /// Closed, but for small holes.
  bool is_shell() const { return openness < 1; }
  bool is_outward_shell() const { return is_shell() && !inward; }
  bool wraps_around() const { return dot(mean_normal, mean_normal) < 0.1F; }
  /// It faces one way on the whole, and lies loose or else hangs on as eaves or a fin would.
  bool may_be_roof() const {
    return !is_shell() && !wraps_around() && (!jointed || (!attached && !steep));
  }
  /// A shell, or what is left of one with larger holes. It is no inner wall, wherever it lies.
  bool holds_volume() const { return is_shell() || (!attached && wraps_around()); }

  NEARFIELD_INLINE static Sheet of(const SheetSums& sums, const Copies& copies) {
    const double area = sums.total(SheetSums::area);
    if (area == 0) return {0, {}, INFINITY, 0, 0, false, false, false, false, false, false, false};
    const double free = sums.total(SheetSums::boundary_length);
    const double shared = sums.total(SheetSums::non_manifold_length);
    return {area * sums.reach * sums.reach,
            vec_cast<float>(sums.mean_normal()),
            static_cast<float>((free + shared) * (free + shared) / area),
            static_cast<float>(1 / area),
            static_cast<int>(sums.total(SheetSums::face_count)),
            sums.jointed,
            shared > free,
            sums.steep,
            !sums.steep && length(sums.mean_normal()) > 0.65,
            (sums.total(SheetSums::volume) < 0) != sums.opposes_root(),
            copies.count % 2 == 0,
            copies.net == 0};
  }
};

/// The rays of one probe. The front is that of the sheet before any setting turns it.
struct ProbeCounts {
  int sheet;
  const RayCount* sides[2];  ///< from the front, and from the back
};

struct RayCast {
  std::vector<SheetSetting> settings;  ///< for each sheet
  int rays_per_side = 4;
  int most_hits = std::numeric_limits<int>::max();  ///< as in RayTree::count()
  bool first_hit = false;                           ///< Only RayCount::first_side is wanted.
  bool as_read = false;  ///< Faces count as in the file, and not by the settings' weights.
};

/// The decisions about sheets are sequential code on the host. This is their way to the backend.
class RayCaster {
 public:
  virtual ~RayCaster() = default;
  virtual void cast(const RayCast& cast, const std::function<void(const ProbeCounts&)>& visit) = 0;
};

/// No budget may be larger.
constexpr int most_probes = 1024;

/// Settings that share about `budget` probes among the sheets, evenly and then by area.
std::vector<SheetSetting> spread_probes(const std::vector<Sheet>& sheets, int budget);

/// A shell that faces inward is a cavity, unless the least part of it sticks out. This gives such
/// shells many more probes, and has all shells searched thoroughly.
void search_shells(const std::vector<Sheet>& sheets, std::vector<SheetSetting>& settings);

}  // namespace nearfield::detail
