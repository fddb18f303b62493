set(NEARFIELD_TUNING "" CACHE STRING "Settings of kernels/distance/tuning.hpp, as NAME=VALUE;...")
list(TRANSFORM NEARFIELD_TUNING PREPEND NEARFIELD_ OUTPUT_VARIABLE tuning)

# The CPU's vector kernels, compiled once for each instruction set and without Kokkos.
add_library(nearfield_vector_paths STATIC distance/vector_path.cpp)
function(nearfield_add_vector_path name)
  add_library(nearfield_${name} OBJECT distance/vector_kernels.cpp)
  target_compile_definitions(nearfield_${name} PRIVATE NEARFIELD_PATH=${name} ${tuning})
  target_compile_options(nearfield_${name} PRIVATE ${ARGN})
  target_sources(nearfield_vector_paths PRIVATE $<TARGET_OBJECTS:nearfield_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  nearfield_add_vector_path(neon)
else()
  nearfield_add_vector_path(portable)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  nearfield_add_vector_path(avx2 -mavx2 -mfma)
  nearfield_add_vector_path(avx512 -mavx512vl -mavx512dq -mavx512bw -mfma)
endif()

add_library(nearfield_variants STATIC distance/variants.cpp)
target_link_libraries(nearfield_variants PUBLIC Kokkos::kokkos PRIVATE nearfield_vector_paths)
target_compile_definitions(nearfield_variants PRIVATE ${tuning})

add_subdirectory(sign)
add_subdirectory(features)
add_subdirectory(raytrace)
