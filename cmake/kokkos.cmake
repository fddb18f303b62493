find_package(Kokkos REQUIRED)
find_package(KokkosKernels QUIET HINTS ${Kokkos_ROOT})
set(NEARFIELD_KOKKOS_TAKEN installed)
set(NEARFIELD_KOKKOS_VERSION ${Kokkos_VERSION})
