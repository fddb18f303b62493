# The library, nearfield::nearfield, with the sources of the layers below it. The variants of the
# small problems are headers, which the program compiles.

set(NEARFIELD_TUNING "" CACHE STRING "Settings of kernels/distance/tuning.hpp, as NAME=VALUE;...")
list(TRANSFORM NEARFIELD_TUNING PREPEND NEARFIELD_ OUTPUT_VARIABLE tuning)
add_compile_definitions(${tuning})
# A caller may be a shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(sign_sources
  sign/hidden_sheets.cpp sign/holes.cpp sign/repair.cpp sign/roofs.cpp sign/sheet.cpp
  sign/sheet_roles.cpp sign/signer.cpp sign/sky_view.cpp sign/surroundings.cpp sign/trimming.cpp
  sign/validity.cpp sign/voids.cpp sign/whole_mesh.cpp)
add_library(nearfield_library STATIC
  ../variants/distance/variants.cpp
  band/blocks.cpp
  band/interior.cpp
  closest_points.cpp
  distance_field.cpp
  hosting.cpp
  offset/offset.cpp
  offset/offset_grid.cpp
  ${sign_sources})
add_library(nearfield::nearfield ALIAS nearfield_library)
target_link_libraries(nearfield_library PUBLIC Kokkos::kokkos)
target_compile_features(nearfield_library PUBLIC cxx_std_17)
target_include_directories(nearfield_library
  INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
set_target_properties(nearfield_library PROPERTIES
  OUTPUT_NAME nearfield EXPORT_NAME nearfield UNITY_BUILD_MODE GROUP)
set_source_files_properties(band/blocks.cpp band/interior.cpp PROPERTIES UNITY_GROUP band)
set_source_files_properties(${sign_sources} PROPERTIES UNITY_GROUP sign)
if(NEARFIELD_GPU_COMPILER STREQUAL "nvcc")
  # The repair must decide alike on every backend, and nvcc does not heed -ffp-contract.
  set_source_files_properties(sign/repair.cpp PROPERTIES COMPILE_OPTIONS --fmad=false)
endif()

nearfield_add_cpu_source(nearfield_library vector_path ../portability/vector_path.cpp)
nearfield_add_cpu_source(nearfield_library cube_cases offset/cube_cases.cpp)
nearfield_add_cpu_source(nearfield_library placement placement.cpp)
nearfield_add_vector_source(nearfield_library ../variants/distance/vector_kernels.cpp)
