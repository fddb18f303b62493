// A CPU's vector registers, as the compiler's flags allow them: sixteen floats with AVX-512, eight
// with AVX2, and four with SSE2, NEON or whatever else.
#pragma once

#include "portability/instructions.hpp"

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace nearfield::detail {
// Each file that includes this gets types of its own, and so its own copy of every template that
// uses them. The linker could otherwise hand AVX-512 code to a CPU that lacks it.
namespace {  // NOLINT(google-build-namespaces)

/// What the compiler's own operators on vectors do not offer. `low_halves` and its like work within
/// each quad of four floats. `quads` loads a quad from every fourth place, `offset` floats in.
template <int Width>
struct VectorInstructions;

template <>
struct VectorInstructions<4> {
  using Register = float __attribute__((vector_size(16)));
  using Integers = int __attribute__((vector_size(16)));

#if defined(__SSE2__)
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
  NEARFIELD_INLINE static Register fused(Register a, Register b, Register c) {
#if defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
  }
  NEARFIELD_INLINE static float least_element(Register a) {
    a = min(a, Register{a[2], a[3], a[0], a[1]});
    return detail::min(a[0], a[1]);
  }
  NEARFIELD_INLINE static Register quads(const float* const* places, int offset) {
    Register quad;
    copy_unaligned<4>(places[0] + offset, reinterpret_cast<float*>(&quad));
    return quad;
  }
  NEARFIELD_INLINE static Register low_halves(Register a, Register b) {
    return Register{a[0], b[0], a[1], b[1]};
  }
  NEARFIELD_INLINE static Register high_halves(Register a, Register b) {
    return Register{a[2], b[2], a[3], b[3]};
  }
};

#if defined(__AVX2__)
template <>
struct VectorInstructions<8> {
  using Register = float __attribute__((vector_size(32)));
  using Integers = int __attribute__((vector_size(32)));

  NEARFIELD_INLINE static Register min(Register a, Register b) { return _mm256_min_ps(a, b); }
  NEARFIELD_INLINE static Register max(Register a, Register b) { return _mm256_max_ps(a, b); }
  NEARFIELD_INLINE static unsigned at_most(Register a, Register b) {
    return _mm256_movemask_ps(Register(a <= b));
  }
  NEARFIELD_INLINE static Register fused(Register a, Register b, Register c) {
    return _mm256_fmadd_ps(a, b, c);
  }
  NEARFIELD_INLINE static float least_element(Register a) {
    return VectorInstructions<4>::least_element(
        _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1)));
  }
  NEARFIELD_INLINE static Register quads(const float* const* places, int offset) {
    return _mm256_loadu2_m128(places[4] + offset, places[0] + offset);
  }
  NEARFIELD_INLINE static Register low_halves(Register a, Register b) {
    return _mm256_unpacklo_ps(a, b);
  }
  NEARFIELD_INLINE static Register high_halves(Register a, Register b) {
    return _mm256_unpackhi_ps(a, b);
  }
};
#endif

#if defined(__AVX512F__)
// The forms with a mask, since GCC 12 warns of its own headers for those without.
template <>
struct VectorInstructions<16> {
  using Register = float __attribute__((vector_size(64)));
  using Integers = int __attribute__((vector_size(64)));
  static constexpr __mmask16 all = 0xffff;

  NEARFIELD_INLINE static Register min(Register a, Register b) {
    return _mm512_maskz_min_ps(all, a, b);
  }
  NEARFIELD_INLINE static Register max(Register a, Register b) {
    return _mm512_maskz_max_ps(all, a, b);
  }
  NEARFIELD_INLINE static unsigned at_most(Register a, Register b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
  }
  NEARFIELD_INLINE static Register fused(Register a, Register b, Register c) {
    return _mm512_fmadd_ps(a, b, c);
  }
  NEARFIELD_INLINE static float least_element(Register a) {
    return VectorInstructions<8>::least_element(_mm256_min_ps(
        _mm512_maskz_extractf32x8_ps(0xff, a, 0), _mm512_maskz_extractf32x8_ps(0xff, a, 1)));
  }
  NEARFIELD_INLINE static Register quads(const float* const* places, int offset) {
    Register row = _mm512_maskz_broadcast_f32x4(all, _mm_loadu_ps(places[0] + offset));
    row = _mm512_insertf32x4(row, _mm_loadu_ps(places[4] + offset), 1);
    row = _mm512_insertf32x4(row, _mm_loadu_ps(places[8] + offset), 2);
    return _mm512_insertf32x4(row, _mm_loadu_ps(places[12] + offset), 3);
  }
  NEARFIELD_INLINE static Register low_halves(Register a, Register b) {
    return _mm512_maskz_unpacklo_ps(all, a, b);
  }
  NEARFIELD_INLINE static Register high_halves(Register a, Register b) {
    return _mm512_maskz_unpackhi_ps(all, a, b);
  }
};
#endif

/// The unit of a Floats. Unless it is `Fused`, it rounds as multiply_add() does on floats.
template <int Width, bool Fused = false>
struct VectorUnitOf : VectorInstructions<Width> {
  using Instructions = VectorInstructions<Width>;
  using typename Instructions::Integers;
  using typename Instructions::Register;
  /// Free to round as it likes: for bounds, whose margins allow for that.
  using Quick = VectorUnitOf<Width, true>;
  /// For answers that may depend on the vector path. On the portable one they are unfused.
  using OfPath = VectorUnitOf<Width, (Width > 4)>;
  static constexpr int width = Width;

  NEARFIELD_INLINE static Register broadcast(float value) { return value - Register{}; }
  NEARFIELD_INLINE static float get(const Register& a, int i) { return a[i]; }
  NEARFIELD_INLINE static void set(Register& a, int i, float value) { a[i] = value; }
  NEARFIELD_INLINE static Register multiply_add(Register a, Register b, Register c) {
    return Fused ? Instructions::fused(a, b, c) : a * b + c;
  }
  NEARFIELD_INLINE static Register abs(Register a) { return Register(Integers(a) & 0x7fffffff); }

  NEARFIELD_INLINE static Register numbered(Register a, int mask, int first) {
    Integers numbers{};
    for (int i = 0; i < Width; ++i) numbers[i] = i;
    return Register((Integers(a) & ~mask) | (numbers + first));
  }
  NEARFIELD_INLINE static Register flagged(Register flags, int flag, Register a, Register b) {
    return Register(a <= b ? Integers(flags) | flag : Integers(flags));
  }

  NEARFIELD_INLINE static unsigned nonzero(Register flags) {
    return Instructions::at_most(broadcast(1), __builtin_convertvector(Integers(flags), Register));
  }

  /// Element i of the k-th column becomes places[i][offset + k], for four columns.
  NEARFIELD_INLINE static void transpose(const float* const* places, int offset,
                                         Register* columns) {
    Register rows[4];
    for (int i = 0; i < 4; ++i) rows[i] = Instructions::quads(places + i, offset);
    const Register even[] = {Instructions::low_halves(rows[0], rows[2]),
                             Instructions::high_halves(rows[0], rows[2])};
    const Register odd[] = {Instructions::low_halves(rows[1], rows[3]),
                            Instructions::high_halves(rows[1], rows[3])};
    for (int k = 0; k < 2; ++k) {
      columns[2 * k] = Instructions::low_halves(even[k], odd[k]);
      columns[2 * k + 1] = Instructions::high_halves(even[k], odd[k]);
    }
  }
};

#if defined(__AVX512F__)
using WideVectorUnit = VectorUnitOf<16>;
#elif defined(__AVX2__)
using WideVectorUnit = VectorUnitOf<8>;
#else
using WideVectorUnit = VectorUnitOf<4>;
#endif
/// For eight floats.
using VectorUnit = VectorUnitOf<min(WideVectorUnit::width, 8)>;

}  // namespace
}  // namespace nearfield::detail
