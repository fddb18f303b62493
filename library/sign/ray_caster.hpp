// Casting the repair's rays on a backend.
#pragma once

#include <cstdint>

#include "library/sign/probing.hpp"
#include "library/sign/ray_trees.hpp"

namespace nearfield::detail {

/// A warp to each ray. A probe's rays from the front come before those from the back.
template <class Exec>
void count_crossings(const Exec& exec, const RayTree& tree, const RayTargets& targets,
                     const SheetProbe* probes, int probe_count, const RayCast& cast,
                     RayCount* counts) {
  const int rays_per_side = cast.rays_per_side;
  const int most_hits = cast.most_hits;
  const bool first_hit = cast.first_hit;
  for_each_warp<NoScratch>(
      "nearfield::repair::rays", exec, 2 * rays_per_side * probe_count,
      KOKKOS_LAMBDA(int index, const WarpOf<Exec>& warp, NoScratch&) {
        const SheetProbe probe = probes[index / (2 * rays_per_side)];
        const int number = index % (2 * rays_per_side);
        const Facet facet = targets.facet(probe.face);
        const Vec3d area = area_normal(facet);
        const int way = targets.weights[probe.face] * (number < rays_per_side ? 1 : -1);
        const bool near_corner =
            targets.settings[probe.sheet].thorough && (probe.face + probe.number) % 3 == 0;
        const ProbeRay ray = probe.ray(facet, area * (way / length(area)), number, near_corner);
        const RayCount count =
            first_hit ? RayCount{0, 0, 0, 0, 0, tree.first_side(warp, targets, probe, ray)}
                      : tree.count(warp, targets, probe, ray, most_hits);
        if (warp.lane == 0) counts[index] = count;
      });
}

template <class Exec>
class TreeRayCaster final : public RayCaster {
 public:
  TreeRayCaster(const Exec& exec, WeldedMesh<Exec>& welded, const OrientedSheets<Exec>& sheets,
                const Copies* copies)
      : exec_(exec),
        welded_(welded),
        sheets_(sheets),
        copies_(copies),
        tree_(build_ray_tree(exec, welded.mesh, static_cast<std::int64_t>(sheets.list.size()),
                             welded.arena)),
        candidates_(find_candidates(exec, sheets)),
        settings_(welded.template take<SheetSetting>("settings", sheets.list.size())),
        probes_(welded.template take<SheetProbe>("probes", batch)),
        counts_(welded.template take<RayCount>("counts", SheetProbe::most_rays * batch)) {}

  void cast(const RayCast& cast, const std::function<void(const ProbeCounts&)>& visit) override {
    std::int64_t asked = 0;
    for (const SheetSetting& setting : cast.settings) asked += setting.probes;
    if (asked == 0) return;

    const RayTargets targets = targets_of(cast);
    // Where rays are many, it pays to shrink the boxes to the faces that are present.
    RayTree tree = tree_.tree();
    Array<Box<double>, Exec> boxes;
    if (!cast.first_hit && 64 * asked > welded_.faces) {
      boxes = fit_present_faces(exec_, tree_, targets);
      tree.boxes = boxes.data();
    }

    std::vector<SheetProbe> probes;
    const auto cast_batch = [&] {
      const int size = static_cast<int>(probes.size());
      const std::int64_t each = 2 * cast.rays_per_side;
      Kokkos::deep_copy(exec_, Kokkos::subview(probes_, std::make_pair(0, size)),
                        HostSpan<const SheetProbe>(probes.data(), size));
      count_crossings(exec_, tree, targets, probes_.data(), size, cast, counts_.data());
      const std::vector<RayCount> found = download(exec_, counts_, 0, each * size);
      for (int i = 0; i < size; ++i) {
        visit({probes[i].sheet, {&found[each * i], &found[each * i + cast.rays_per_side]}});
      }
      probes.clear();
    };
    for (const FaceShare& face : candidates_) {
      const SheetSetting& setting = cast.settings[face.sheet];
      const int count =
          face.probes(setting.probes, setting.thorough ? face.thorough_share() : face.by_area);
      for (int number = 0; number < count; ++number) {
        probes.push_back({face.sheet, face.face, number});
        if (probes.size() == batch) cast_batch();
      }
    }
    if (!probes.empty()) cast_batch();
  }

  RayTree tree() const { return tree_.tree(); }

  /// Valid until the next call.
  RayTargets targets_of(const RayCast& cast) const {
    Kokkos::deep_copy(exec_, settings_,
                      HostSpan<const SheetSetting>(cast.settings.data(), cast.settings.size()));
    return {welded_.mesh.vertices.data(),     welded_.mesh.triangles.data(), welded_.weights.data(),
            cast.as_read ? copies_ : nullptr, sheets_.sheet_of.data(),       settings_.data()};
  }

 private:
  static constexpr std::size_t batch = 4096;  ///< of probes

  Exec exec_;
  const WeldedMesh<Exec>& welded_;
  const OrientedSheets<Exec>& sheets_;
  const Copies* copies_;
  RayTreeArrays<Exec> tree_;
  std::vector<FaceShare> candidates_;  ///< in no particular order
  Array<SheetSetting, Exec> settings_;
  Array<SheetProbe, Exec> probes_;
  Array<RayCount, Exec> counts_;
};

}  // namespace nearfield::detail
