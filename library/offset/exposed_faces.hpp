// The faces of a mesh without what is buried in its solid. An inward offset must not see that.
#pragma once

#include <cstdint>

#include "kernels/offset/strips.hpp"
#include "library/offset/memory_guard.hpp"
#include "library/offset/scans.hpp"
#include "variants/tree/mesh_view.hpp"

namespace nearfield::detail {

/// The strips of a list of faces, numbered through.
template <class Exec>
struct StripList {
  Shell shell;
  Array<int, Exec> faces;
  double width;
  Places<Exec> strips;

  static StripList of(const Exec& exec, const Shell& shell, const Array<int, Exec>& faces,
                      double width) {
    return {shell, faces, width,
            number_items(
                "nearfield::offset::strips", exec, faces.size(),
                KOKKOS_LAMBDA(int i) { return FaceStrips(shell.facet(faces(i)), width).count(); })};
  }

  /// The place in `faces` of the one that a strip belongs to.
  NEARFIELD_INLINE int owner(int strip) const {
    const auto first_of = [&](int i) { return static_cast<std::uint64_t>(strips.first(i)); };
    return first_key_from(strip + 1, static_cast<int>(faces.size()), first_of) - 1;
  }

  /// Calls visit(strip, from, to) for each exposed stretch of a strip.
  template <class Visit>
  NEARFIELD_INLINE void for_each_stretch(const Exposure& exposure, int number,
                                         const Visit& visit) const {
    const int i = owner(number);
    const Strip strip = FaceStrips(shell.facet(faces(i)), width)[number - strips.first(i)];
    exposure.for_each_stretch(faces(i), strip,
                              [&](double from, double to) { visit(strip, from, to); });
  }
};

/// The `whole` faces, and two triangles for each exposed stretch of those that are `partly` buried.
template <class Exec>
MeshView<Exec> join_exposed(const Exec& exec, const MeshView<Exec>& mesh, const Exposure& exposure,
                            const Array<Vec3i, Exec>& whole, const Array<int, Exec>& partly,
                            const MemoryGuard& memory) {
  const auto list = StripList<Exec>::of(exec, exposure.solid.shell(), partly, exposure.spacing / 4);
  memory.require(std::int64_t{sizeof(int)} * list.strips.total);
  const Places<Exec> stretches = number_items(
      "nearfield::offset::stretches", exec, list.strips.total, KOKKOS_LAMBDA(int number) {
        int count = 0;
        list.for_each_stretch(exposure, number, [&](const Strip&, double, double) { ++count; });
        return count;
      });

  const int old_vertices = mesh.vertices.extent_int(0);
  const std::int64_t vertex_count = old_vertices + std::int64_t{4} * stretches.total;
  memory.require(OffsetMemoryUse::per_vertex * vertex_count +
                 OffsetMemoryUse::per_triangle * whole.extent_int(0));
  const auto vertices = uninitialized<Vec3d, Exec>("nearfield::offset::exposed", vertex_count);
  const auto triangles = uninitialized<Vec3i, Exec>("nearfield::offset::cut", 2 * stretches.total);
  Kokkos::deep_copy(exec, Array<Vec3d, Exec>(vertices.data(), old_vertices), mesh.vertices);
  Kokkos::parallel_for(
      "nearfield::offset::cut", uneven_range(exec, list.strips.total), KOKKOS_LAMBDA(int number) {
        int stretch = stretches.first(number);
        list.for_each_stretch(exposure, number, [&](const Strip& strip, double from, double to) {
          const int first = old_vertices + 4 * stretch;
          for (int i = 0; i < 4; ++i) vertices(first + i) = strip.at(i < 2 ? from : to, i % 2);
          triangles(2 * stretch) = {first, first + 2, first + 3};
          triangles(2 * stretch + 1) = {first, first + 3, first + 1};
          ++stretch;
        });
      });
  return {vertices, concatenated<Vec3i>("nearfield::offset::exposed", exec, {whole, triangles})};
}

/// Of those `faces` of the mesh. If that is all of them, and all are exposed, it is the mesh
/// itself.
template <class Exec>
MeshView<Exec> exposed_faces(const Exec& exec, const MeshView<Exec>& mesh,
                             const Array<int, Exec>& faces, const Exposure& exposure,
                             const MemoryGuard& memory) {
  constexpr int exposed = 1;
  constexpr int buried = 2;
  const auto list = StripList<Exec>::of(exec, exposure.solid.shell(), faces, exposure.spacing);
  const Array<int, Exec> seen(Kokkos::view_alloc(exec, "nearfield::offset::seen"), faces.size());
  Kokkos::parallel_for(
      "nearfield::offset::exposure", uneven_range(exec, list.strips.total),
      KOKKOS_LAMBDA(int number) {
        int found = buried;
        list.for_each_stretch(exposure, number, [&](const Strip&, double from, double to) {
          found = to - from == 1 ? exposed : exposed + buried;
        });
        Kokkos::atomic_fetch_or(&seen(list.owner(number)), found);
      });

  const auto whole = select_items<Vec3i>(
      "nearfield::offset::whole", exec, faces.size(),
      KOKKOS_LAMBDA(int i) { return seen(i) == exposed; },
      KOKKOS_LAMBDA(int i) { return mesh.triangles(faces(i)); });
  if (whole.size() == mesh.triangles.size()) return mesh;
  const auto partly = select_items<int>(
      "nearfield::offset::partly", exec, faces.size(),
      KOKKOS_LAMBDA(int i) { return seen(i) == exposed + buried; },
      KOKKOS_LAMBDA(int i) { return faces(i); });
  return join_exposed(exec, mesh, exposure, whole, partly, memory);
}

}  // namespace nearfield::detail
