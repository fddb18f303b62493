// A mesh's triangles, or its vertices, in the form that distances are measured to.
#pragma once

#include <cstdint>

#include "kernels/distance/frame.hpp"
#include "kernels/distance/refinement.hpp"
#include "kernels/distance/triangle.hpp"
#include "portability/loops.hpp"
#include "variants/tree/bulk.hpp"
#include "variants/tree/mesh_view.hpp"
#include "variants/tree/morton_order.hpp"

namespace nearfield::detail {

/// Reads the mesh as it was given. If it has no triangles, each vertex is a triangle of size zero.
template <class Exec>
class Primitives {
 public:
  /// `box` is what box_around() gives.
  Primitives(const Exec& exec, const MeshView<Exec>& mesh, const Box<double>& box)
      : facets_{mesh.vertices.data(), mesh.triangles.size() != 0 ? mesh.triangles.data() : nullptr},
        count_(static_cast<int>(facets_.triangles != nullptr ? mesh.triangles.size()
                                                             : mesh.vertices.size())),
        vertex_count_(static_cast<int>(mesh.vertices.size())),
        box_(box),
        core_(box),
        frame_(box) {
    // Where outliers have stretched the box, the finest floats and keys go to the bulk.
    const Bulk bulk = find_bulk(exec, facets_, count_);
    if (bulk.radius > 0 && 32 * bulk.radius < max_component(box.sides())) {
      core_ = bulk.grown(256);
      frame_ = Frame(box, bulk.centre);
      size_ = frame_.local_length(4 * bulk.radius);
    }
  }

  int count() const { return count_; }
  int vertex_count() const { return vertex_count_; }
  const Facets& facets() const { return facets_; }
  const Frame& frame() const { return frame_; }

  Tolerance tolerance(const Samples& samples, float largest_triangle) const {
    // Where the bulk's squares underflow, variants would break ties differently within a floor.
    const bool has_floor = size_ > 0x1p-48;
    const Vec3d& spacing = samples.grid.spacing;
    const double smallest = frame_.local_length(min(spacing.x, min(spacing.y, spacing.z)));
    const double floor = has_floor ? min(Tolerance::floor_per_spacing * smallest, 1e18) : 0;
    // From a distance D, the margin lets about count * D / (2^20 * size) triangles tie. Past some
    // thousands of them, a search in double precision is quicker.
    const double far = size_ * max(0x1p32 / count_, 0x1p10);
    return {static_cast<float>(floor), static_cast<float>(far * far), largest_triangle};
  }

  NEARFIELD_INLINE Corners corners(int i) const {
    const Facet facet = facets_[i];
    return {frame_.local(facet.a), frame_.local(facet.b), frame_.local(facet.c)};
  }

  /// The triangles sorted in space, by their centroids.
  KeyedValues<Exec> sorted(const Exec& exec, Arena<Exec>& arena) const {
    const Facets facets = facets_;
    return order_along(
        exec, count_, NestedCurves(core_, box_),
        KOKKOS_LAMBDA(int i) {
          const Facet facet = facets[i];
          return facet.a + ((facet.b - facet.a) + (facet.c - facet.a)) * (1.0 / 3);
        },
        key_bits, arena);
  }

 private:
  Facets facets_;
  int count_;
  int vertex_count_;
  Box<double> box_;
  Box<double> core_;
  Frame frame_;
  double size_ = 1;  // of the bulk, in the frame
};

/// All that brute force builds.
template <class Exec>
struct TriangleList {
  Array<Triangle, Exec> triangles;
  float largest_triangle;

  /// In the given `order`, or in the mesh's if that is empty.
  static TriangleList build(const Exec& exec, const Primitives<Exec>& primitives,
                            const Array<int, Exec>& order = {}) {
    const auto triangles =
        uninitialized<Triangle, Exec>("nearfield::primitives::triangles", primitives.count());
    float largest = 0;
    Kokkos::parallel_reduce(
        "nearfield::primitives::triangles", range(exec, primitives.count()),
        KOKKOS_LAMBDA(int i, float& most) {
          const Triangle own = make_triangle(primitives.corners(order.size() != 0 ? order(i) : i));
          triangles(i) = own;
          most = max(most, size_of(own));
        },
        Kokkos::Max<float>(largest));
    return {triangles, largest};
  }

  TriangleSpan view() const { return {triangles.data(), static_cast<int>(triangles.size())}; }
};

}  // namespace nearfield::detail
