// Floats that are computed alike, mostly eight: vector registers on a CPU, and a thread's registers
// on a GPU. Geometry is written once over a type `Real`, which is a float or such a row of them.
#pragma once

#include "portability/instructions.hpp"

namespace nearfield::detail {

/// `Unit` says what one register holds: see OneFloat below, and portability/vector_unit.hpp.
template <class Unit, int Count>
struct alignas(Unit::width > 1 ? 4 * Unit::width : 32) Floats {
  static constexpr int registers = Count / Unit::width;
  typename Unit::Register part[registers];

  Floats() = default;
  /// A float stands for copies of itself.
  NEARFIELD_INLINE Floats(float value) {  // NOLINT(google-explicit-constructor)
    NEARFIELD_UNROLL
    for (int r = 0; r < registers; ++r) part[r] = Unit::broadcast(value);
  }

  /// `Repeat` copies of `low`, then of `high`, and so on.
  template <int Repeat>
  NEARFIELD_INLINE static Floats alternating(float low, float high) {
    Floats signs = 0.0F;
    NEARFIELD_UNROLL
    for (int i = 0; i < Count; ++i) signs.set(i, (i & Repeat) != 0 ? 1 : -1);
    return by_sign(signs, low, high);
  }

  NEARFIELD_INLINE float operator[](int i) const {
    return Unit::get(part[i / Unit::width], i % Unit::width);
  }
  NEARFIELD_INLINE void set(int i, float value) {
    Unit::set(part[i / Unit::width], i % Unit::width, value);
  }

#define NEARFIELD_ELEMENTWISE(signature, expression)                 \
  NEARFIELD_INLINE friend Floats signature {                         \
    Floats result;                                                   \
    NEARFIELD_UNROLL                                                 \
    for (int r = 0; r < registers; ++r) result.part[r] = expression; \
    return result;                                                   \
  }
  NEARFIELD_ELEMENTWISE(operator+(const Floats& a, const Floats& b), a.part[r] + b.part[r])
  NEARFIELD_ELEMENTWISE(operator-(const Floats& a, const Floats& b), a.part[r] - b.part[r])
  NEARFIELD_ELEMENTWISE(operator*(const Floats& a, const Floats& b), a.part[r] * b.part[r])
  NEARFIELD_ELEMENTWISE(multiply_add(const Floats& a, const Floats& b, const Floats& c),
                        Unit::multiply_add(a.part[r], b.part[r], c.part[r]))
  /// Fused if the processor can, even where the unit otherwise would not.
  NEARFIELD_ELEMENTWISE(quick_multiply_add(const Floats& a, const Floats& b, const Floats& c),
                        Unit::Quick::multiply_add(a.part[r], b.part[r], c.part[r]))
  NEARFIELD_ELEMENTWISE(multiply_subtract(const Floats& a, const Floats& b, const Floats& c),
                        Unit::multiply_add(a.part[r], b.part[r], -c.part[r]))
  NEARFIELD_ELEMENTWISE(min(const Floats& a, const Floats& b), Unit::min(a.part[r], b.part[r]))
  NEARFIELD_ELEMENTWISE(max(const Floats& a, const Floats& b), Unit::max(a.part[r], b.part[r]))
  NEARFIELD_ELEMENTWISE(positive_part(const Floats& a), Unit::max(a.part[r], Unit::broadcast(0)))
  NEARFIELD_ELEMENTWISE(abs(const Floats& a), Unit::abs(a.part[r]))
  NEARFIELD_ELEMENTWISE(by_sign(const Floats& a, const Floats& negative, const Floats& otherwise),
                        a.part[r] < 0.0F ? negative.part[r] : otherwise.part[r])
  /// a, where that is at most the limit.
  NEARFIELD_ELEMENTWISE(unless_above(const Floats& a, const Floats& limit, const Floats& otherwise),
                        a.part[r] <= limit.part[r] ? a.part[r] : otherwise.part[r])
  // These two keep integers in the bits of floats.
  /// Replaces the bits of `mask` by the element's number, counted from `first`.
  NEARFIELD_ELEMENTWISE(numbered(const Floats& a, int mask, int first),
                        Unit::numbered(a.part[r], mask, first + r * Unit::width))
  /// Adds the bit `flag` where a is at most b.
  NEARFIELD_ELEMENTWISE(flagged(const Floats& flags, int flag, const Floats& a, const Floats& b),
                        Unit::flagged(flags.part[r], flag, a.part[r], b.part[r]))
#undef NEARFIELD_ELEMENTWISE

  NEARFIELD_INLINE friend float least_element(const Floats& a) {
    typename Unit::Register least = a.part[0];
    for (int r = 1; r < registers; ++r) least = Unit::min(least, a.part[r]);
    return Unit::least_element(least);
  }

  NEARFIELD_INLINE friend float greatest_element(const Floats& a) {
    return -least_element(0.0F - a);
  }

  /// Bit i says whether flagged() has set any bit of element i.
  NEARFIELD_INLINE friend unsigned flagged_elements(const Floats& flags) {
    static_assert(registers == 1);
    return Unit::nonzero(flags.part[0]);
  }

  /// Bit i says whether a[i] <= b[i].
  NEARFIELD_INLINE friend unsigned at_most(const Floats& a, const Floats& b) {
    unsigned bits = 0;
    NEARFIELD_UNROLL
    for (int r = 0; r < registers; ++r) {
      bits |= Unit::at_most(a.part[r], b.part[r]) << r * Unit::width;
    }
    return bits;
  }
};

template <class Unit>
using Float8 = Floats<Unit, 8>;

NEARFIELD_INLINE float quick_multiply_add(float a, float b, float c) {
  return multiply_add(a, b, c);
}
NEARFIELD_INLINE float unless_above(float a, float limit, float otherwise) {
  return a <= limit ? a : otherwise;
}
NEARFIELD_INLINE float numbered(float a, int mask, int number) {
  return bit_cast<float>((bit_cast<int>(a) & ~mask) | number);
}
NEARFIELD_INLINE float flagged(float flags, int flag, float a, float b) {
  return bit_cast<float>(bit_cast<int>(flags) | (a <= b ? flag : 0));
}
NEARFIELD_INLINE float least_element(float a) { return a; }
NEARFIELD_INLINE float greatest_element(float a) { return a; }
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
  NEARFIELD_INLINE static unsigned at_most(float a, float b) { return detail::at_most(a, b); }
};

/// The elements of a `Real`, whichever it is.
template <class Real>
constexpr int elements = sizeof(Real) / sizeof(float);

template <class Real>
NEARFIELD_INLINE bool all_at_most(const Real& a, float limit) {
  constexpr int count = elements<Real>;
  return at_most(a, limit) == (1U << count) - 1;
}

NEARFIELD_INLINE float element(float real, int /*i*/) { return real; }
NEARFIELD_INLINE void set_element(float& real, int /*i*/, float value) { real = value; }
template <class Unit, int Count>
NEARFIELD_INLINE float element(const Floats<Unit, Count>& real, int i) {
  return real[i];
}
template <class Unit, int Count>
NEARFIELD_INLINE void set_element(Floats<Unit, Count>& real, int i, float value) {
  real.set(i, value);
}

}  // namespace nearfield::detail
