// Finding closed assemblies. Solids that share edges cut each other into sheets that look like
// inner walls. But an inner wall that is stored once leaves some edge unopposed, and solids do not.
#pragma once

#include <algorithm>
#include <vector>

#include "library/sign/orienting.hpp"

namespace nearfield::detail {

/// Sets Sheet::assembly. Back-to-back `copies` cancel here.
template <class Exec>
void find_assemblies(const Exec& exec, WeldedMesh<Exec>& welded, const Copies* copies,
                     OrientedSheets<Exec>& sheets) {
  std::vector<Sheet>& list = sheets.list;
  if (std::none_of(list.begin(), list.end(), [](const Sheet& sheet) { return sheet.attached; })) {
    return;
  }
  // One more member, the first, is joined to all that is open.
  const int count = static_cast<int>(list.size()) + 1;
  const auto members = welded.template take<int>("assemblies", count);
  const SheetForest forest{members.data()};
  Kokkos::parallel_for(
      "nearfield::repair::plant_assemblies", range(exec, count),
      KOKKOS_LAMBDA(int member) { forest.plant(member); });

  const Topology topology = welded.topology();
  const int* sheet_of = sheets.sheet_of.data();
  Kokkos::parallel_for(
      "nearfield::repair::assemble", range(exec, welded.sides()), KOKKOS_LAMBDA(int edge) {
        if (topology.kinds[edge] == EdgeKind::regular || !topology.edges.leads[edge]) return;
        int flow = 0;
        int member = 0;
        topology.for_each_side(edge, [&](int side) {
          if (copies != nullptr && copies[side / 3].net == 0) return;
          flow += topology.flow(side);
          if (member != 0) forest.unite(member, sheet_of[side / 3] + 1, false);
          member = sheet_of[side / 3] + 1;
        });
        if (flow != 0) forest.unite(member, 0, false);
      });

  // Links lead to lower numbers, which have been settled by then.
  const std::vector<int> links = download(exec, members, 1, count - 1);
  for (int sheet = 0; sheet < count - 1; ++sheet) {
    const int parent = FaceLink{links[sheet]}.target() - 1;
    if (parent >= 0) list[sheet].assembly = parent == sheet ? sheet : list[parent].assembly;
  }
}

}  // namespace nearfield::detail
