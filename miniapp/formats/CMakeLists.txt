# Reading and writing files. Nothing here uses Kokkos, so the host compiler builds it.
add_library(nearfield_formats STATIC
  field.cpp
  input_file.cpp
  mesh.cpp
  mesh_piece.cpp
  npy.cpp
  npy_points.cpp
  numbers.cpp
  obj.cpp
  off.cpp
  output_file.cpp
  outputs.cpp
  picture/canvas.cpp
  picture/figure.cpp
  ply.cpp
  png.cpp
  png_planes.cpp
  polygon.cpp
  records.cpp
  stl.cpp
  table.cpp
  table_layout.cpp
  text_cursor.cpp
  threads.cpp
  y4m.cpp)
target_link_libraries(nearfield_formats
  PRIVATE FastFloat::fast_float PNG::PNG Threads::Threads ZLIB::ZLIB)
nearfield_batch_sources(nearfield_formats)
