#!/usr/bin/env bash
# Runs the first Python that has pytest and NumPy, with the arguments given. The first one on PATH
# is often a version manager's, which does not see the system's packages.

for python in "$(dirname "$0")/../.cache/venv/bin/python3" python3 /usr/bin/python3; do
  if "$python" -c 'import numpy, pytest' 2>/dev/null; then
    exec "$python" "$@"
  fi
done
echo "No python3 here has both pytest and NumPy. './quickstart test' installs them." >&2
exit 1
