#!/usr/bin/env bash
# The two commands that a new user runs.
source "$(dirname "$0")/common.sh"

# Another project's readers check the files that we write; those tests are skipped without it.
install_packages python3-vtk9
./quickstart test -DNEARFIELD_WERROR=ON
./quickstart
test -s build/knot/slices.png
