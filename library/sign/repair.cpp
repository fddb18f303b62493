#include "library/sign/repair.hpp"

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "library/sign/assemblies.hpp"
#include "library/sign/copies.hpp"
#include "library/sign/eaves.hpp"
#include "library/sign/edges.hpp"
#include "library/sign/floors.hpp"
#include "library/sign/one_sided.hpp"
#include "library/sign/ray_caster.hpp"
#include "library/sign/sheet_roles.hpp"
#include "library/sign/stitching.hpp"
#include "library/sign/t_junctions.hpp"
#include "library/sign/thin_plates.hpp"
#include "library/sign/validity.hpp"
#include "library/sign/wall_probes.hpp"

namespace nearfield::detail {
namespace {

/// Returns how many faces end up against most of their copies in the file.
template <class Exec>
std::int64_t apply_verdicts(const Exec& exec, const WeldedMesh<Exec>& welded,
                            const OrientedSheets<Exec>& sheets, const Copies* copies,
                            const std::vector<std::int8_t>& sheet_weights) {
  const Topology topology = welded.topology();
  const auto weights = upload("nearfield::repair::verdicts", exec, sheet_weights);
  const int* sheet_of = sheets.sheet_of.data();
  return total_of(
      "nearfield::repair::apply_verdicts", exec, welded.faces, KOKKOS_LAMBDA(int face) {
        if (sheet_of[face] == RayTargets::no_sheet) return 0;
        const int weight = topology.weights[face] * weights(sheet_of[face]);
        topology.weights[face] = static_cast<std::int8_t>(weight);
        const int net = copies != nullptr ? copies[face].net : 1;
        return topology.with_area[face] && weight * net < 0 ? 1 : 0;
      });
}

/// The steps of one repair, and what they hand on to each other.
template <class Exec>
class MeshRepair {
 public:
  MeshRepair(const Exec& exec, RepairedMesh<Exec>& result)
      : exec_(exec), result_(result), report_(result.report), welded_(result.mesh) {}

  void run() {
    std::vector<BoundaryEdge> boundary = settle_weights();
    if (!boundary.empty()) close_holes(std::move(boundary));
  }

 private:
  /// Returns the boundary that remains.
  std::vector<BoundaryEdge> settle_weights() {
    result_.weights = welded_.weights;
    report_.zero_area = weld(exec_, welded_);
    survey_ = find_edges(exec_, welded_);
    bool is_closed = !survey_.open;
    if (survey_.crowded) count_copies_once();
    if (!is_closed && has_many_cracks()) {
      stitch_cracks();
      is_closed = !survey_.open && report_.repeated == 0;
      if (report_.stitched != 0 && survey_.crowded) count_rounded_copies_once();
    }
    // The parity of a closed mesh is the same whichever way its parts face.
    if (result_.rule == InsideRule::parity) {
      if (!survey_.open) return {};
      is_closed = false;
    }

    if (has_many_cracks() && cut_at_t_junctions(exec_, welded_) != 0) {
      survey_.crowded = true;
      survey_.one_sided = regrow_sheets(exec_, welded_);
    }
    if (survey_.one_sided) cut_one_sided_sheets(exec_, welded_);
    const SheetNumbers<Exec> numbers = number_sheets(exec_, welded_);
    if (numbers.count <= 1 && is_closed && report_.repeated == 0 && !survey_.crowded) return {};
    if (!weigh_sheets(numbers, is_closed)) return {};
    std::vector<BoundaryEdge> boundary = find_boundary(exec_, welded_, sheets_.sheet_of.data());
    // Beside a flap, as above the eaves of a roof, the winding number can fall below -1/2.
    if (faces_outward_ && !boundary.empty() && result_.rule == InsideRule::winding) {
      result_.rule = InsideRule::outward;
    }
    return boundary;
  }

  /// Cracks that are few beside the faces cost little, and are left to the caps.
  bool has_many_cracks() const { return survey_.boundary_sides > welded_.faces / 256; }

  void close_holes(std::vector<BoundaryEdge> boundary) {
    if (welded_.faces + boundary.size() > std::size_t{1} << 30) {
      throw std::length_error("signs need at most 2^30 triangles and open edges together");
    }
    report_.boundary_edges = static_cast<std::int64_t>(boundary.size());
    if (report_.thin != 0) find_edges_on_ground(boundary);
    const BoundaryLoops loops = follow_loops(std::move(boundary), welded_.vertices);
    Caps caps = cap_holes(loops);
    report_.holes = static_cast<std::int64_t>(caps.hole_ends.size());
    if (report_.thin != 0) lay_floors(exec_, caster_->tree(), caster_->targets_of(ground_), caps);
    if (faces_outward_ && may_have_eaves(sheets_.list, loops)) trim_eaves(loops);
    result_.caps = upload("nearfield::repair::caps", exec_, caps.triangles);
    result_.boundary_sides =
        upload("nearfield::repair::boundary_sides", exec_, caps.boundary_sides);
  }

  /// Walls that are loose patches each have a loop of their own. But their feet form one too.
  void find_edges_on_ground(std::vector<BoundaryEdge>& boundary) {
    const std::vector<WallEnd> ends = probe_wall_ends(
        exec_, welded_, caster_->tree(), caster_->targets_of(ground_), sheets_.list, boundary);
    for (std::size_t i = 0; i < ends.size(); ++i) boundary[i].on_ground = ends[i].meets_ground;
  }

  void trim_eaves(const BoundaryLoops& loops) {
    const Overhang eaves = find_eaves(exec_, welded_, caster_->tree(), caster_->targets_of(ground_),
                                      sheets_.list, loops);
    report_.eaves = eaves.faces;
    result_.eaves = upload("nearfield::repair::eaves", exec_, eaves.pieces);
  }

  void count_copies_once() {
    if (copies_.size() == 0) copies_ = single_copies(exec_, welded_.faces);
    report_.repeated += merge_copies(exec_, welded_, copies_.data());
    survey_ = find_edges(exec_, welded_);
    if (!survey_.crowded) return;
    const std::int64_t in_quads = merge_quads(exec_, welded_, copies_.data());
    if (in_quads != 0) survey_ = find_edges(exec_, welded_);
    report_.repeated += in_quads;
  }

  void stitch_cracks() {
    // A seam has a vertex to join for every two boundary edges. Far fewer are near by chance.
    const std::int64_t joined = stitch(exec_, welded_, survey_.boundary_sides);
    if (8 * joined < survey_.boundary_sides) return;
    report_.stitched = joined;
    result_.stitched_to = follow_stitches(exec_, welded_);
    apply_stitches();
  }

  void apply_stitches() {
    rename_stitched(exec_, welded_, result_.stitched_to.data());
    survey_ = find_edges(exec_, welded_);
  }

  void count_rounded_copies_once() {
    const bool has_plates = unstitch_plates(exec_, welded_, result_.stitched_to.data()) != 0;
    count_copies_once();
    if (has_plates) apply_stitches();
  }

  /// False if the mesh turns out to be valid, and is taken as it was read.
  bool weigh_sheets(const SheetNumbers<Exec>& numbers, bool is_closed) {
    sheets_ = orient_sheets(exec_, welded_, numbers, copies_.data(), survey_.crowded);
    const std::vector<Sheet>& list = sheets_.list;
    SheetVerdicts verdicts{{SheetRole::skin}, {1}};
    // One sheet needs no rays if it is too nearly closed to be thin, or is plainly a terrain.
    if (list.size() == 1 && !is_closed && (list[0].openness < 4 || list[0].height_field)) {
      verdicts.encloses_nothing = list[0].height_field;
    } else if (!list.empty()) {
      RayCaster& caster = caster_.emplace(exec_, welded_, sheets_, copies_.data());
      if (is_closed && take_if_valid(check_validity(list, caster, report_.stitched != 0)))
        return false;
      find_assemblies(exec_, welded_, copies_.data(), sheets_);
      verdicts = judge_sheets(list, result_.rule, caster);
    }

    report_.turned = apply_verdicts(exec_, welded_, sheets_, copies_.data(), verdicts.weights);
    ground_.settings.resize(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (verdicts.weights[i] != 0) continue;
      const bool is_thin = verdicts.roles[i] == SheetRole::thin;
      (is_thin ? report_.thin : report_.inner_walls) += list[i].faces;
      ground_.settings[i].opaque = is_thin;
    }
    report_.nested_shells = verdicts.nested_shells;
    report_.encloses_nothing = verdicts.encloses_nothing;
    if (verdicts.encloses_nothing) result_.rule = InsideRule::behind;
    faces_outward_ = verdicts.faces_outward;
    return true;
  }

  bool take_if_valid(const MeshValidity& validity) {
    if (!validity.is_valid) return false;
    Kokkos::deep_copy(exec_, welded_.weights, std::int8_t{1});
    report_.repeated = 0;
    report_.nested_shells = validity.nested_shells;
    return true;
  }

  Exec exec_;
  RepairedMesh<Exec>& result_;
  RepairReport& report_;
  WeldedMesh<Exec> welded_;
  EdgeSurvey survey_{};
  bool faces_outward_ = false;
  Array<Copies, Exec> copies_;  ///< empty if the edges show that there are none
  OrientedSheets<Exec> sheets_;
  std::optional<TreeRayCaster<Exec>> caster_;
  RayCast ground_;  ///< The sheets that are set aside are opaque in it.
};

}  // namespace

template <class Exec>
RepairedMesh<Exec> repair(const Exec& exec, const MeshView<Exec>& mesh, InsideRule rule) {
  RepairedMesh<Exec> repaired{mesh, rule, {}, {}, {}, {}, {}, {}};
  MeshRepair<Exec>(exec, repaired).run();
  return repaired;
}

#define NEARFIELD_INSTANTIATE(Exec) \
  template RepairedMesh<Exec> repair(const Exec&, const MeshView<Exec>&, InsideRule);
NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_INSTANTIATE)
#undef NEARFIELD_INSTANTIATE

}  // namespace nearfield::detail
