// The options of `nearfield distance`.
#pragma once

#include <cstdint>
#include <nearfield/detail/distance_field.hpp>
#include <optional>
#include <string>
#include <vector>

#include "kernels/sign/rule.hpp"
#include "library/placement.hpp"
#include "miniapp/cli/command.hpp"
#include "miniapp/problems/common/test_mesh.hpp"

namespace nearfield::app {

Usage distance_usage();

/// Whether the outputs are of kinds that several ranks can write together.
bool ranks_can_share(const Arguments& arguments);

struct DistanceOptions {
  /// Throws BadInput for a value, or a combination, that makes no sense.
  explicit DistanceOptions(const Arguments& arguments);

  std::string mesh;
  std::optional<TestMesh> test_mesh;  ///< set if the mesh is generated, and not a file
  detail::Placement placement;
  std::optional<std::string> points;
  std::string columns;  ///< of the points' table, or else of the table in place of a mesh
  bool to_vertices = false;
  std::optional<detail::InsideRule> inside;  ///< set if the field is signed
  std::optional<double> band;
  std::optional<double> band_cells;  ///< DistanceInput makes a `band` of it.
  std::optional<std::int64_t> memory_limit;

  std::vector<std::string> fields;  ///< the dense ones
  std::vector<std::string> sparse_fields;
  std::optional<std::string> closest_face;
  std::optional<std::string> closest_point;
  std::optional<std::string> gradient;

  /// Closest points and gradients follow from the closest face.
  bool needs_closest() const { return closest_face || closest_point || gradient; }
  bool writes_dense_files() const { return !fields.empty() || needs_closest(); }
  bool writes_files() const { return writes_dense_files() || !sparse_fields.empty(); }
  /// Whether the dense field is never computed.
  bool is_sparse() const { return writes_files() && !writes_dense_files(); }

  detail::FieldSettings settings(std::size_t variant) const {
    const Sign sign = !inside                                ? Sign::none
                      : inside == detail::InsideRule::parity ? Sign::parity
                                                             : Sign::winding;
    return {sign, to_vertices ? Target::vertices : Target::surface, variant};
  }

  // As they are typed.
  std::string target_name() const { return to_vertices ? "vertices" : "surface"; }
  std::string rule_name() const {
    return inside == detail::InsideRule::parity ? "parity" : "winding";
  }
  std::string centering_name() const {
    return placement.centering == detail::Centering::cell ? "cell" : "node";
  }
};

}  // namespace nearfield::app
