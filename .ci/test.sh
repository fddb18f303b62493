#!/usr/bin/env bash
# The two commands that a new user runs.
source "$(dirname "$0")/common.sh"

# Other projects' readers check the files that we write; those tests are skipped without them.
install_packages python3-vtk9 ffmpeg
./quickstart test -DNEARFIELD_WERROR=ON
./quickstart
test -s build/knot/slices.png
