find_package(Threads REQUIRED)
nearfield_add_test(library_test SOURCES library_test.cpp
  LIBRARIES nearfield::nearfield Threads::Threads KOKKOS)
# Optimising the test's own code takes longer than it saves.
target_compile_options(library_test PRIVATE -O0)

nearfield_add_test(band_test SOURCES band/band_test.cpp LIBRARIES nearfield::nearfield KOKKOS)
nearfield_add_test(closest_points_test SOURCES closest_points_test.cpp
  LIBRARIES nearfield::nearfield KOKKOS)
nearfield_add_test(offset_test SOURCES offset/offset_test.cpp LIBRARIES nearfield::nearfield KOKKOS)
nearfield_add_test(sign_test
  SOURCES sign/repair_test.cpp sign/sheets_test.cpp sign/sign_test.cpp sign/touching_test.cpp
  LIBRARIES nearfield::nearfield KOKKOS)
