# Provides Kokkos::kokkos and, unless a Kokkos named by the user lacks it, Kokkos::kokkoskernels.
# Sets NEARFIELD_KOKKOS_TAKEN to their source and NEARFIELD_KOKKOS_VERSION to their version.

include("${CMAKE_CURRENT_LIST_DIR}/gpu_architecture.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kokkos_sources.cmake")

set(nearfield_kokkos_sources installed upstream debian)
nearfield_setting(NEARFIELD_KOKKOS_SOURCE auto
  "Where Kokkos comes from: installed, upstream, debian, or auto for the first that serves")

# Sets NEARFIELD_GPU_COMPILER and its _VERSION, if a GPU backend is enabled and they can be told.
function(nearfield_find_gpu_compiler)
  if(Kokkos_ENABLE_CUDA AND NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(name nvcc)
    execute_process(COMMAND nvcc --version OUTPUT_VARIABLE banner ERROR_QUIET)
  elseif(Kokkos_ENABLE_HIP)
    set(name HIP)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  else()
    return()
  endif()
  if(banner MATCHES "(, V|HIP version: )([0-9.]+)")
    set(NEARFIELD_GPU_COMPILER ${name} PARENT_SCOPE)
    set(NEARFIELD_GPU_COMPILER_VERSION ${CMAKE_MATCH_2} PARENT_SCOPE)
  elseif(name STREQUAL nvcc)
    message(FATAL_ERROR "A CUDA build needs nvcc on PATH. Load the CUDA module or install CUDA.")
  endif()
endfunction()

# Sets `kokkos_folder`, `kernels_folder` and NEARFIELD_KOKKOS_TAKEN from the first source to serve.
function(nearfield_choose_kokkos)
  if(NEARFIELD_KOKKOS_SOURCE IN_LIST nearfield_kokkos_sources)
    set(sources ${NEARFIELD_KOKKOS_SOURCE})
  elseif(NOT NEARFIELD_KOKKOS_SOURCE STREQUAL auto)
    message(FATAL_ERROR "NEARFIELD_KOKKOS_SOURCE is \"${NEARFIELD_KOKKOS_SOURCE}\". "
      "It must be auto, installed, upstream or debian.")
  elseif(NEARFIELD_KOKKOS_TAKEN STREQUAL debian)
    # A build folder does not change its Kokkos because the network has come back.
    set(sources installed debian)
  else()
    set(sources ${nearfield_kokkos_sources})
  endif()

  set(problems "")
  foreach(source IN LISTS sources)
    # Before anything is downloaded, since a login node needs an answer from the user.
    foreach(backend CUDA HIP)
      if(Kokkos_ENABLE_${backend} AND NOT source STREQUAL installed)
        nearfield_gpu_architecture(${backend} architecture)
        set(gpu_architecture ${architecture} PARENT_SCOPE)
      endif()
    endforeach()

    set(problem "")
    cmake_language(CALL nearfield_kokkos_${source})
    if(NOT problem)
      set(NEARFIELD_KOKKOS_TAKEN ${source} CACHE INTERNAL "")
      set(kokkos_folder "${kokkos_folder}" PARENT_SCOPE)
      set(kernels_folder "${kernels_folder}" PARENT_SCOPE)
      return()
    endif()
    message(STATUS "Skipping the ${source} Kokkos: ${problem}")
    string(APPEND problems "  ${source}: ${problem}\n")
  endforeach()
  message(FATAL_ERROR "No Kokkos is to be had:\n${problems}"
    "Install Kokkos 3.4 or later, or load its module, and name it with -DKokkos_ROOT=...")
endfunction()

function(nearfield_build_kokkos)
  set(Kokkos_ENABLE_SERIAL ON CACHE BOOL "The sequential reference" FORCE)
  if(gpu_architecture)
    set(Kokkos_ENABLE_OPENMP ON CACHE BOOL "The CPU path of a GPU build")
    file(STRINGS "${kokkos_folder}/cmake/kokkos_arch.cmake" known
      REGEX "[( ]${gpu_architecture}([) ]|$)")
    if(NOT known)
      message(FATAL_ERROR "The ${NEARFIELD_KOKKOS_TAKEN} Kokkos does not know the architecture "
        "${gpu_architecture}. Install one that does, and name it with -DKokkos_ROOT=...")
    endif()
  endif()
  if(Kokkos_ENABLE_CUDA)
    set(Kokkos_ENABLE_CUDA_LAMBDA ON CACHE BOOL "Kernels are lambdas" FORCE)
  endif()
  set(KokkosKernels_ADD_DEFAULT_ETI OFF CACHE BOOL "Compile only the kernels that are called")
  set(KokkosKernels_ENABLE_SUPERNODAL_SPTRSV OFF CACHE BOOL "A solver that needs the above")
  set(KokkosKernels_ENABLE_TPL_CUBLAS OFF CACHE BOOL "Call cuBLAS")
  set(KokkosKernels_ENABLE_TPL_CUSPARSE OFF CACHE BOOL "Call cuSPARSE")
  set(KokkosKernels_ENABLE_TPL_CUSOLVER OFF CACHE BOOL "Call cuSOLVER")

  set(CMAKE_UNITY_BUILD OFF)
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(NEARFIELD_KOKKOS_TAKEN STREQUAL upstream AND NOT CMAKE_CXX_STANDARD GREATER 20)
    set(CMAKE_CXX_STANDARD 20)
  elseif(NOT CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 17)
  endif()

  # Their warnings are not ours to mend, and each library is built only if something links it.
  string(APPEND CMAKE_CXX_FLAGS " -w")
  add_subdirectory("${kokkos_folder}" kokkos EXCLUDE_FROM_ALL)
  set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
  add_subdirectory("${kernels_folder}" kokkos-kernels EXCLUDE_FROM_ALL)
  foreach(target kokkoscore kokkoscontainers kokkosalgorithms kokkossimd kokkoskernels)
    if(TARGET ${target})
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
        "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>")
    endif()
  endforeach()
  if(NEARFIELD_KOKKOS_TAKEN STREQUAL debian)
    # Its files are small and its headers large, so as one file it compiles several times faster.
    set_target_properties(kokkoscore kokkoskernels
      PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # These two spell names in a way that the other files' namespaces make ambiguous.
    set(impl "${kokkos_folder}/core/src/impl")
    set_source_files_properties("${impl}/Kokkos_Error.cpp" "${impl}/Kokkos_HostSpace.cpp"
      TARGET_DIRECTORY kokkoscore PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  get_directory_property(version DIRECTORY "${kokkos_folder}" DEFINITION Kokkos_VERSION)
  set(NEARFIELD_KOKKOS_VERSION ${version} PARENT_SCOPE)
endfunction()

# Kokkos puts a launcher of its own before the compiler, and that misses nvcc behind a second one.
macro(nearfield_drop_launcher_for_nvcc)
  if(Kokkos_ENABLE_CUDA AND CMAKE_CXX_COMPILER_LAUNCHER)
    message(STATUS "Not using ${CMAKE_CXX_COMPILER_LAUNCHER}: Kokkos launches nvcc itself")
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
  endif()
endmacro()

if(TARGET Kokkos::kokkos)
  set(NEARFIELD_KOKKOS_TAKEN parent)
  set(NEARFIELD_KOKKOS_VERSION "${Kokkos_VERSION}")
else()
  nearfield_find_gpu_compiler()
  nearfield_choose_kokkos()
  if(NEARFIELD_KOKKOS_TAKEN STREQUAL installed)
    find_package(Kokkos REQUIRED PATHS "${kokkos_folder}" NO_DEFAULT_PATH)
    if(kernels_folder)
      find_package(KokkosKernels REQUIRED PATHS "${kernels_folder}" NO_DEFAULT_PATH)
    endif()
    set(NEARFIELD_KOKKOS_VERSION ${Kokkos_VERSION})
    # Only now is it known whether this Kokkos has a GPU backend that nobody asked for.
    nearfield_find_gpu_compiler()
    nearfield_drop_launcher_for_nvcc()
  else()
    nearfield_drop_launcher_for_nvcc()
    nearfield_build_kokkos()
  endif()
endif()
message(STATUS "Using the ${NEARFIELD_KOKKOS_TAKEN} Kokkos ${NEARFIELD_KOKKOS_VERSION}")

# hipcc compiles every file for the GPU as well, unless it is told that the file is plain C++.
if(NEARFIELD_GPU_COMPILER STREQUAL HIP)
  set(NEARFIELD_HOST_ONLY_FLAG -xc++)
endif()
