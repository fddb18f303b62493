#include "library/offset/offset.hpp"

#include <cstdint>
#include <memory>

#include "library/offset/enclosure.hpp"
#include "library/offset/offset_grid.hpp"
#include "library/offset/sharpen.hpp"
#include "library/offset/vertex_error.hpp"
#include "library/offset/vertices.hpp"

namespace nearfield::detail {
namespace {

template <class Exec>
double area_of(const Exec& exec, const MeshView<Exec>& mesh) {
  double area = 0;
  Kokkos::parallel_reduce(
      "nearfield::offset::area", range(exec, mesh.triangles.size()),
      KOKKOS_LAMBDA(std::int64_t face, double& sum) {
        const Facet facet = facet_of(mesh.vertices.data(), mesh.triangles(face));
        sum += length(area_normal(facet)) / 2;
      },
      area);
  return area;
}

/// A request, made ready to be sampled.
template <class Exec>
struct OffsetPlan {
  std::unique_ptr<Signer> signer;
  std::unique_ptr<Skin<Exec>> skin;
  Level level;
};

template <class Exec>
OffsetPlan<Exec> plan_offset(OffsetSource<Exec> source, const OffsetRequest& request) {
  const Exec& exec = source.exec;
  const double spacing = offset_spacing(request, source.box, source.signer != nullptr);
  MeshView<Exec> faces = source.mesh;
  std::unique_ptr<Signer> signer;
  if (source.signer != nullptr) {
    if (faces.triangles.size() == 0) refuse("a signed offset needs a tree of the surface");
    const CapTree caps = source.signer->caps();
    // Other faces that do not count lie in the solid, and are not worth a new tree.
    if (source.repair.thin + source.repair.zero_area != 0) {
      faces = only_faces(exec, faces, counted_faces(exec, caps.shell));
    }
    if (faces.triangles.size() == 0 || caps.rule == InsideRule::behind) {
      refuse(
          "the mesh encloses nothing, so it has no solid to offset; an unsigned offset "
          "(--unsigned, or a tree without signs) wraps it in a skin");
    }
    // In a wide hole the winding number changes slowly, and its tolerance would show as ripples.
    signer = source.signer->stricter(1.0 / 32);
    source.signer = signer.get();
  }
  const bool has_all_faces = faces.triangles.size() == source.mesh.triangles.size();
  const SampleGrid grid =
      offset_grid(request.by, spacing, has_all_faces ? source.box : box_around(exec, faces),
                  [&] { return area_of(exec, faces); });
  const MemoryGuard memory(request, signer ? source.mesh.triangles.size() : 0);
  auto skin = std::make_unique<Skin<Exec>>(source, faces, grid, request.by, memory);
  const Level level{grid, request.by, skin.get(), source.signer, memory};
  return {std::move(signer), std::move(skin), level};
}

[[noreturn]] void refuse_empty(const Level& level) {
  if (level.by < 0) {
    refuse("nothing is left of the solid: at a spacing of ", level.spacing(),
           ", no part of it is deeper than ", -level.by);
  }
  refuse("the offset is empty: all of it is too thin for a spacing of ", level.spacing(),
         "; choose a smaller one, or wrap it with an unsigned offset (--unsigned)");
}

template <class Exec, class T>
Tensor tensor_of(const Array<Vec3<T>, Exec>& list) {
  return {list.data(),
          BackendTraits<Exec>::is_gpu ? DeviceType::gpu : DeviceType::cpu,
          data_type_of<T>(),
          2,
          {list.extent_int(0), 3},
          {3, 1}};
}

}  // namespace

template <class Exec>
OffsetSurface make_offset(const OffsetSource<Exec>& source, const OffsetRequest& request) {
  const Exec& exec = source.exec;
  const OffsetPlan<Exec> plan = plan_offset(source, request);
  const Level& level = plan.level;
  source.checkpoint();
  const SampledLevel<Exec> sampled = enclose_level(exec, level);
  source.checkpoint();
  const Contour<Exec> contour = march_cubes(exec, sampled, level.memory);
  if (contour.triangles.size() == 0) refuse_empty(level);

  SurfaceArrays<Exec> surface{place_vertices(exec, level, sampled, contour.edges),
                              contour.triangles};
  if (level.by == 0) {
    surface = sharpen(exec, *plan.skin, level, sampled.inside.data(), contour, surface.vertices);
  }
  return {{tensor_of<Exec>(surface.vertices), tensor_of<Exec>(surface.triangles),
           std::make_shared<Array<Vec3d, Exec>>(surface.vertices),
           std::make_shared<Array<Vec3i, Exec>>(surface.triangles)},
          level.spacing()};
}

template <class Exec>
double offset_error_of(const OffsetSource<Exec>& source, const OffsetRequest& request,
                       const Array<const Vec3d, Exec>& points) {
  const OffsetPlan<Exec> plan = plan_offset(source, request);
  return largest_error(source.exec, plan.level, points);
}

#define NEARFIELD_INSTANTIATE(Exec)                                                    \
  template OffsetSurface make_offset(const OffsetSource<Exec>&, const OffsetRequest&); \
  template double offset_error_of(const OffsetSource<Exec>&, const OffsetRequest&,     \
                                  const Array<const Vec3d, Exec>&);
NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_INSTANTIATE)
#undef NEARFIELD_INSTANTIATE

}  // namespace nearfield::detail
