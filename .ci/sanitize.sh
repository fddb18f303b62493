#!/usr/bin/env bash
# The tests under ASan, UBSan and Kokkos's bounds checks. This is also our C++20 build.
source "$(dirname "$0")/common.sh"

install_packages "${python_packages[@]}"
configure sanitize -DCMAKE_CXX_STANDARD=20
cmake --build "$build"
UBSAN_OPTIONS=print_stacktrace=1 ctest --test-dir "$build" --output-on-failure --no-tests=error \
  --parallel 2
