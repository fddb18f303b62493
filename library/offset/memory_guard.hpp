// An offset learns its size step by step, so each step asks for its own memory before taking it.
#pragma once

#include <cstdint>
#include <nearfield/detail/distance_field.hpp>

#include "kernels/geometry/blocks.hpp"
#include "library/sign/signer.hpp"

namespace nearfield::detail {

/// Upper bounds, in bytes.
struct OffsetMemoryUse {
  /// Its distances to the faces and to the membranes, its signs, and marching cubes' counts.
  static constexpr std::int64_t per_block = (10 + SignMemoryUse::per_sample) * block_size;
  static constexpr std::int64_t per_vertex = 40;
  static constexpr std::int64_t per_triangle = 32;
  /// For each vertex that is asking the tree.
  static constexpr std::int64_t per_probe = 160;
  /// For each vertex that gets a normal, and then for each polygon with a feature.
  static constexpr std::int64_t per_normal = 48;
  static constexpr std::int64_t per_feature = 256;
  /// For each face of the mesh: the signer makes its work arrays when it first needs them.
  static constexpr std::int64_t per_signed_face = SignMemoryUse::per_triangle / 2;
};

class MemoryGuard {
 public:
  MemoryGuard(const OffsetRequest& request, std::int64_t signed_faces)
      : request_(&request), for_signs_(OffsetMemoryUse::per_signed_face * signed_faces) {}

  void require(std::int64_t bytes) const {
    if (request_->require_room) request_->require_room(bytes + for_signs_);
  }

 private:
  const OffsetRequest* request_;
  std::int64_t for_signs_;
};

}  // namespace nearfield::detail
