#!/usr/bin/env bash
# clang-tidy, on all of our C++.
source "$(dirname "$0")/common.sh"

# The version that hipcc brings: Debian has room for only one libomp.
install_packages clang-tidy-15 libomp-15-dev jq
configure openmp
cmake --build "$build" --target nearfield_commit
our_commands | jq -r --arg build "$build" '
  map(.file) | unique[] | "clang-tidy-15 --quiet -p \($build) \(@sh)"' | run_each_line
