nearfield_add_test(formats_test
  SOURCES fuzz_test.cpp meshes_test.cpp outputs_test.cpp points_test.cpp
  LIBRARIES nearfield_formats PNG::PNG ZLIB::ZLIB)
target_compile_definitions(formats_test PRIVATE NEARFIELD_INPUTS="${PROJECT_SOURCE_DIR}/inputs")
# Optimising the tests' own code takes longer than it saves.
target_compile_options(formats_test PRIVATE -O0)
