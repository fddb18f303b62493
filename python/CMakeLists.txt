# The Python package. It is put together in this build folder, and `pip` installs its component.
#
# A module holds a Kokkos of its own, and serves one device. A Kokkos with a GPU backend cannot
# start without the card, nor work after a fork. So a build for a GPU also builds the whole of this
# again for the CPU.

execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(NEARFIELD_PYTHON_PACKAGE "${CMAKE_CURRENT_BINARY_DIR}/nearfield" CACHE PATH
  "Where the package is put together")
mark_as_advanced(NEARFIELD_PYTHON_PACKAGE)
file(MAKE_DIRECTORY "${NEARFIELD_PYTHON_PACKAGE}")
file(GLOB sources CONFIGURE_DEPENDS nearfield/*.py nearfield/*.pyi nearfield/py.typed)
foreach(source IN LISTS sources)
  configure_file("${source}" "${NEARFIELD_PYTHON_PACKAGE}" COPYONLY)
endforeach()

if(NEARFIELD_NVCC_FOLDER)
  # The PATH that choose_backend.cmake set ends with the configuring.
  foreach(rule RULE_LAUNCH_COMPILE RULE_LAUNCH_LINK)
    get_property(launcher GLOBAL PROPERTY ${rule})
    set_property(GLOBAL PROPERTY ${rule} "env \"PATH=$ENV{PATH}\" ${launcher}")
  endforeach()
endif()

set(device cpu)
foreach(backend cuda hip)
  string(TOUPPER ${backend} name)
  if(name IN_LIST Kokkos_DEVICES)
    set(device ${backend})
  endif()
endforeach()
string(COMPARE NOTEQUAL ${device} cpu for_gpu)

nanobind_add_module(nearfield_python NB_DOMAIN nearfield_${device} NB_SUPPRESS_WARNINGS
  kokkos_thread.cpp module.cpp static_destructors.cpp)
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nearfield_python PROPERTIES
  OUTPUT_NAME _${device} LIBRARY_OUTPUT_DIRECTORY "${NEARFIELD_PYTHON_PACKAGE}"
  INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
target_compile_definitions(nearfield_python PRIVATE
  NEARFIELD_MODULE=_${device} NEARFIELD_MODULE_FOR_GPU=${for_gpu})
# Only the link needs Kokkos, so the host compiler builds these sources.
add_library(nearfield_link_only INTERFACE)
target_link_libraries(nearfield_link_only INTERFACE $<LINK_ONLY:nearfield_library>)
target_link_libraries(nearfield_python PRIVATE nearfield_link_only Threads::Threads)
# Another module's Kokkos must not take the place of this one.
target_link_options(nearfield_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_link_options(nearfield_python PRIVATE LINKER:--wrap=__cxa_atexit) # static_destructors.cpp

if(for_gpu)
  include(ExternalProject)
  if(NEARFIELD_BRINGS_KOKKOS)
    set(kokkos_source ${NEARFIELD_KOKKOS_TAKEN})
  else()
    set(kokkos_source auto)
  endif()
  set(inherited "")
  foreach(name Python_EXECUTABLE NEARFIELD_PYTHON_PACKAGE NEARFIELD_CACHE NEARFIELD_MIRROR
      CMAKE_BUILD_TYPE CMAKE_MAKE_PROGRAM CMAKE_PREFIX_PATH CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES
      CMAKE_POLICY_VERSION_MINIMUM)
    list(APPEND inherited "-D${name}:STRING=${${name}}")
  endforeach()
  find_program(host_compiler NAMES c++ g++ clang++ REQUIRED)
  ExternalProject_Add(nearfield_python_for_cpu
    SOURCE_DIR "${PROJECT_SOURCE_DIR}" BUILD_ALWAYS ON INSTALL_COMMAND ""
    CMAKE_CACHE_ARGS ${inherited}
    CMAKE_ARGS "-DCMAKE_CXX_COMPILER=${host_compiler}" -DNEARFIELD_PYTHON=ON -DNEARFIELD_PROGRAM=OFF
      -DNEARFIELD_INSTALL=OFF -DKokkos_ENABLE_OPENMP=ON -DNEARFIELD_KOKKOS_SOURCE=${kokkos_source}
      -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON --no-warn-unused-cli)
  ExternalProject_Get_Property(nearfield_python_for_cpu BINARY_DIR)
  install(CODE "include([[${BINARY_DIR}/python/cmake_install.cmake]])"
    COMPONENT python EXCLUDE_FROM_ALL)
else()
  target_sources(nearfield_python PRIVATE mesh_files.cpp)
  target_link_libraries(nearfield_python PRIVATE nearfield_mesh_formats)
  # An RPATH, unlike a RUNPATH, also serves the libraries that the module's own ones need.
  target_link_options(nearfield_python PRIVATE LINKER:--disable-new-dtags)
  set_target_properties(nearfield_python PROPERTIES INSTALL_RPATH "$ORIGIN/libs")
  install(FILES ${sources} DESTINATION nearfield COMPONENT python EXCLUDE_FROM_ALL)
endif()

install(TARGETS nearfield_python LIBRARY DESTINATION nearfield COMPONENT python EXCLUDE_FROM_ALL)
if(NOT for_gpu)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
      [[${Python_EXECUTABLE}]] [[${CMAKE_CURRENT_SOURCE_DIR}/carry_libraries.py]]
      [[$<TARGET_FILE:nearfield_python>]] \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/nearfield\")"
    COMPONENT python EXCLUDE_FROM_ALL)
endif()
