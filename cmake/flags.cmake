# What every target of ours is compiled with.

# Includes are spelt <nearfield/kernels/...> in the checkout, as they are once installed.
set(include_root "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${include_root}/nearfield")
foreach(folder kernels variants miniapp tests)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${include_root}/nearfield/${folder}" SYMBOLIC)
endforeach()

# A distance must round alike at every call site, so the compiler may not fuse multiplies and adds
# on its own. Without errno, a square root is one instruction and can be vectorised.
set(NEARFIELD_MATH_FLAGS -ffp-contract=off -fno-math-errno)

# What code needs in order to include our headers. It does not bring Kokkos, and so neither nvcc.
add_library(nearfield_base INTERFACE)
target_include_directories(nearfield_base INTERFACE "$<BUILD_INTERFACE:${include_root}>")
target_compile_features(nearfield_base INTERFACE cxx_std_17)
target_compile_options(nearfield_base INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${NEARFIELD_MATH_FLAGS}>")
link_libraries(nearfield_base)

# For code that runs once: optimising it fully takes longer than it saves.
set(NEARFIELD_LIGHT_OPTIMISATION "$<IF:$<CONFIG:Release,RelWithDebInfo>,-O1,-O0>")

# A static library need not wait for those that it links.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

# Compiles a target's sources several at a time, since most of a small one's time goes to headers.
# So names that are local to a file must differ within a target.
function(nearfield_batch_sources target)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 13)
  endif()
endfunction()

add_compile_options(-Wall -Wextra)
if(NEARFIELD_WERROR)
  add_compile_options(-Werror)
endif()

# Kokkos gives this definition to every target that links it.
set(links_kokkos "$<IN_LIST:KOKKOS_DEPENDENCE,$<TARGET_PROPERTY:COMPILE_DEFINITIONS>>")
add_compile_options("$<$<NOT:${links_kokkos}>:${NEARFIELD_HOST_ONLY_FLAG}>")

if(Kokkos_ENABLE_CUDA)
  # Kokkos names the driver's library without calling it, and a login node has no driver.
  add_link_options(LINKER:--as-needed)
endif()
