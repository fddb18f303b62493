#!/usr/bin/env bash
# The two commands that a new user runs.
source "$(dirname "$0")/common.sh"

./quickstart test -DNEARFIELD_WERROR=ON
./quickstart
test -s build/knot/slices.png
