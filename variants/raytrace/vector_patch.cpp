// One VectorPatch. The build gives its name in NEARFIELD_PATCH, along with the flags that it needs.
#include <nearfield/kernels/vector_unit.hpp>
#include <nearfield/variants/raytrace/vector_patch.hpp>

namespace nearfield::detail::raytrace {
namespace {

__attribute__((flatten)) void render(const Scene& scene, const Patches& patches, int patch,
                                     VectorScratch& scratch, Pixel* pixels) {
  using Vector = Octet<VectorUnit>;
  render_patch<Vector, vector_packet_size / elements<Vector>>(scene, patches, patch, Warp<1>{0},
                                                              scratch, pixels);
}

}  // namespace

const VectorPatch NEARFIELD_PATCH = render;

}  // namespace nearfield::detail::raytrace
