#include "library/sign/holes.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace nearfield::detail {
namespace {

constexpr int none = -1;

/// Cuts off every other corner of the loop, again and again. Nearly all triangles are then small
/// and hug the loop, which suits a tree far better than a fan would.
void add_cap(const int* loop, std::int64_t size, Caps& caps) {
  const auto on_loop = [&](std::int64_t from, std::int64_t to) {
    return (from + 1) % size == to % size ? 1 : 0;
  };
  for (std::int64_t tip = 1; tip < size; ++tip) {
    const std::int64_t reach = tip & -tip;
    const std::int64_t before = tip - reach;
    const std::int64_t after = std::min(tip + reach, size);
    if (after - before == size) continue;  // both are the loop's start
    caps.triangles.push_back({loop[before], loop[tip], loop[after % size]});
    caps.boundary_sides.push_back(static_cast<std::uint8_t>(
        on_loop(before, tip) | on_loop(tip, after) << 1 | on_loop(after, before) << 2));
  }
  caps.hole_ends.push_back(static_cast<int>(caps.triangles.size()));
}

Caps follow_loops(std::vector<BoundaryEdge> edges, std::size_t vertex_count) {
  std::sort(edges.begin(), edges.end(),
            [](const BoundaryEdge& a, const BoundaryEdge& b) { return a.order < b.order; });

  // For each vertex, a list of the edges that leave it and have not been followed yet.
  std::vector<int> leaving(vertex_count, none);
  std::vector<int> next(edges.size());
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    next[edge] = leaving[edges[edge].from];
    leaving[edges[edge].from] = static_cast<int>(edge);
  }

  // A loop is cut off as soon as the path meets itself, so holes that touch get a cap each.
  Caps caps;
  std::vector<int> path;
  std::vector<bool> on_path(vertex_count);
  for (const BoundaryEdge& start : edges) {
    for (int vertex = start.from; leaving[vertex] != none;) {
      path.push_back(vertex);
      on_path[vertex] = true;
      const int edge = leaving[vertex];
      leaving[vertex] = next[edge];
      vertex = edges[edge].to;
      if (!on_path[vertex]) continue;

      const auto loop = std::find(path.rbegin(), path.rend(), vertex).base() - 1;
      add_cap(&*loop, path.end() - loop, caps);
      std::for_each(loop, path.end(), [&](int passed) { on_path[passed] = false; });
      path.erase(loop, path.end());
    }
  }
  return caps;
}

}  // namespace

Caps cap_holes(std::vector<BoundaryEdge> edges, std::size_t vertex_count) {
  if (64 * edges.size() > vertex_count) return follow_loops(std::move(edges), vertex_count);

  // Even clearing a table of all vertices would take longer than numbering these few anew.
  std::vector<int> vertices;
  for (const BoundaryEdge& edge : edges) vertices.push_back(edge.from);
  std::sort(vertices.begin(), vertices.end());
  const auto number = [&](int vertex) {
    return static_cast<int>(std::lower_bound(vertices.begin(), vertices.end(), vertex) -
                            vertices.begin());
  };
  for (BoundaryEdge& edge : edges) edge = {edge.order, number(edge.from), number(edge.to)};
  Caps caps = follow_loops(std::move(edges), vertices.size());
  for (Vec3i& cap : caps.triangles) cap = {vertices[cap.x], vertices[cap.y], vertices[cap.z]};
  return caps;
}

}  // namespace nearfield::detail
