#include "miniapp/problems/downscale/launch.hpp"

#include "miniapp/backends/dispatch.hpp"
#include "variants/downscale/alpha_weighting.hpp"
#include "variants/downscale/variants.hpp"

namespace nearfield::app {
namespace {

/// The chroma step along each axis on which the plane is co-sited, and otherwise 1.
Extent cosited_steps(const FrameLayout& layout, int plane) {
  if (!FrameLayout::is_chroma(plane) || layout.siting == ChromaSiting::centre) return {1, 1};
  return {layout.chroma_step.width,
          layout.siting == ChromaSiting::top_left ? layout.chroma_step.height : 1};
}

/// Planes of one size that follow each other shrink as one tall plane, which saves launches.
int planes_alike(const FrameBatch& batch, int first) {
  if (cosited_steps(batch.from, first).height > 1) return 1;  // Each begins above its top edge.
  const auto as_first = [&](const FrameLayout& layout, int plane) {
    return layout.plane(plane) == layout.plane(first);
  };
  const int most = detail::downscale::max_picture_side / batch.from.plane(first).height;
  int count = 1;
  while (count < most && first + count < batch.from.planes && as_first(batch.from, first + count) &&
         as_first(batch.to, first + count)) {
    ++count;
  }
  return count;
}

template <class Sample>
detail::downscale::Planes<Sample> planes_of(const FrameBatch& batch, int first, int stacked) {
  const Extent from = batch.from.plane(first);
  const Extent to = batch.to.plane(first);
  const Extent steps = cosited_steps(batch.from, first);
  return {{{from.width, to.width, steps.width},
           {stacked * from.height, stacked * to.height, steps.height}},
          batch.frames,
          reinterpret_cast<const Sample*>(batch.source) + batch.from.samples_before(first),
          reinterpret_cast<Sample*>(batch.output) + batch.to.samples_before(first),
          batch.from.samples(),
          batch.to.samples()};
}

template <class Exec, class Sample>
void shrink_planes(Run& run, const FrameBatch& batch) {
  const auto variant = detail::downscale::variants<Exec, Sample>()[run.variant];
  run.time(Phase::kernel, [&] {
    for (int plane = 0, stacked = 0; plane < batch.from.planes; plane += stacked) {
      stacked = planes_alike(batch, plane);
      run.findings.team = variant.run(Exec(), planes_of<Sample>(batch, plane, stacked), run.team);
    }
    if (batch.from.has_transparency) {
      const int colours = batch.from.planes - 1;
      detail::downscale::weigh_by_alpha(Exec(), planes_of<Sample>(batch, colours, 1), colours);
    }
  });
}

/// A source sample that two outputs share has a weight in each.
double weights_along(const detail::downscale::Axis& axis) {
  double count = 0;
  for (int output = 0; output < axis.to; ++output) count += axis.cover(output).count;
  return count;
}

}  // namespace

std::vector<Variant> downscale_variants() {
  return describe_variants(detail::downscale::variants<detail::ReferenceSpace, std::uint8_t>());
}

void shrink_frames(Run& run, const FrameBatch& batch) {
  with_space(run.backend, [&](auto tag) {
    using Exec = typename decltype(tag)::type;
    if (batch.from.sample_bytes == 1) {
      shrink_planes<Exec, std::uint8_t>(run, batch);
    } else {
      shrink_planes<Exec, std::uint16_t>(run, batch);
    }
  });
}

double downscale_flops(std::size_t variant, const FrameLayout& from, const FrameLayout& to) {
  const std::string name = downscale_variants()[variant].name;
  double multiply_adds = 0;
  for (int plane = 0; plane < from.planes; ++plane) {
    const Extent steps = cosited_steps(from, plane);
    const detail::downscale::Axis x(from.plane(plane).width, to.plane(plane).width, steps.width);
    const detail::downscale::Axis y(from.plane(plane).height, to.plane(plane).height, steps.height);
    const double across = weights_along(x);
    const double down = weights_along(y);
    if (name == "hierarchical") {
      multiply_adds += down * x.from + across * y.to;
    } else {
      multiply_adds += across * (name == "team-tuned" ? y.from : down) + down * x.to;
    }
  }
  return 2 * (multiply_adds + static_cast<double>(to.samples()));
}

}  // namespace nearfield::app
