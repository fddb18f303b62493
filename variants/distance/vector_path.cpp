#include <cstdlib>
#include <nearfield/variants/distance/vector_path.hpp>
#include <string_view>

namespace nearfield::detail {

#if defined(__x86_64__)
namespace portable {
extern const VectorPath path;
}
namespace avx2 {
extern const VectorPath path;
}
namespace avx512 {
extern const VectorPath path;
}

std::vector<const VectorPath*> usable_vector_paths() {
  std::vector<const VectorPath*> paths{&portable::path};
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return paths;
  paths.push_back(&avx2::path);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    paths.push_back(&avx512::path);
  }
  return paths;
}
#elif defined(__aarch64__)
namespace neon {
extern const VectorPath path;
}
std::vector<const VectorPath*> usable_vector_paths() { return {&neon::path}; }
#else
namespace portable {
extern const VectorPath path;
}
std::vector<const VectorPath*> usable_vector_paths() { return {&portable::path}; }
#endif

const VectorPath& vector_path() {
  const std::vector<const VectorPath*> paths = usable_vector_paths();
  if (const char* wanted = std::getenv("NEARFIELD_VECTOR_PATH")) {
    for (const VectorPath* path : paths) {
      if (std::string_view(wanted) == path->name) return *path;
    }
  }
  return *paths.back();
}

const char* vector_path_name() { return vector_path().name; }

}  // namespace nearfield::detail
