// What an offset is measured from: the skin of the solid. That is the faces which the repair
// counts, less what is buried, and with a membrane over each hole.
#pragma once

#include <cstdint>
#include <memory>

#include "library/offset/exposed_faces.hpp"
#include "library/offset/membranes.hpp"
#include "library/offset/nearer.hpp"
#include "library/offset/offset.hpp"

namespace nearfield::detail {

/// The faces that have a part in the solid. Thin sheets and stray lines have none.
template <class Exec>
Array<int, Exec> counted_faces(const Exec& exec, const Shell& shell) {
  return indices_where(
      "nearfield::offset::counted", exec, shell.triangle_count, KOKKOS_LAMBDA(int face) {
        const Facet facet = shell.facet(face);
        return shell.weight(face) != 0 && length(area_normal(facet)) > 0;
      });
}

template <class Exec>
MeshView<Exec> only_faces(const Exec& exec, const MeshView<Exec>& mesh,
                          const Array<int, Exec>& faces) {
  if (faces.size() == mesh.triangles.size()) return mesh;
  const auto triangles = uninitialized<Vec3i, Exec>("nearfield::offset::faces", faces.size());
  Kokkos::parallel_for(
      "nearfield::offset::faces", range(exec, faces.size()),
      KOKKOS_LAMBDA(int i) { triangles(i) = mesh.triangles(faces(i)); });
  return {mesh.vertices, triangles};
}

/// It gives distances, and no closest triangles. Most meshes keep the tree that they have.
template <class Exec>
class Skin final : public Solver {
 public:
  /// `faces` are those of the source that are not outside its solid.
  Skin(const OffsetSource<Exec>& source, const MeshView<Exec>& faces, const SampleGrid& grid,
       double by, const MemoryGuard& memory)
      : exec_(source.exec), faces_(faces), to_faces_(source.solver) {
    if (source.signer == nullptr) return;
    // From outside, a buried face is never the nearest.
    if (by < 0) {
      const Solid solid = source.signer->solid();
      faces_ = exposed_faces(exec_, source.mesh, counted_faces(exec_, solid.shell()),
                             {solid, grid.spacing.x}, memory);
    }
    if (faces_.triangles.size() == 0) faces_ = source.mesh;  // the grid will find nothing either
    if (faces_.triangles.data() != source.mesh.triangles.data()) {
      own_tree_ = tree_of(faces_, memory);
      to_faces_ = own_tree_.get();
    }
    if (source.signer->caps().shell.cap_count == 0) return;
    membranes_ =
        find_membranes(exec_, {grid, 0, to_faces_, source.signer, memory}, source.signer->caps());
    if (membranes_.triangles.size() == 0) return;
    membrane_box_ = box_around(exec_, membranes_);
    to_membranes_ = tree_of(membranes_, memory);
  }

  void answer(const Samples& samples, const Results& results) const override {
    answer_any<Exec>(*to_faces_, samples, results);
    if (to_membranes_) lower_to(exec_, *to_membranes_, membrane_box_, samples, results);
  }

  std::int64_t batch() const override { return to_faces_->batch(); }

  const MeshView<Exec>& faces() const { return faces_; }
  const Solver& to_faces() const { return *to_faces_; }

 private:
  std::unique_ptr<Solver> tree_of(const MeshView<Exec>& mesh, const MemoryGuard& memory) const {
    const DistanceVariant<Exec>& variant = distance_variants<Exec>().back();
    memory.require(variant.memory.per_primitive * mesh.triangles.extent_int(0));
    return variant.build(exec_, mesh, box_around(exec_, mesh));
  }

  Exec exec_;
  MeshView<Exec> faces_;
  const Solver* to_faces_;
  std::unique_ptr<Solver> own_tree_;
  MeshView<Exec> membranes_;
  Box<double> membrane_box_;
  std::unique_ptr<Solver> to_membranes_;
};

}  // namespace nearfield::detail
