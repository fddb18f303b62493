// The choice of a CPU's vector instructions. A source that uses them is compiled once for each set,
// by nearfield_add_vector_source() in cmake/vector_sources.cmake. The program picks a copy when it
// runs, so that a build from a login node suits any compute node.
#pragma once

#include <vector>

namespace nearfield::detail {

/// `portable` needs no flag: it is SSE2 on x86-64, and NEON on Arm.
enum class VectorPath { portable, avx2, avx512 };

const char* name_of(VectorPath path);

/// Those that this CPU can run, the fastest last.
std::vector<VectorPath> usable_vector_paths();

/// The fastest, unless the environment variable NEARFIELD_VECTOR_PATH names another usable one.
VectorPath vector_path();

/// `Kernels` holds pointers to functions, and has a static member of its own type for each path.
/// Each copy of its source defines the member that NEARFIELD_PATH names.
template <class Kernels>
const Kernels& vector_kernels() {
#if defined(__x86_64__)
  const VectorPath path = vector_path();
  if (path == VectorPath::avx512) return Kernels::avx512;
  if (path == VectorPath::avx2) return Kernels::avx2;
#endif
  return Kernels::portable;
}

}  // namespace nearfield::detail
