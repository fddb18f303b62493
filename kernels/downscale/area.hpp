// Area-weighted means in whole numbers, so that every variant and backend gives the same bytes.
#pragma once

#include <cstdint>
#include <nearfield/kernels/vec3.hpp>
#include <numeric>

namespace nearfield::detail::downscale {

/// Up to this many samples a side, a weighted sum along one axis fits in 32 bits.
constexpr int max_picture_side = 1 << 16;

/// The source samples that one output sample covers along an axis, and by how much.
struct Span {
  int first, count;
  std::uint32_t first_weight, inner_weight, last_weight;

  NEARFIELD_INLINE int end() const { return first + count; }
  /// Of the i-th of them.
  NEARFIELD_INLINE std::uint32_t weight(int i) const {
    return i == 0 ? first_weight : i < count - 1 ? inner_weight : i == count - 1 ? last_weight : 0;
  }
  /// `values` points at the first of them.
  template <class Sample>
  NEARFIELD_INLINE std::uint32_t weigh(const Sample* values) const {
    std::uint32_t inner = 0;
    NEARFIELD_KEEP_ROLLED
    for (int i = 1; i < count - 1; ++i) inner += values[i];
    return first_weight * values[0] + inner_weight * inner + last_weight * values[count - 1];
  }
};

/// `from` samples become `to`. Lengths are in the largest unit that makes both kinds whole.
struct Axis {
  int from, to;
  std::uint32_t source_length, output_length;
  double per_source_length;

  Axis(int from_samples, int to_samples)
      : from(from_samples),
        to(to_samples),
        source_length(to / std::gcd(from, to)),
        output_length(from / std::gcd(from, to)),
        per_source_length(1.0 / source_length) {}

  /// The source sample that holds the unit at `place`. The half keeps the product clear of whole
  /// numbers, so this is exact, and much quicker than a division.
  NEARFIELD_INLINE int source_at(std::uint32_t place) const {
    return static_cast<int>((place + 0.5) * per_source_length);
  }
  NEARFIELD_INLINE Span cover(int output) const {
    const std::uint32_t begin = output * output_length;
    const int first = source_at(begin);
    const int last = source_at(begin + output_length - 1);
    const std::uint32_t last_weight = begin + output_length - last * source_length;
    return {first, last - first + 1, (first + 1) * source_length - begin, source_length,
            last > first ? last_weight : 0};
  }
  /// The most outputs in a row that are sure to cover no more than `sources` samples. May be 0.
  int outputs_within(int sources) const {
    return static_cast<int>(std::int64_t{sources - 1} * to / from);
  }
};

/// How one plane shrinks.
struct Scaling {
  Axis x, y;
  double per_area = 1 / (static_cast<double>(x.output_length) * y.output_length);
  /// Rounds halves up, and keeps the product clear of whole numbers as in Axis::source_at().
  double rounding = 0.5 + 0.25 * per_area;

  NEARFIELD_INLINE int mean(std::uint64_t weighted_sum) const {
    const auto sum = static_cast<double>(static_cast<std::int64_t>(weighted_sum));
    return static_cast<int>(sum * per_area + rounding);
  }
};

/// A Span of at most four samples as four weights, which need no loop. It reads all four.
struct ShortSpan {
  static constexpr int length = 4;
  std::uint32_t w0, w1, w2, w3;

  NEARFIELD_INLINE explicit ShortSpan(const Span& span)
      : w0(span.weight(0)), w1(span.weight(1)), w2(span.weight(2)), w3(span.weight(3)) {}
  template <class Sample>
  NEARFIELD_INLINE std::uint32_t weigh(const Sample* values) const {
    return w0 * values[0] + w1 * values[1] + w2 * values[2] + w3 * values[3];
  }
};

/// Writes `rows` output samples of one column, from `output` down. `source` is the top left sample
/// that they cover, and `share` its weight down the rows. A source row that two outputs have in
/// common is weighed once.
template <class Across, class Sample>
NEARFIELD_INLINE void shrink_column(const Scaling& scaling, const Across& across,
                                    const Sample* source, int source_pitch, std::uint32_t share,
                                    int rows, Sample* output) {
  const Axis& y = scaling.y;
  std::uint32_t row = across.weigh(source);
  NEARFIELD_KEEP_ROLLED
  for (; rows > 0; --rows, output += scaling.x.to) {
    std::uint64_t sum = std::uint64_t{share} * row;
    NEARFIELD_KEEP_ROLLED
    for (std::uint32_t missing = y.output_length - share; missing > 0;) {
      source += source_pitch;
      row = across.weigh(source);
      const std::uint32_t taken = lesser(missing, y.source_length);
      sum += std::uint64_t{taken} * row;
      missing -= taken;
      share = y.source_length - taken;
    }
    // Only in an axis that keeps its size does one row fill an output alone.
    if (share == y.output_length) share = 0;
    *output = static_cast<Sample>(scaling.mean(sum));
  }
}

/// One plane of each frame of a batch, and where its smaller copy goes.
template <class Sample>
struct Planes {
  Scaling scaling;
  int frames;
  const Sample* source;
  Sample* output;
  std::int64_t source_frame, output_frame;  ///< samples from one frame to the next

  NEARFIELD_INLINE const Sample* source_at(int frame, int row, int column) const {
    return source + frame * source_frame + std::int64_t{row} * scaling.x.from + column;
  }
  NEARFIELD_INLINE Sample* output_at(int frame, int row, int column) const {
    return output + frame * output_frame + std::int64_t{row} * scaling.x.to + column;
  }
  /// `rows` outputs from (row, column) down, straight from memory.
  NEARFIELD_INLINE void shrink(int frame, int row, int column, int rows) const {
    const Span across = scaling.x.cover(column);
    const Span down = scaling.y.cover(row);
    shrink_column(scaling, across, source_at(frame, down.first, across.first), scaling.x.from,
                  down.first_weight, rows, output_at(frame, row, column));
  }
};

}  // namespace nearfield::detail::downscale
