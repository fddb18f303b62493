#include <nearfield/miniapp/backends/dispatch.hpp>
#include <nearfield/miniapp/downscale/engine.hpp>
#include <nearfield/variants/downscale/variants.hpp>

namespace nearfield::app {
namespace {

template <class Exec, class Sample>
void shrink_planes(std::size_t variant, const FrameBatch& batch) {
  const auto shrink = detail::downscale::variants<Exec, Sample>()[variant].run;
  for (int plane = 0; plane < batch.from.planes; ++plane) {
    const Extent from = batch.from.plane(plane);
    const Extent to = batch.to.plane(plane);
    shrink(Exec(),
           {{{from.width, to.width}, {from.height, to.height}},
            batch.frames,
            reinterpret_cast<const Sample*>(batch.source) + batch.from.samples_before(plane),
            reinterpret_cast<Sample*>(batch.output) + batch.to.samples_before(plane),
            batch.from.samples(),
            batch.to.samples()});
  }
}

}  // namespace

std::vector<Variant> downscale_variants() {
  return describe_variants(detail::downscale::variants<detail::ReferenceSpace, std::uint8_t>());
}

void shrink_frames(const Backend& backend, std::size_t variant, const FrameBatch& batch) {
  with_space(backend, [&](auto tag) {
    using Exec = typename decltype(tag)::type;
    if (batch.from.sample_bytes == 1) {
      shrink_planes<Exec, std::uint8_t>(variant, batch);
    } else {
      shrink_planes<Exec, std::uint16_t>(variant, batch);
    }
  });
}

}  // namespace nearfield::app
