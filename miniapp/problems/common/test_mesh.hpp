// The meshes that the program can make by itself, by name.
#pragma once

#include <optional>
#include <string>

#include "formats/mesh/mesh.hpp"
#include "miniapp/cli/arguments.hpp"

namespace nearfield::app {

class TestMesh {
 public:
  /// Throws BadInput for an unknown shape, or too few or too many vertices.
  TestMesh(const Value& shape, const Value& vertices);

  /// Whether `word` is like "knot:1000" or "rock:1e6".
  static bool is_named_by(const std::string& word);
  /// The mesh that such a word names, unless a file has that name.
  static std::optional<TestMesh> named_by(const std::string& word);

  const std::string& shape() const;
  Mesh make() const;

 private:
  std::size_t shape_;
  int vertices_;
};

}  // namespace nearfield::app
