#include "library/sign/holes.hpp"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>

namespace nearfield::detail {
namespace {

constexpr int none = -1;

/// Cuts off every other corner of the loop, again and again. Nearly all triangles are then small
/// and hug the loop, which suits a tree far better than a fan would.
void add_cap(const BoundaryEdge* loop, std::int64_t size, Caps& caps) {
  const auto on_loop = [&](std::int64_t from, std::int64_t to) {
    return (from + 1) % size == to % size ? 1 : 0;
  };
  for (std::int64_t tip = 1; tip < size; ++tip) {
    const std::int64_t reach = tip & -tip;
    const std::int64_t before = tip - reach;
    const std::int64_t after = std::min(tip + reach, size);
    if (after - before == size) continue;  // both are the loop's start
    caps.triangles.push_back({loop[before].from, loop[tip].from, loop[after % size].from});
    caps.boundary_sides.push_back(static_cast<std::uint8_t>(
        on_loop(before, tip) | on_loop(tip, after) << 1 | on_loop(after, before) << 2));
  }
  caps.hole_ends.push_back(static_cast<int>(caps.triangles.size()));
}

BoundaryLoops follow_numbered(std::vector<BoundaryEdge> edges, std::size_t vertex_count) {
  std::sort(edges.begin(), edges.end(), [](const BoundaryEdge& a, const BoundaryEdge& b) {
    return std::tuple(!a.on_ground, a.sheet, a.side) < std::tuple(!b.on_ground, b.sheet, b.side);
  });

  // For each vertex, a list of the edges that leave it and have not been followed yet. The first
  // in that order is on top, and that is the one being followed.
  std::vector<int> leaving(vertex_count, none);
  std::vector<int> next(edges.size());
  for (std::size_t edge = edges.size(); edge-- > 0;) {
    next[edge] = leaving[edges[edge].from];
    leaving[edges[edge].from] = static_cast<int>(edge);
  }

  // A loop is cut off as soon as the path meets itself, so holes that touch get a cap each.
  BoundaryLoops loops;
  loops.edges.reserve(edges.size());
  std::vector<BoundaryEdge> path;
  std::vector<bool> on_path(vertex_count);
  for (std::size_t start = 0; start < edges.size(); ++start) {
    int vertex = edges[start].from;
    while (!path.empty() || leaving[vertex] == static_cast<int>(start)) {
      path.push_back(edges[leaving[vertex]]);
      on_path[vertex] = true;
      leaving[vertex] = next[leaving[vertex]];
      vertex = path.back().to;
      if (!on_path[vertex]) continue;

      const auto leaves_here = [&](const BoundaryEdge& edge) { return edge.from == vertex; };
      const auto loop = std::find_if(path.rbegin(), path.rend(), leaves_here).base() - 1;
      std::for_each(loop, path.end(), [&](const BoundaryEdge& e) { on_path[e.from] = false; });
      loops.edges.insert(loops.edges.end(), loop, path.end());
      loops.ends.push_back(static_cast<int>(loops.edges.size()));
      path.erase(loop, path.end());
    }
  }
  return loops;
}

}  // namespace

BoundaryLoops follow_loops(std::vector<BoundaryEdge> edges, std::size_t vertex_count) {
  if (64 * edges.size() > vertex_count) return follow_numbered(std::move(edges), vertex_count);

  // Even clearing a table of all vertices would take longer than numbering these few anew.
  std::vector<int> vertices;
  for (const BoundaryEdge& edge : edges) vertices.push_back(edge.from);
  std::sort(vertices.begin(), vertices.end());
  const auto number = [&](int vertex) {
    return static_cast<int>(std::lower_bound(vertices.begin(), vertices.end(), vertex) -
                            vertices.begin());
  };
  for (BoundaryEdge& edge : edges) {
    edge.from = number(edge.from);
    edge.to = number(edge.to);
  }
  BoundaryLoops loops = follow_numbered(std::move(edges), vertices.size());
  for (BoundaryEdge& edge : loops.edges) {
    edge.from = vertices[edge.from];
    edge.to = vertices[edge.to];
  }
  return loops;
}

Caps cap_holes(const BoundaryLoops& loops) {
  Caps caps;
  int first = 0;
  for (const int end : loops.ends) {
    add_cap(&loops.edges[first], end - first, caps);
    first = end;
  }
  return caps;
}

}  // namespace nearfield::detail
