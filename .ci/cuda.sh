#!/usr/bin/env bash
# Compiles and links the program for an H100, and starts it as on a login node.
source "$(dirname "$0")/common.sh"

need_nvcc
# Host code is left unoptimised to save time: the other stages are the ones that run it.
configure cuda -DKokkos_ARCH_HOPPER90=ON -DNEARFIELD_TESTS=OFF -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_FLAGS=-O0
cmake --build "$build" --target nearfield
"$build/nearfield" --help >/dev/null
"$build/nearfield" list | grep cuda
