// Sixteen bytes that move in one instruction, and hints for the caches.
#pragma once

#include <nearfield/kernels/instructions.hpp>

#if defined(__SSE2__) && !defined(NEARFIELD_ON_GPU)
#include <emmintrin.h>
#define NEARFIELD_STREAMS_STORES
#endif

// For a loop over a pack. GCC would unroll so short a loop first, and then fail to vectorise it.
#if defined(__GNUC__) && !defined(__clang__) && !defined(NEARFIELD_ON_GPU)
#define NEARFIELD_KEEP_AS_VECTOR _Pragma("GCC unroll 1")
#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#pragma nv_diag_suppress 1675  // nvcc does not know that pragma, but hands it on.
#endif
#else
#define NEARFIELD_KEEP_AS_VECTOR
#endif

namespace nearfield::detail {

template <class T>
constexpr int pack_size = 16 / sizeof(T);

constexpr int cache_line_bytes = 64;

#if !defined(NEARFIELD_ON_GPU)
using FloatRegister = float __attribute__((vector_size(16)));
using DoubleRegister = double __attribute__((vector_size(16)));
FloatRegister register_of(float);
DoubleRegister register_of(double);
#endif

/// Neighbours in an array.
template <class T, int Size = pack_size<T>>
struct alignas(Size * sizeof(T)) Pack {
  static constexpr int size = Size;
  T value[Size];

  /// `from` must be aligned as a Pack is.
  NEARFIELD_INLINE static Pack load(const T* from) { return *reinterpret_cast<const Pack*>(from); }
  NEARFIELD_INLINE void store(T* to) const { *reinterpret_cast<Pack*>(to) = *this; }

  /// As quick as load() on a CPU, but an instruction for each value on a GPU.
  NEARFIELD_INLINE static Pack load_unaligned(const T* from) {
    Pack pack;
    for (int k = 0; k < Size; ++k) pack.value[k] = from[k];
    return pack;
  }

  NEARFIELD_INLINE void add_products(const Pack& a, const Pack& b) {
#if defined(NEARFIELD_ON_GPU)
    for (int k = 0; k < Size; ++k) value[k] += a.value[k] * b.value[k];
#else
    // Left to find the vectors itself, GCC shuffles several steps of the caller's loop together.
    using Vector = decltype(register_of(T{}));
    *this = same_bits<Pack>(same_bits<Vector>(*this) + same_bits<Vector>(a) * same_bits<Vector>(b));
#endif
  }

  /// A store past the caches, which spares a CPU from first reading the line that it overwrites.
  /// Write whole lines, and then call finish_streaming().
  NEARFIELD_INLINE void stream(T* to) const {
#if defined(NEARFIELD_STREAMS_STORES)
    if constexpr (sizeof(Pack) == sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to), same_bits<__m128i>(*this));
      return;
    }
#endif
    store(to);
  }
};

NEARFIELD_INLINE void finish_streaming() {
#if defined(NEARFIELD_STREAMS_STORES)
  _mm_sfence();
#endif
}

/// Asks a CPU for a line that will soon be needed. A GPU runs other threads while it waits.
NEARFIELD_INLINE void prefetch([[maybe_unused]] const void* address) {
#if !defined(NEARFIELD_ON_GPU)
  __builtin_prefetch(address, 0, 2);
#endif
}

}  // namespace nearfield::detail
