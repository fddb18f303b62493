// A CPU's vector registers, as the compiler's flags allow them: AVX2 or AVX-512 in one register of
// eight floats, and SSE2, NEON or whatever else in two of four.
#pragma once

#include "portability/instructions.hpp"

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace nearfield::detail {
// Each file that includes this gets a type of its own, and so its own copy of every template that
// uses it. The linker could otherwise hand AVX-512 code to a CPU that lacks it.
namespace {  // NOLINT(google-build-namespaces)

struct QuickVectorUnit;

struct VectorUnit {
  using Quick = QuickVectorUnit;
#if defined(__AVX2__)
  static constexpr int width = 8;
#else
  static constexpr int width = 4;
#endif
  using Register = float __attribute__((vector_size(4 * width)));
  using Integers = int __attribute__((vector_size(4 * width)));

  NEARFIELD_INLINE static Register broadcast(float value) { return value - Register{}; }
  NEARFIELD_INLINE static float get(const Register& a, int i) { return a[i]; }
  NEARFIELD_INLINE static void set(Register& a, int i, float value) { a[i] = value; }

  /// Not fused: see multiply_add() in portability/instructions.hpp.
  NEARFIELD_INLINE static Register multiply_add(Register a, Register b, Register c) {
    return a * b + c;
  }
  NEARFIELD_INLINE static Register abs(Register a) { return Register(Integers(a) & 0x7fffffff); }
  NEARFIELD_INLINE static Register tagged(Register a, int mask, int tag) {
    return Register((Integers(a) & ~mask) | tag);
  }

#if defined(__AVX2__)
  NEARFIELD_INLINE static Register min(Register a, Register b) { return _mm256_min_ps(a, b); }
  NEARFIELD_INLINE static Register max(Register a, Register b) { return _mm256_max_ps(a, b); }
  NEARFIELD_INLINE static unsigned at_most(Register a, Register b) {
    return _mm256_movemask_ps(Register(a <= b));
  }
#elif defined(__SSE2__)
  NEARFIELD_INLINE static Register min(Register a, Register b) { return _mm_min_ps(a, b); }
  NEARFIELD_INLINE static Register max(Register a, Register b) { return _mm_max_ps(a, b); }
  NEARFIELD_INLINE static unsigned at_most(Register a, Register b) {
    return _mm_movemask_ps(Register(a <= b));
  }
#elif defined(__aarch64__)
  NEARFIELD_INLINE static Register min(Register a, Register b) { return vminq_f32(a, b); }
  NEARFIELD_INLINE static Register max(Register a, Register b) { return vmaxq_f32(a, b); }
  NEARFIELD_INLINE static unsigned at_most(Register a, Register b) {
    return vaddvq_s32((a <= b) & Integers{1, 2, 4, 8});
  }
#else
  NEARFIELD_INLINE static Register min(Register a, Register b) { return a < b ? a : b; }
  NEARFIELD_INLINE static Register max(Register a, Register b) { return a > b ? a : b; }
  NEARFIELD_INLINE static unsigned at_most(Register a, Register b) {
    const Integers bits = (a <= b) & Integers{1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
  }
#endif

  NEARFIELD_INLINE static float least_element(Register a) {
#if defined(__AVX2__)
    a = min(a, Register{a[4], a[5], a[6], a[7], a[0], a[1], a[2], a[3]});
    a = min(a, Register{a[2], a[3], a[0], a[1], a[6], a[7], a[4], a[5]});
    a = min(a, Register{a[1], a[0], a[3], a[2], a[5], a[4], a[7], a[6]});
    return a[0];
#else
    a = min(a, Register{a[2], a[3], a[0], a[1]});
    return detail::min(a[0], a[1]);
#endif
  }
};

struct QuickVectorUnit : VectorUnit {
#if defined(__AVX2__) && defined(__FMA__)
  NEARFIELD_INLINE static Register multiply_add(Register a, Register b, Register c) {
    return _mm256_fmadd_ps(a, b, c);
  }
#elif defined(__aarch64__)
  NEARFIELD_INLINE static Register multiply_add(Register a, Register b, Register c) {
    return vfmaq_f32(c, a, b);
  }
#endif
};

/// For sixteen floats.
#if defined(__AVX512F__)
struct WideVectorUnit {
  using Quick = WideVectorUnit;
  static constexpr int width = 16;
  using Register = float __attribute__((vector_size(64)));

  NEARFIELD_INLINE static Register broadcast(float value) { return value - Register{}; }
  NEARFIELD_INLINE static float get(const Register& a, int i) { return a[i]; }
  NEARFIELD_INLINE static void set(Register& a, int i, float value) { a[i] = value; }
  NEARFIELD_INLINE static Register multiply_add(Register a, Register b, Register c) {
    return a * b + c;
  }
  NEARFIELD_INLINE static Register abs(Register a) { return _mm512_abs_ps(a); }
  // The forms with a mask, since GCC 12 warns of its own headers for those without.
  NEARFIELD_INLINE static Register min(Register a, Register b) {
    return _mm512_maskz_min_ps(0xffff, a, b);
  }
  NEARFIELD_INLINE static Register max(Register a, Register b) {
    return _mm512_maskz_max_ps(0xffff, a, b);
  }
  NEARFIELD_INLINE static unsigned at_most(Register a, Register b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
  }
};
#else
using WideVectorUnit = VectorUnit;
#endif

}  // namespace
}  // namespace nearfield::detail
