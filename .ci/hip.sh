#!/usr/bin/env bash
# Compiles and links the program and the Python module for an MI100, and a library that is not
# installed.
source "$(dirname "$0")/common.sh"

install_packages hipcc libamdhip64-dev rocm-device-libs libomp-15-dev
# Otherwise hipcc asks the missing driver for it, noisily.
export HCC_AMDGPU_TARGET=gfx908
build_missing_library "$build-library" -DCMAKE_CXX_COMPILER=hipcc
python=$PWD/$build-python
[[ -d $python/conda-meta ]] ||
  micromamba create --quiet --yes --prefix "$python" --channel conda-forge python=3.12 nanobind
configure hip -DKokkos_ARCH_VEGA908=ON -DNEARFIELD_TESTS=OFF -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_FLAGS=-O1 -DNEARFIELD_PYTHON=ON "-DPython_EXECUTABLE=$python/bin/python"
cmake --build "$build" --target nearfield nearfield_python
# A module may link with symbols missing, but it does not load.
PYTHONPATH=$build/python/nearfield "$python/bin/python" -c 'import _hip'
