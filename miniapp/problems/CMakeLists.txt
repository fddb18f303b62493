target_sources(nearfield_app PRIVATE arrays.cpp)
target_sources(nearfield_bridge PRIVATE problems.cpp)

if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(nearfield_bridge PRIVATE Kokkos::kokkoskernels)
  set(definitions NEARFIELD_LINKS_KOKKOS_KERNELS)
  if(NEARFIELD_KOKKOS_VERSION MATCHES "^3\\.4\\.")
    list(APPEND definitions NEARFIELD_TRIM_GEMV)
  endif()
  set_source_files_properties(problems.cpp TARGET_DIRECTORY nearfield_bridge
    PROPERTIES COMPILE_DEFINITIONS "${definitions}")
endif()
