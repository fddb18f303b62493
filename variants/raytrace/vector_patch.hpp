// render_patch() in a CPU's vector registers. vector_patch.cpp is compiled once for each
// instruction set, and all copies give the same bytes.
#pragma once

#include <nearfield/kernels/raytrace/patch.hpp>
#include <nearfield/variants/distance/vector_path.hpp>
#include <string_view>

namespace nearfield::detail::raytrace {

constexpr int vector_packet_size = 16;
using VectorScratch = PatchScratch<vector_packet_size>;
using VectorPatch = void (*)(const Scene&, const Patches&, int patch, VectorScratch&, Pixel*);

extern const VectorPatch portable_patch;
extern const VectorPatch avx2_patch;

/// It follows the choice of vector_path(). AVX-512 would add nothing.
inline VectorPatch vector_patch() {
#if defined(__x86_64__)
  if (std::string_view(vector_path().name) != "portable") return avx2_patch;
#endif
  return portable_patch;
}

}  // namespace nearfield::detail::raytrace
