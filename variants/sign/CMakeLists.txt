add_library(nearfield_sign STATIC holes.cpp repair.cpp signer.cpp)
target_link_libraries(nearfield_sign PUBLIC Kokkos::kokkos)
