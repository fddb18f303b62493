# These two suites are built in, so that they work from any folder.
foreach(suite quick full)
  set(path "${PROJECT_SOURCE_DIR}/inputs/suites/${suite}.json")
  file(READ "${path}" ${suite})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
endforeach()
configure_file(built_in_suites.hpp.in
  "${PROJECT_BINARY_DIR}/include/generated/built_in_suites.hpp" @ONLY)

target_sources(nearfield_setup PRIVATE earlier_records.cpp suite.cpp)
target_sources(nearfield_app PRIVATE busy_cores.cpp command.cpp sweep.cpp worker.cpp)
