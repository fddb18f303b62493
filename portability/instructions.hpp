// Single instructions that each processor spells in its own way, with a portable form beside them.
// Only this header and backends.hpp test for a GPU. They are two because this one does without
// Kokkos: it also serves the CPU's vector paths, and code that only the host compiler sees.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

/// Marks a function for host and device.
#if defined(__CUDACC__) || defined(__HIP__)
#define NEARFIELD_INLINE __attribute__((host, device, always_inline)) inline
#else
#define NEARFIELD_INLINE __attribute__((always_inline)) inline
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define NEARFIELD_ON_GPU
#define NEARFIELD_UNROLL _Pragma("unroll")
#define NEARFIELD_KEEP_ROLLED _Pragma("unroll 1")
#else
#define NEARFIELD_UNROLL
#define NEARFIELD_KEEP_ROLLED
#endif

// For a short loop whose steps share work, which the compiler sees only once they are side by side.
#if defined(NEARFIELD_ON_GPU) || defined(__clang__)
#define NEARFIELD_ALWAYS_UNROLL _Pragma("unroll")
#else
#define NEARFIELD_ALWAYS_UNROLL _Pragma("GCC unroll 16")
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

#if defined(__SSE2__) && !defined(NEARFIELD_ON_GPU)
#include <emmintrin.h>
#define NEARFIELD_STREAMS_STORES
#endif

namespace nearfield::detail {

// ---- Arithmetic

/// a * b + c, rounded alike wherever it is inlined: once on a GPU, and twice on a CPU, since not
/// every CPU can fuse the two.
NEARFIELD_INLINE float multiply_add(float a, float b, float c) {
#if defined(NEARFIELD_ON_GPU)
  return ::fmaf(a, b, c);
#else
  return a * b + c;
#endif
}

/// The same in double precision. It has a name of its own, so that no float is widened by mistake.
NEARFIELD_INLINE double multiply_add_doubles(double a, double b, double c) {
#if defined(NEARFIELD_ON_GPU)
  return ::fma(a, b, c);
#else
  return a * b + c;
#endif
}

NEARFIELD_INLINE float multiply_subtract(float a, float b, float c) {
  return multiply_add(a, b, -c);
}

// Neither argument may be NaN. Each form is one instruction on its processor.
#if defined(NEARFIELD_ON_GPU)
NEARFIELD_INLINE float min(float a, float b) { return ::fminf(a, b); }
NEARFIELD_INLINE float max(float a, float b) { return ::fmaxf(a, b); }
#else
NEARFIELD_INLINE float min(float a, float b) { return a < b ? a : b; }
NEARFIELD_INLINE float max(float a, float b) { return a > b ? a : b; }
#endif

template <class T>
NEARFIELD_INLINE constexpr T min(T a, T b) {
  return a < b ? a : b;
}

template <class T>
NEARFIELD_INLINE constexpr T max(T a, T b) {
  return a > b ? a : b;
}

/// How many pieces of size `piece` it takes to cover `count`.
template <class T>
NEARFIELD_INLINE constexpr T divide_up(T count, T piece) {
  return (count + piece - 1) / piece;
}

/// Whether a few multiplications cost less than loading their result.
NEARFIELD_INLINE bool loads_are_dear() {
#if defined(NEARFIELD_ON_GPU)
  return true;
#else
  return false;
#endif
}

/// How to hold a record that is about to be read whole. A GPU copies it, with a few wide loads. A
/// CPU reads each member where it lies.
template <class T>
#if defined(NEARFIELD_ON_GPU)
using Fetched = const T;
#else
using Fetched = const T&;
#endif

/// Reads once what other threads may be writing. On a GPU it may give an earlier value.
NEARFIELD_INLINE int load_cached(const int* address) {
#if defined(__CUDA_ARCH__)
  return __ldca(address);
#else
  return *static_cast<const volatile int*>(address);
#endif
}

NEARFIELD_INLINE float abs(float a) { return ::fabsf(a); }
NEARFIELD_INLINE double abs(double a) { return ::fabs(a); }

template <class To, class From>
NEARFIELD_INLINE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
#if defined(__CUDA_ARCH__)
  ::memcpy(static_cast<void*>(&to), &from, sizeof(To));
#else
  __builtin_memcpy(static_cast<void*>(&to), &from, sizeof(To));
#endif
  return to;
}

// On a CPU the plain forms of these two become branches, which it would often guess wrong.
NEARFIELD_INLINE float positive_part(float a) {
#if defined(NEARFIELD_ON_GPU)
  return ::fmaxf(a, 0);
#else
  return (a + abs(a)) * 0.5F;
#endif
}
NEARFIELD_INLINE float by_sign(float a, float negative, float otherwise) {
#if defined(NEARFIELD_ON_GPU)
  return a < 0 ? negative : otherwise;
#else
  const int mask = -static_cast<int>(a < 0);
  return bit_cast<float>((bit_cast<int>(negative) & mask) | (bit_cast<int>(otherwise) & ~mask));
#endif
}

#if !defined(NEARFIELD_ON_GPU)
using FloatRegister = float __attribute__((vector_size(16)));
using DoubleRegister = double __attribute__((vector_size(16)));
FloatRegister register_of(float);
DoubleRegister register_of(double);
#endif

/// sums += a * b, for each value of a Pack of sixteen bytes.
template <class Pack>
NEARFIELD_INLINE void add_pack_products(Pack& sums, const Pack& a, const Pack& b) {
#if defined(NEARFIELD_ON_GPU)
  for (int k = 0; k < Pack::size; ++k) sums.value[k] += a.value[k] * b.value[k];
#else
  // Left to find the vectors itself, GCC shuffles several steps of the caller's loop together.
  using Vector = decltype(register_of(a.value[0]));
  sums = bit_cast<Pack>(bit_cast<Vector>(sums) + bit_cast<Vector>(a) * bit_cast<Vector>(b));
#endif
}

// ---- Bits

/// `bits` must not be 0.
NEARFIELD_INLINE int leading_zeros(std::uint64_t bits) {
#if defined(__CUDA_ARCH__)
  return __clzll(static_cast<long long>(bits));
#else
  return __builtin_clzll(bits);
#endif
}

/// The place of the highest set bit. `bits` must not be 0.
NEARFIELD_INLINE int highest_bit(std::uint32_t bits) {
#if defined(__CUDA_ARCH__)
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

/// The place of the lowest. `bits` must not be 0.
NEARFIELD_INLINE int lowest_bit(std::uint32_t bits) {
#if defined(__CUDA_ARCH__)
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

NEARFIELD_INLINE int count_bits(std::uint64_t bits) {
#if defined(__CUDA_ARCH__)
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

#if !defined(NEARFIELD_ON_GPU)
/// The places of the set bits of each byte.
struct BitPlaces {
  alignas(32) unsigned of[256][8] = {};

  constexpr BitPlaces() {
    for (int byte = 0; byte < 256; ++byte) {
      for (int bit = 0, count = 0; bit < 8; ++bit) {
        if ((byte >> bit & 1) != 0) of[byte][count++] = bit;
      }
    }
  }
};
inline constexpr BitPlaces bit_places;
#endif

/// Writes `base` + the place of each set bit of `byte`. A CPU thread with no other lanes beside it
/// always writes eight, in one go.
template <int Width>
NEARFIELD_INLINE void append_bits(unsigned byte, unsigned base, unsigned* __restrict__ out) {
#if !defined(NEARFIELD_ON_GPU)
  if constexpr (Width == 1) {
    NEARFIELD_KEEP_AS_VECTOR
    for (int k = 0; k < 8; ++k) out[k] = base + bit_places.of[byte][k];
    return;
  }
#endif
  NEARFIELD_UNROLL
  for (int bit = 0; bit < 8; ++bit) {
    if ((byte >> bit & 1) != 0) *out++ = base + bit;
  }
}

// ---- Memory

/// For a warp's lanes, which may lower one value in scratch at the same time. On a CPU they would
/// take turns.
template <class Unsigned>
NEARFIELD_INLINE void lower_atomically(Unsigned& least, Unsigned value) {
#if defined(NEARFIELD_ON_GPU)
  atomicMin(&least, value);
#else
  if (value < least) least = value;
#endif
}

/// The same for a count. Returns what it was before.
NEARFIELD_INLINE int increment_atomically(int& count) {
#if defined(NEARFIELD_ON_GPU)
  return atomicAdd(&count, 1);
#else
  return count++;
#endif
}

/// eight[i], without taking an address: that would move a GPU thread's array out of its registers.
template <class Eight>
NEARFIELD_INLINE auto pick(const Eight& eight, int i) {
#if defined(NEARFIELD_ON_GPU)
  const auto pair = [&](int first) { return (i & 1) != 0 ? +eight[first + 1] : +eight[first]; };
  const auto four = [&](int first) { return (i & 2) != 0 ? pair(first + 2) : pair(first); };
  const auto low = four(0);
  const auto high = four(4);
  return (i & 4) != 0 ? high : low;
#else
  return eight[i];
#endif
}

/// Rounds a pointer to scratch up. Done in this way, it also tells nvcc which memory that is and
/// how it is aligned, so that it can use wide loads.
template <unsigned Alignment>
NEARFIELD_INLINE void* align_scratch(void* pointer) {
#if defined(__CUDA_ARCH__)
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(pointer));
  void* aligned = __cvta_shared_to_generic((address + Alignment - 1) & ~(Alignment - 1));
#else
  void* aligned =
      static_cast<char*>(pointer) + -reinterpret_cast<std::uintptr_t>(pointer) % Alignment;
#endif
  return __builtin_assume_aligned(aligned, Alignment);
}

/// a * row[first] + b * row[first + 1] + ..., for weights below 2^16. `row` lies at a multiple of
/// four bytes, and up to seven past `first` may be read.
template <class Sample>
NEARFIELD_INLINE std::uint32_t weigh_four(const Sample* row, unsigned first, std::uint32_t a,
                                          std::uint32_t b, std::uint32_t c, std::uint32_t d) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  if constexpr (sizeof(Sample) == 1) {
    const auto* words = reinterpret_cast<const unsigned*>(row) + first / 4;
    const unsigned four = __funnelshift_r(words[0], words[1], first * 8);
    return __dp2a_lo(a | b << 16, four, __dp2a_hi(c | d << 16, four, 0U));
  }
#endif
  const Sample* four = row + first;
  return a * four[0] + b * four[1] + c * four[2] + d * four[3];
}

/// Mostly differs between threads that run at once on different cores.
NEARFIELD_INLINE unsigned core_hint() {
#if defined(NEARFIELD_ON_GPU)
  return blockIdx.x;
#else
  // Each thread has a stack of its own.
  return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) >> 20);
#endif
}

/// For code that is compiled without Kokkos's atomics.
NEARFIELD_INLINE void add_atomically(unsigned long long& sum, unsigned long long value) {
#if defined(NEARFIELD_ON_GPU)
  atomicAdd(&sum, value);
#else
  __atomic_fetch_add(&sum, value, __ATOMIC_RELAXED);
#endif
}

/// Copies neighbours that may lie anywhere. A CPU does so in one go, which GCC does not always see.
template <int Count, class T>
NEARFIELD_INLINE void copy_unaligned(const T* from, T* to) {
#if defined(NEARFIELD_ON_GPU)
  for (int k = 0; k < Count; ++k) to[k] = from[k];
#else
  __builtin_memcpy(to, from, Count * sizeof(T));
#endif
}

/// A store to main memory in one instruction. nvcc is apt to split a plain one into four.
template <class Pack>
NEARFIELD_INLINE void store_whole(const Pack& pack, Pack* to) {
#if defined(__CUDA_ARCH__)
  if constexpr (sizeof(Pack) == sizeof(uint4)) {
    __stwb(reinterpret_cast<uint4*>(to), bit_cast<uint4>(pack));
    return;
  }
#endif
  *to = pack;
}

/// The same for a struct of several packs of sixteen bytes.
template <class T>
NEARFIELD_INLINE void store_in_packs(const T& value, T* to) {
#if defined(__CUDA_ARCH__)
  struct Packs {
    uint4 pack[sizeof(T) / sizeof(uint4)];
  };
  static_assert(alignof(T) >= alignof(uint4));
  auto* next = reinterpret_cast<uint4*>(to);
  NEARFIELD_UNROLL
  for (const uint4& pack : bit_cast<Packs>(value).pack) store_whole(pack, next++);
#else
  *to = value;
#endif
}

/// A store past the caches, which spares a CPU from first reading the line that it overwrites.
/// Write whole lines, and then call finish_streaming().
template <class Pack>
NEARFIELD_INLINE void store_streaming(const Pack& pack, Pack* to) {
#if defined(NEARFIELD_STREAMS_STORES)
  if constexpr (sizeof(Pack) == sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to), bit_cast<__m128i>(pack));
    return;
  }
#endif
  *to = pack;
}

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

// ---- Across lanes

/// What the hardware offers to `Width` threads that run in step. Warp says what each does.
template <int Width>
struct LaneInstructions {
  NEARFIELD_INLINE static std::uint64_t vote(bool yes) {
#if defined(__CUDA_ARCH__)
    if constexpr (Width > 1) return __ballot_sync(~0U, yes);
#elif defined(__HIP_DEVICE_COMPILE__)
    if constexpr (Width > 1) return __ballot(yes);
#endif
    return yes ? 1 : 0;
  }

  template <class T>
  NEARFIELD_INLINE static T from(T value, [[maybe_unused]] int source) {
#if defined(__CUDA_ARCH__)
    if constexpr (Width > 1) return __shfl_sync(~0U, value, source);
#elif defined(__HIP_DEVICE_COMPILE__)
    if constexpr (Width > 1) return __shfl(value, source, Width);
#endif
    return value;
  }

  NEARFIELD_INLINE static void sync() {
#if defined(__CUDA_ARCH__)
    if constexpr (Width > 1) __syncwarp();
#elif defined(__HIP_DEVICE_COMPILE__)
    if constexpr (Width > 1) {
      __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup");
      __builtin_amdgcn_wave_barrier();
    }
#endif
  }

  NEARFIELD_INLINE static int running_sum(int value, [[maybe_unused]] int lane) {
    NEARFIELD_UNROLL
    for (int step = 1; step < Width; step *= 2) {
#if defined(__CUDA_ARCH__)
      // The shuffle itself tells whether there is such a lane, which halves the instructions.
      asm volatile(
          "{ .reg .pred p; .reg .b32 r; shfl.sync.up.b32 r|p, %0, %1, 0, -1; @p add.s32 %0, %0, r; "
          "}"
          : "+r"(value)
          : "r"(step));
#else
      const int earlier = from(value, (lane - step) & (Width - 1));
      if (lane >= step) value += earlier;
#endif
    }
    return value;
  }

  NEARFIELD_INLINE static int reduce_max(int value, [[maybe_unused]] int lane) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (Width > 1) value = __reduce_max_sync(~0U, value);
#else
    for (int step = 1; step < Width; step *= 2) {
      const int other = from(value, lane ^ step);
      value = other > value ? other : value;
    }
#endif
    return value;
  }
};

}  // namespace nearfield::detail
