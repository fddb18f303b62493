// The backends that are built in, and all that differs between them beyond single instructions,
// which are in instructions.hpp.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "portability/device.hpp"
#include "portability/kokkos_versions.hpp"
#include "portability/warp.hpp"

namespace nearfield::detail {

/// What the rest of the code may ask of an execution space.
template <class Exec>
struct BackendTraits;

struct CpuTraits {
  static constexpr bool is_gpu = false;
  static constexpr int warp_width = 1;
  /// Whether a kernel gives up registers to have more threads resident: see TeamBounds.
  static constexpr bool caps_registers = false;
  /// Host memory that the backend copies to and from at full speed.
  using PinnedSpace = Kokkos::HostSpace;

  /// The GPU's name and free memory. Kokkos must be initialised.
  static std::string device_name() { return {}; }
  static std::optional<std::uint64_t> free_device_bytes() { return std::nullopt; }
  /// Every GPU that the driver shows. It needs no initialised Kokkos.
  static std::vector<Device> gpus() { return {}; }
  static int device_in_use() { return 0; }
  /// The default instance's stream, as DLPack numbers them.
  static std::optional<std::intptr_t> dlpack_stream() { return std::nullopt; }
};

/// CUDA and HIP give their properties the same names.
template <class Properties>
Device describe_gpu(const Properties& gpu, const std::string& architecture, int kilohertz) {
  return {gpu.name,
          architecture,
          gpu.multiProcessorCount,
          1e3 * kilohertz,
          static_cast<std::int64_t>(gpu.totalGlobalMem),
          static_cast<std::int64_t>(gpu.sharedMemPerBlock),
          gpu.maxThreadsPerBlock,
          {gpu.maxThreadsDim[0], gpu.maxThreadsDim[1], gpu.maxThreadsDim[2]},
          gpu.maxGridSize[0],
          gpu.warpSize,
          {0, gpu.l2CacheSize, 0},
          gpu.maxThreadsPerMultiProcessor};
}

#if defined(KOKKOS_ENABLE_SERIAL)
template <>
struct BackendTraits<Kokkos::Serial> : CpuTraits {
  static constexpr const char* name = "serial";
};
#define NEARFIELD_IF_SERIAL(X) X(Kokkos::Serial)
/// The backend that results are checked against.
using ReferenceSpace = Kokkos::Serial;
constexpr bool has_serial_backend = true;
#else
#define NEARFIELD_IF_SERIAL(X)
using ReferenceSpace = Kokkos::DefaultHostExecutionSpace;
constexpr bool has_serial_backend = false;
#endif

#if defined(KOKKOS_ENABLE_OPENMP)
template <>
struct BackendTraits<Kokkos::OpenMP> : CpuTraits {
  static constexpr const char* name = "openmp";
};
#define NEARFIELD_IF_OPENMP(X) X(Kokkos::OpenMP)
#else
#define NEARFIELD_IF_OPENMP(X)
#endif

// gpu_problem() says why Kokkos could not start on this machine's GPU and what to do about it, or
// nothing if it can. Call it first: Kokkos itself would abort.
#if defined(KOKKOS_ENABLE_CUDA)

template <>
struct BackendTraits<Kokkos::Cuda> {
  static constexpr const char* name = "cuda";
  static constexpr bool is_gpu = true;
  static constexpr int warp_width = 32;
  static constexpr bool caps_registers = true;
  using PinnedSpace = Kokkos::CudaHostPinnedSpace;

  static std::string device_name() { return Kokkos::Cuda().cuda_device_prop().name; }
  static std::optional<std::uint64_t> free_device_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    if (cudaMemGetInfo(&free, &total) != cudaSuccess) return std::nullopt;
    return free;
  }
  static std::vector<Device> gpus() {
    std::vector<Device> found;
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) return found;
    cudaDeviceProp gpu{};
    for (int id = 0; id < count && cudaGetDeviceProperties(&gpu, id) == cudaSuccess; ++id) {
      int kilohertz = 0;
      cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, id);
      const std::string capability = std::to_string(gpu.major) + "." + std::to_string(gpu.minor);
      Device& device = found.emplace_back(describe_gpu(gpu, capability, kilohertz));
      device.multiprocessor_scratch_bytes =
          static_cast<std::int64_t>(gpu.sharedMemPerMultiprocessor);
      device.multiprocessor_registers = gpu.regsPerMultiprocessor;
      int version = 0;
      cudaDriverGetVersion(&version);
      device.driver =
          "CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
    }
    return found;
  }
  static int device_in_use() { return Kokkos::Cuda().cuda_device(); }
  static std::optional<std::intptr_t> dlpack_stream() {
    const cudaStream_t stream = Kokkos::Cuda().cuda_stream();
    return reinterpret_cast<std::intptr_t>(stream != nullptr ? stream : cudaStreamLegacy);
  }
};
#define NEARFIELD_IF_GPU(X) X(Kokkos::Cuda)

inline std::string gpu_problem(int gpu = 0) {
  // The count of devices would not do: the child of a fork has its parent's, and no error.
  int major = 0;
  int minor = 0;
  const cudaError_t error = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, gpu);
  if (error == cudaErrorInitializationError) {
    return "CUDA could not start, as happens in a process that was forked after its parent had "
           "used CUDA: start the process afresh (\"spawn\"), or use the CPU";
  }
  if (error != cudaSuccess) {
    return std::string("this is a CUDA build, but no usable GPU was found (") +
           cudaGetErrorString(error) +
           "): run it on a GPU node, or build with -DKokkos_ENABLE_OPENMP=ON alone";
  }
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, gpu);
#if defined(__CUDA_ARCH_LIST__)
  constexpr int architectures[] = {__CUDA_ARCH_LIST__};
  const int built = architectures[0] / 10;
  if (built / 10 != major || built % 10 > minor) {
    const std::string found = std::to_string(10 * major + minor);
    return "this build is for GPUs of compute capability " + std::to_string(built) +
           ", but this GPU has " + found +
           ": build again with the -DKokkos_ARCH_ flag that ends in " + found;
  }
#endif
  return {};
}

#elif defined(KOKKOS_ENABLE_HIP)

template <>
struct BackendTraits<kokkos_hip::HIP> {
  static constexpr const char* name = "hip";
  static constexpr bool is_gpu = true;
  static constexpr int warp_width = kokkos_hip::Impl::HIPTraits::WarpSize;
  // The caps suit NVIDIA's registers. An MI100 would have to spill to keep them.
  static constexpr bool caps_registers = false;
  using PinnedSpace = kokkos_hip::HIPHostPinnedSpace;

  static std::string device_name() { return kokkos_hip::HIP::hip_device_prop().name; }
  static std::optional<std::uint64_t> free_device_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    if (hipMemGetInfo(&free, &total) != hipSuccess) return std::nullopt;
    return free;
  }
  static std::vector<Device> gpus() {
    std::vector<Device> found;
    int count = 0;
    if (hipGetDeviceCount(&count) != hipSuccess) return found;
    hipDeviceProp_t gpu{};
    for (int id = 0; id < count && hipGetDeviceProperties(&gpu, id) == hipSuccess; ++id) {
      Device& device = found.emplace_back(describe_gpu(gpu, gpu.gcnArchName, gpu.clockRate));
      device.multiprocessor_scratch_bytes =
          static_cast<std::int64_t>(gpu.maxSharedMemoryPerMultiProcessor);
      int version = 0;
      if (hipDriverGetVersion(&version) == hipSuccess)
        device.driver = "HIP " + std::to_string(version);
    }
    return found;
  }
  static int device_in_use() { return kokkos_hip::HIP().hip_device(); }
  static std::optional<std::intptr_t> dlpack_stream() {
    return reinterpret_cast<std::intptr_t>(kokkos_hip::HIP().hip_stream());
  }
};
#define NEARFIELD_IF_GPU(X) X(::nearfield::detail::kokkos_hip::HIP)

inline std::string gpu_problem(int /*gpu*/ = 0) {
  int devices = 0;
  if (const hipError_t error = hipGetDeviceCount(&devices); error != hipSuccess) {
    return std::string("this is a HIP build, but no usable GPU was found (") +
           hipGetErrorString(error) +
           "): run it on a GPU node, or build with -DKokkos_ENABLE_OPENMP=ON alone";
  }
  return {};
}

#else

#define NEARFIELD_IF_GPU(X)
inline std::string gpu_problem(int /*gpu*/ = 0) { return {}; }

#endif

/// Call it on the thread that started Kokkos, and then on one that is to take its place.
inline void share_openmp_instance() {
#if defined(KOKKOS_ENABLE_OPENMP) && NEARFIELD_OPENMP_INSTANCE_IS_THREAD_LOCAL
  static auto* const instance = Kokkos::Impl::t_openmp_instance;
  Kokkos::Impl::t_openmp_instance = instance;
#endif
}

/// X(Exec) for each built-in backend, slowest first: for explicit instantiations.
#define NEARFIELD_FOR_EACH_BACKEND(X) \
  NEARFIELD_IF_SERIAL(X) NEARFIELD_IF_OPENMP(X) NEARFIELD_IF_GPU(X)

template <class Exec>
struct BackendTag : BackendTraits<Exec> {
  using type = Exec;
};

/// Calls visit(BackendTag<Exec>) in the same order. It needs no initialised Kokkos.
template <class Visit>
void for_each_backend(Visit&& visit) {
#define NEARFIELD_VISIT(Exec) visit(BackendTag<Exec>{});
  NEARFIELD_FOR_EACH_BACKEND(NEARFIELD_VISIT)
#undef NEARFIELD_VISIT
}

template <class Exec>
using WarpOf = Warp<BackendTraits<Exec>::warp_width>;

/// The launch bounds for teams of `Threads` threads. On CUDA they leave a thread so few registers
/// that `ResidentThreads`, at most 1,024, have room on a multiprocessor.
///
/// The second number stays 1. Kokkos refuses a launch on any card that cannot hold that many teams
/// with their scratch, and HIP reads it as waves for each SIMD. A larger first number caps the
/// registers just as well, and demands nothing.
template <class Exec, int Threads, int ResidentThreads = 0>
using TeamBounds = Kokkos::LaunchBounds<
    (BackendTraits<Exec>::caps_registers && ResidentThreads > Threads) ? ResidentThreads : Threads,
    1>;

}  // namespace nearfield::detail
