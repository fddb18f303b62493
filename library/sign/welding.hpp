// Giving vertices at equal positions one number.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/sign/predicates.hpp"
#include "kernels/sign/sheet_forest.hpp"
#include "kernels/sign/topology.hpp"
#include "library/sign/loops.hpp"
#include "portability/arena.hpp"
#include "variants/tree/equal_vertices.hpp"
#include "variants/tree/mesh_view.hpp"

namespace nearfield::detail {

/// Findings that any thread may raise, for the host to see.
struct MeshFlags {
  enum Flag { overflow, open, boundary, crowded, one_sided, count };

  bool* raised;

  NEARFIELD_INLINE void raise(Flag flag) const {
    // Look first: threads that all write to one place would queue.
    if (!raised[flag]) raised[flag] = true;
  }
};

/// The arrays behind a Topology, and the memory that the repair works in.
template <class Exec>
struct WeldedMesh {
  MeshView<Exec> mesh;
  int vertices;
  int faces;
  Arena<Exec> arena;
  Array<int, Exec> slots;  ///< for one table after another
  Array<int, Exec> names;  ///< for each vertex, the first one that it is joined to
  Array<int, Exec> corners;
  Array<bool, Exec> with_area;
  Array<std::int8_t, Exec> weights;
  Array<int, Exec> next_sides;
  Array<bool, Exec> leading_sides;
  Array<EdgeKind, Exec> kinds;
  Array<int, Exec> forest;    ///< the words of a SheetForest
  Array<bool, Exec> twisted;  ///< True for some face of each sheet that has only one side.
  Array<bool, Exec> raised;

  explicit WeldedMesh(const MeshView<Exec>& read)
      : mesh(read),
        vertices(static_cast<int>(read.vertices.size())),
        faces(static_cast<int>(read.triangles.size())),
        // These arrays, and most of those of the sheets and the rays.
        arena("nearfield::repair",
              4 * (slot_count() + vertices) + 47 * std::int64_t{faces} + (1 << 20)),
        slots(take<int>("slots", slot_count())),
        names(take<int>("names", vertices)),
        corners(take<int>("corners", sides())),
        with_area(take<bool>("with_area", faces)),
        weights(uninitialized<std::int8_t, Exec>("nearfield::repair::weights", faces)),
        next_sides(take<int>("next_sides", sides())),
        leading_sides(take<bool>("leading_sides", sides())),
        kinds(take<EdgeKind>("kinds", sides())),
        forest(take<int>("forest", faces)),
        twisted(take<bool>("twisted", faces)),
        raised(take<bool>("flags", MeshFlags::count)) {}

  template <class T>
  Array<T, Exec> take(const std::string& name, std::int64_t count) {
    return arena.template take<T>("nearfield::repair::" + name, count);
  }

  MeshFlags flags() const { return MeshFlags{raised.data()}; }
  /// Waits for the kernels.
  std::array<bool, MeshFlags::count> read_flags(const Exec& exec) const {
    std::array<bool, MeshFlags::count> values{};
    Kokkos::deep_copy(exec, HostSpan<bool>(values.data(), values.size()), raised);
    exec.fence();
    return values;
  }

  int sides() const { return 3 * faces; }
  Topology topology() const {
    return {corners.data(), with_area.data(), weights.data(),
            Groups{next_sides.data(), leading_sides.data()}, kinds.data()};
  }

  std::int64_t slot_count() const {
    return max<std::int64_t>(PositionTable::slots_for(vertices), faces);
  }

  int* vacant_slots(const Exec& exec, std::int64_t count) const {
    Kokkos::deep_copy(exec, Kokkos::subview(slots, std::make_pair(std::int64_t{0}, count)),
                      +PositionTable::vacant);
    return slots.data();
  }
  PositionTable vacant_table(const Exec& exec, std::int64_t positions) const {
    return {vacant_slots(exec, PositionTable::slots_for(positions)), positions, vertices};
  }
};

/// A face that loses a corner by it is dropped. Returns the number of faces without area.
template <class Exec>
std::int64_t weld(const Exec& exec, const WeldedMesh<Exec>& welded) {
  const Vec3d* vertices = welded.mesh.vertices.data();
  int* names = welded.names.data();
  const PositionTable table = welded.vacant_table(exec, welded.vertices);
  name_equal_vertices("nearfield::repair", exec, vertices, welded.vertices, table, names);

  const Vec3i* triangles = welded.mesh.triangles.data();
  int* corners = welded.corners.data();
  bool* with_area = welded.with_area.data();
  std::int8_t* weights = welded.weights.data();
  return total_of(
      "nearfield::repair::rename", exec, welded.faces, KOKKOS_LAMBDA(int face) {
        const Vec3i read = triangles[face];
        const Vec3i named{names[read.x], names[read.y], names[read.z]};
        const bool distinct = named.x != named.y && named.y != named.z && named.z != named.x;
        for (int i = 0; i < 3; ++i) corners[3 * face + i] = named[i];
        weights[face] = distinct ? 1 : 0;
        with_area[face] =
            distinct && has_area(vertices[read.x], vertices[read.y], vertices[read.z]);
        return with_area[face] ? 0 : 1;
      });
}

}  // namespace nearfield::detail
