#include "library/band/interior.hpp"

#include "kernels/sign/octree.hpp"
#include "library/band/block_order.hpp"
#include "library/band/blocks.hpp"
#include "library/lists.hpp"

namespace nearfield::detail {
namespace {

/// The eight parts, of that `side`, of each of the `parents`.
template <class Exec>
Array<OctreeNode, Exec> judge_parts(const Exec& exec, const Octree& octree,
                                    const Array<OctreeNode, Exec>& parents, int side) {
  const auto count = 8 * static_cast<std::int64_t>(parents.size());
  const auto nodes = uninitialized<OctreeNode, Exec>("nearfield::band::octree", count);
  Kokkos::parallel_for(
      "nearfield::band::judge", uneven_range(exec, count), KOKKOS_LAMBDA(std::int64_t i) {
        const OctreeNode parent = parents(i / 8);
        const Vec3i first = parent.first + octant(static_cast<int>(i % 8)) * side;
        nodes(i) = octree.judge({first, side}, parent.caps);
      });
  return nodes;
}

}  // namespace

template <class Exec>
Interior<Exec> find_interior(const Exec& exec, const Solid& solid, const SampleGrid& grid,
                             const Array<Vec3i, Exec>& near) {
  const auto keys = order_blocks(
                        exec, near, KOKKOS_LAMBDA(const Vec3i& block) { return octree_key(block); })
                        .keys;
  const Octree octree{solid, grid, keys.data(), static_cast<int>(keys.size())};
  int side = largest_cell_side;
  while (2 * side < max_component(grid.shape)) side *= 2;

  Array<OctreeNode, Exec> undecided(Kokkos::view_alloc(exec, "nearfield::band::root"), 1);
  std::vector<Array<GridCube, Exec>> cubes;
  for (; side >= block_side; side /= 2) {
    const auto nodes = judge_parts(exec, octree, undecided, side);
    const auto count = static_cast<std::int64_t>(nodes.size());
    cubes.push_back(select_items<GridCube>(
        "nearfield::band::cubes", exec, count,
        KOKKOS_LAMBDA(std::int64_t i) { return nodes(i).sign == CubeSign::inside; },
        KOKKOS_LAMBDA(std::int64_t i) {
          return GridCube{nodes(i).first, side};
        }));
    undecided = select_items<OctreeNode>(
        "nearfield::band::undecided", exec, count,
        KOKKOS_LAMBDA(std::int64_t i) { return nodes(i).sign == CubeSign::undecided; },
        KOKKOS_LAMBDA(std::int64_t i) { return nodes(i); });
  }

  const auto count = static_cast<std::int64_t>(undecided.size());
  const auto mixed = uninitialized<Vec3i, Exec>("nearfield::band::mixed", count);
  Kokkos::parallel_for(
      "nearfield::band::mixed", range(exec, count),
      KOKKOS_LAMBDA(std::int64_t i) { mixed(i) = undecided(i).first; });
  exec.fence();  // `undecided` ends here
  return {concatenated<GridCube>("nearfield::band::cubes", exec, cubes),
          sorted_blocks(exec, mixed)};
}

#define NEARFIELD_INSTANTIATE(Exec)                                                   \
  template Interior<Exec> find_interior(const Exec&, const Solid&, const SampleGrid&, \
                                        const Array<Vec3i, Exec>&);
NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_INSTANTIATE)
#undef NEARFIELD_INSTANTIATE

}  // namespace nearfield::detail
