// Finding assemblies: the sheets that hang together at non-manifold edges. Solids that share edges
// cut each other into sheets that look like inner walls. But an inner wall that is stored once
// leaves some edge unopposed, and solids do not.
#pragma once

#include <algorithm>
#include <vector>

#include "library/sign/orienting.hpp"

namespace nearfield::detail {

/// Sets Sheet::assembly and Sheet::in_closed_assembly.
template <class Exec>
void find_assemblies(const Exec& exec, WeldedMesh<Exec>& welded, const Copies* copies,
                     OrientedSheets<Exec>& sheets) {
  std::vector<Sheet>& list = sheets.list;
  const int count = static_cast<int>(list.size());
  for (int sheet = 0; sheet < count; ++sheet) list[sheet].assembly = sheet;
  if (std::none_of(list.begin(), list.end(), [](const Sheet& sheet) { return sheet.jointed; })) {
    return;
  }
  // The forest, and then for each sheet whether it has an edge that is unopposed.
  const auto words = welded.template take<int>("assemblies", 2 * std::int64_t{count});
  const SheetForest forest{words.data()};
  int* is_open = words.data() + count;
  Kokkos::parallel_for(
      "nearfield::repair::plant_assemblies", range(exec, count), KOKKOS_LAMBDA(int sheet) {
        forest.plant(sheet);
        is_open[sheet] = 0;
      });

  const Topology topology = welded.topology();
  const int* sheet_of = sheets.sheet_of.data();
  Kokkos::parallel_for(
      "nearfield::repair::assemble", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (topology.kinds[edge] == EdgeKind::regular || !topology.edges.leads[edge]) return;
        int flow = 0;
        int last = RayTargets::no_sheet;
        topology.for_each_side(edge, [&](int side) {
          if (copies == nullptr || copies[side / 3].net != 0) flow += topology.flow(side);
          if (last != RayTargets::no_sheet) forest.unite(last, sheet_of[side / 3], false);
          last = sheet_of[side / 3];
        });
        if (flow != 0) is_open[last] = 1;
      });

  // Links lead to lower numbers, which have been settled by then.
  std::vector<int> found = download(exec, words, 0, words.size());
  for (int sheet = 0; sheet < count; ++sheet) {
    list[sheet].assembly = list[FaceLink{found[sheet]}.target()].assembly;
    found[count + list[sheet].assembly] |= found[count + sheet];
  }
  for (Sheet& sheet : list) sheet.in_closed_assembly = found[count + sheet.assembly] == 0;
}

}  // namespace nearfield::detail
