add_subdirectory(mpi)
add_subdirectory(reference)

add_library(nearfield_vector_code STATIC)
set_target_properties(nearfield_vector_code PROPERTIES LINKER_LANGUAGE CXX)
nearfield_add_vector_source(nearfield_vector_code ../variants/raytrace/vector_patch.cpp)
nearfield_add_vector_source(nearfield_vector_code ../variants/roofs/vector_chains.cpp
  -O3 -ffp-contract=fast)

# The only sources of the program that include Kokkos, and so the only ones that nvcc compiles. They
# are objects of nearfield_app, since calls go both ways.
add_library(nearfield_bridge OBJECT
  backends/device_query.cpp
  backends/kokkos.cpp
  problems/closest_pair/launch.cpp
  problems/discretize/launch.cpp
  problems/distance/statistics.cpp
  problems/downscale/launch.cpp
  problems/matvec/launch.cpp
  problems/raytrace/launch.cpp
  problems/roofs/problem.cpp
  problems/transpose/launch.cpp)
target_link_libraries(nearfield_bridge
  PRIVATE nearfield::nearfield nearfield_vector_code)
nearfield_batch_sources(nearfield_bridge 4)
if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(nearfield_bridge PRIVATE Kokkos::kokkoskernels)
  target_compile_definitions(nearfield_bridge PRIVATE NEARFIELD_LINKS_KOKKOS_KERNELS)
endif()

# Its objects too: the sources that are slow to optimise and do little work.
add_library(nearfield_setup OBJECT
  cli/parser.cpp
  commands/devices.cpp
  console/log.cpp
  problems/downscale/problem.cpp
  problems/raytrace/problem.cpp
  problems/raytrace/scene_file.cpp
  problems/raytrace/stage.cpp
  runner/machine.cpp
  runner/record.cpp)
target_link_libraries(nearfield_setup
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog)
target_compile_options(nearfield_setup PRIVATE ${NEARFIELD_LIGHT_OPTIMISATION})
nearfield_batch_sources(nearfield_setup)

# All of the program but main(), for the tests too.
add_library(nearfield_app STATIC
  backends/backend.cpp
  backends/background.cpp
  backends/host.cpp
  backends/staged_upload.cpp
  cli/arguments.cpp
  commands/commands.cpp
  commands/generate.cpp
  commands/list.cpp
  console/progress.cpp
  console/text.cpp
  mpi/join.cpp
  mpi/node.cpp
  problems/closest_pair/problem.cpp
  problems/common/arrays.cpp
  problems/common/knot.cpp
  problems/common/test_mesh.cpp
  problems/discretize/problem.cpp
  problems/distance/band_check.cpp
  problems/distance/band_pipeline.cpp
  problems/distance/files.cpp
  problems/distance/input.cpp
  problems/distance/memory_budget.cpp
  problems/distance/options.cpp
  problems/distance/pipeline.cpp
  problems/distance/problem.cpp
  problems/distance/report.cpp
  problems/distance/tiling.cpp
  problems/distance/verified_samples.cpp
  problems/distance/verifier.cpp
  problems/downscale/footage.cpp
  problems/matvec/problem.cpp
  problems/offset/input.cpp
  problems/offset/problem.cpp
  problems/transpose/problem.cpp
  program.cpp
  runner/all_ranks.cpp
  runner/json_lines.cpp
  runner/problem_command.cpp
  runner/runner.cpp
  runner/series.cpp
  runner/summary.cpp
  runner/team_options.cpp
  signals.cpp)
target_link_libraries(nearfield_app
  PUBLIC nearfield_formats nearfield_ranks nearfield_reference
  PRIVATE nearfield_bridge nearfield_build_info nearfield_setup FastFloat::fast_float
    Threads::Threads)
nearfield_batch_sources(nearfield_app)
# CMAKE_OPTIMIZE_DEPENDENCIES would let make archive these objects before they exist.
add_dependencies(nearfield_app nearfield_bridge nearfield_setup)

add_executable(nearfield main.cpp backends/wait_policy.cpp)
target_link_libraries(nearfield PRIVATE nearfield_app)
set_target_properties(nearfield PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(TARGET nearfield_vdb)
  add_dependencies(nearfield nearfield_vdb)
endif()

add_subdirectory(bench)
