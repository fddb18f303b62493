// The options and the mesh of `nearfield offset`.
#pragma once

#include <nearfield/detail/distance_field.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/io/bad_input.hpp"
#include "formats/mesh/mesh.hpp"
#include "miniapp/cli/command.hpp"
#include "miniapp/problems/common/test_mesh.hpp"

namespace nearfield::app {

Usage offset_usage();

struct OffsetInput {
  /// Throws BadInput for all that can be told without computing.
  explicit OffsetInput(const Arguments& arguments);

  /// Calls the library, and makes what that refuses a BadInput.
  template <class Call>
  auto refusing(const Call& call) const {
    try {
      return call();
    } catch (const std::invalid_argument& error) {
      constexpr std::string_view prefix = "nearfield: ";
      throw BadInput(path, std::string(error.what()).substr(prefix.size()));
    }
  }

  std::string path;
  std::optional<TestMesh> test_mesh;  ///< set if the mesh is generated, and not a file
  Sign sign;
  detail::OffsetRequest request;  ///< with its spacing
  Mesh mesh;
};

}  // namespace nearfield::app
