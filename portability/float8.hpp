// Eight floats that are computed alike: vector registers on a CPU, eight of a thread's registers on
// a GPU. Geometry is written once over a type `Real`, which is a float or a Float8.
#pragma once

#include "portability/instructions.hpp"

namespace nearfield::detail {

/// `Unit` says what one register holds: see OneFloat below, and portability/vector_unit.hpp.
template <class Unit>
struct alignas(32) Float8 {
  /// The same, but free to round as it likes: for bounds, whose margins allow for that.
  using Quick = Float8<typename Unit::Quick>;
  static constexpr int registers = 8 / Unit::width;
  typename Unit::Register part[registers];

  Float8() = default;
  /// A float stands for eight copies of itself.
  NEARFIELD_INLINE Float8(float value) {  // NOLINT(google-explicit-constructor)
    NEARFIELD_UNROLL
    for (int r = 0; r < registers; ++r) part[r] = Unit::broadcast(value);
  }

  /// `Repeat` copies of `low`, then of `high`, and so on.
  template <int Repeat>
  NEARFIELD_INLINE static Float8 alternating(float low, float high) {
    Float8 signs = 0.0F;
    NEARFIELD_UNROLL
    for (int i = 0; i < 8; ++i) signs.set(i, (i & Repeat) != 0 ? 1 : -1);
    return by_sign(signs, low, high);
  }

  NEARFIELD_INLINE float operator[](int i) const {
    return Unit::get(part[i / Unit::width], i % Unit::width);
  }
  NEARFIELD_INLINE void set(int i, float value) {
    Unit::set(part[i / Unit::width], i % Unit::width, value);
  }

#define NEARFIELD_ELEMENTWISE(signature, expression)                 \
  NEARFIELD_INLINE friend Float8 signature {                         \
    Float8 result;                                                   \
    NEARFIELD_UNROLL                                                 \
    for (int r = 0; r < registers; ++r) result.part[r] = expression; \
    return result;                                                   \
  }
  NEARFIELD_ELEMENTWISE(operator+(const Float8& a, const Float8& b), a.part[r] + b.part[r])
  NEARFIELD_ELEMENTWISE(operator-(const Float8& a, const Float8& b), a.part[r] - b.part[r])
  NEARFIELD_ELEMENTWISE(operator*(const Float8& a, const Float8& b), a.part[r] * b.part[r])
  NEARFIELD_ELEMENTWISE(multiply_add(const Float8& a, const Float8& b, const Float8& c),
                        Unit::multiply_add(a.part[r], b.part[r], c.part[r]))
  /// Rounded as a Quick would.
  NEARFIELD_ELEMENTWISE(quick_multiply_add(const Float8& a, const Float8& b, const Float8& c),
                        Unit::Quick::multiply_add(a.part[r], b.part[r], c.part[r]))
  NEARFIELD_ELEMENTWISE(multiply_subtract(const Float8& a, const Float8& b, const Float8& c),
                        Unit::multiply_add(a.part[r], b.part[r], -c.part[r]))
  NEARFIELD_ELEMENTWISE(min(const Float8& a, const Float8& b), Unit::min(a.part[r], b.part[r]))
  NEARFIELD_ELEMENTWISE(max(const Float8& a, const Float8& b), Unit::max(a.part[r], b.part[r]))
  NEARFIELD_ELEMENTWISE(positive_part(const Float8& a), Unit::max(a.part[r], Unit::broadcast(0)))
  NEARFIELD_ELEMENTWISE(abs(const Float8& a), Unit::abs(a.part[r]))
  NEARFIELD_ELEMENTWISE(by_sign(const Float8& a, const Float8& negative, const Float8& otherwise),
                        a.part[r] < 0.0F ? negative.part[r] : otherwise.part[r])
  /// a, where that is at most the limit.
  NEARFIELD_ELEMENTWISE(unless_above(const Float8& a, const Float8& limit, const Float8& otherwise),
                        a.part[r] <= limit.part[r] ? a.part[r] : otherwise.part[r])
  /// Replaces the bits of `mask` by those of `tag`.
  NEARFIELD_ELEMENTWISE(tagged(const Float8& a, int mask, int tag),
                        Unit::tagged(a.part[r], mask, tag))
#undef NEARFIELD_ELEMENTWISE

  NEARFIELD_INLINE friend float least_element(const Float8& a) {
    typename Unit::Register least = a.part[0];
    for (int r = 1; r < registers; ++r) least = Unit::min(least, a.part[r]);
    return Unit::least_element(least);
  }

  /// Bit i says whether a[i] <= b[i].
  NEARFIELD_INLINE friend unsigned at_most(const Float8& a, const Float8& b) {
    unsigned bits = 0;
    NEARFIELD_UNROLL
    for (int r = 0; r < registers; ++r) {
      bits |= Unit::at_most(a.part[r], b.part[r]) << r * Unit::width;
    }
    return bits;
  }
};

NEARFIELD_INLINE float quick_multiply_add(float a, float b, float c) {
  return multiply_add(a, b, c);
}
NEARFIELD_INLINE float unless_above(float a, float limit, float otherwise) {
  return a <= limit ? a : otherwise;
}
NEARFIELD_INLINE float least_element(float a) { return a; }
NEARFIELD_INLINE unsigned at_most(float a, float b) { return a <= b ? 1 : 0; }

/// The registers of a GPU thread.
struct OneFloat {
  using Register = float;
  using Quick = OneFloat;
  static constexpr int width = 1;

  NEARFIELD_INLINE static float broadcast(float value) { return value; }
  NEARFIELD_INLINE static float get(float a, int /*i*/) { return a; }
  NEARFIELD_INLINE static void set(float& a, int /*i*/, float value) { a = value; }
  NEARFIELD_INLINE static float multiply_add(float a, float b, float c) {
    return detail::multiply_add(a, b, c);
  }
  NEARFIELD_INLINE static float min(float a, float b) { return detail::min(a, b); }
  NEARFIELD_INLINE static float max(float a, float b) { return detail::max(a, b); }
  NEARFIELD_INLINE static float abs(float a) { return detail::abs(a); }
  NEARFIELD_INLINE static float least_element(float a) { return a; }
  NEARFIELD_INLINE static float tagged(float a, int mask, int tag) {
    return bit_cast<float>((bit_cast<int>(a) & ~mask) | tag);
  }
  NEARFIELD_INLINE static unsigned at_most(float a, float b) { return detail::at_most(a, b); }
};

/// The elements of a `Real`, whichever it is.
template <class Real>
constexpr int elements = sizeof(Real) / sizeof(float);

NEARFIELD_INLINE float element(float real, int /*i*/) { return real; }
NEARFIELD_INLINE void set_element(float& real, int /*i*/, float value) { real = value; }
template <class Unit>
NEARFIELD_INLINE float element(const Float8<Unit>& real, int i) {
  return real[i];
}
template <class Unit>
NEARFIELD_INLINE void set_element(Float8<Unit>& real, int i, float value) {
  real.set(i, value);
}

}  // namespace nearfield::detail
