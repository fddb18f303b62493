// Cutting the sheets that have only one side. One wrong joint makes a Moebius strip of a whole car
// body, whose faces can then not all be turned to agree.
#pragma once

#include "library/sign/welding.hpp"

namespace nearfield::detail {

/// Makes every face of a one-sided sheet `twisted`, and a sheet of its own.
template <class Exec>
void dissolve_one_sided_sheets(const Exec& exec, const WeldedMesh<Exec>& welded) {
  const SheetForest forest{welded.forest.data()};
  bool* twisted = welded.twisted.data();
  const auto faces = range(exec, welded.faces);
  const Array<bool, Exec> twisted_root(Kokkos::view_alloc(exec, "nearfield::repair::twisted_roots"),
                                       welded.faces);
  Kokkos::parallel_for(
      "nearfield::repair::twisted_roots", faces, KOKKOS_LAMBDA(int face) {
        if (twisted[face]) twisted_root(forest.root(face).target()) = true;
      });
  Kokkos::parallel_for(
      "nearfield::repair::twisted_faces", faces,
      KOKKOS_LAMBDA(int face) { twisted[face] = twisted_root(forest.root(face).target()); });
  Kokkos::parallel_for(
      "nearfield::repair::replant", faces, KOKKOS_LAMBDA(int face) {
        if (twisted[face]) forest.plant(face);
      });
  exec.fence();  // `twisted_root` ends here
}

/// They fall into the patches whose faces agree in the file. Rays then tell which way each faces.
template <class Exec>
void cut_one_sided_sheets(const Exec& exec, const WeldedMesh<Exec>& welded) {
  dissolve_one_sided_sheets(exec, welded);
  const Topology topology = welded.topology();
  const SheetForest forest{welded.forest.data()};
  const bool* twisted = welded.twisted.data();
  Kokkos::parallel_for(
      "nearfield::repair::cut", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (!topology.edges.leads[edge] || topology.kinds[edge] >= EdgeKind::boundary) return;
        const EdgeUse use = topology.use_of(edge);
        if (!twisted[use.first / 3]) return;
        if (topology.flow(use.first) != topology.flow(use.second)) {
          forest.unite(use.first / 3, use.second / 3, topology.is_turned_across(use));
        } else {
          topology.for_each_side(edge,
                                 [&](int side) { topology.kinds[side] = EdgeKind::boundary; });
        }
      });
}

}  // namespace nearfield::detail
