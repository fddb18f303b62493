# The CPU's packets, compiled once for each instruction set and without Kokkos.
add_library(nearfield_raytrace STATIC vector_patch.cpp)
target_compile_definitions(nearfield_raytrace PRIVATE NEARFIELD_PATCH=portable_patch)
target_link_libraries(nearfield_raytrace PRIVATE nearfield_vector_paths)

if(TARGET nearfield_avx2)
  add_library(nearfield_raytrace_avx2 OBJECT vector_patch.cpp)
  target_compile_definitions(nearfield_raytrace_avx2 PRIVATE NEARFIELD_PATCH=avx2_patch)
  target_compile_options(nearfield_raytrace_avx2 PRIVATE -mavx2)
  target_sources(nearfield_raytrace PRIVATE $<TARGET_OBJECTS:nearfield_raytrace_avx2>)
endif()
