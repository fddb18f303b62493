# Looks at an installed Kokkos and writes what it offers to offer.cmake. This is a project of its
# own because find_package cannot be undone, and stops CMake altogether on a broken installation.
cmake_minimum_required(VERSION 3.22)
project(kokkos_probe LANGUAGES CXX)

find_package(Kokkos REQUIRED)
if(NOT TARGET Kokkos::kokkos OR Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "This is not a standalone Kokkos of version 3.4 or later.")
endif()
set(offered ${Kokkos_DEVICES} ${Kokkos_OPTIONS})

find_package(KokkosKernels QUIET HINTS "${Kokkos_DIR}/.." "${Kokkos_DIR}/../../..")
if(TARGET Kokkos::kokkoskernels)
  list(APPEND offered KokkosKernels)
endif()

file(WRITE "${PROJECT_BINARY_DIR}/offer.cmake"
  "set(offered [[${offered}]])\n"
  "set(kernels_folder [[${KokkosKernels_DIR}]])\n")
