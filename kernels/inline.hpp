// Marks a function for host and device without including Kokkos, so that the plain geometric types
// also serve the parts of the program that only the host compiler sees.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define NEARFIELD_INLINE __attribute__((host, device, always_inline)) inline
#else
#define NEARFIELD_INLINE __attribute__((always_inline)) inline
#endif
