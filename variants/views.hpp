// One-dimensional Views in the memory of an execution space.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <nearfield/kernels/vec3.hpp>
#include <string>
#include <type_traits>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace nearfield::detail {

template <class T, class Exec>
using Array = Kokkos::View<T*, typename Exec::memory_space>;

/// With small pages, first touching a large array costs more than the kernel that fills it.
inline void ask_for_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t huge_page = 1 << 21;
  if (bytes < 2 * huge_page) return;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % huge_page;
  madvise(static_cast<char*>(memory) + skipped, (bytes - skipped) / huge_page * huge_page,
          MADV_HUGEPAGE);
#endif
}

/// For arrays that a kernel is about to fill: clearing them first would cost a pass.
template <class T, class Exec>
Array<T, Exec> uninitialized(const std::string& label, std::int64_t size) {
  Array<T, Exec> array(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), size);
  if (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
    ask_for_huge_pages(array.data(), size * sizeof(T));
  }
  return array;
}

/// A mesh as it was read: finite coordinates, and corner numbers that are in range.
template <class Exec>
struct MeshView {
  Array<const Vec3d, Exec> vertices;
  Array<const Vec3i, Exec> triangles;
};

}  // namespace nearfield::detail
