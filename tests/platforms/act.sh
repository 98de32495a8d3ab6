#!/usr/bin/env bash
# Runs action.yml under act, with no Docker. Needs Linux and micromamba. Usage: act.sh PYTEST...
set -euo pipefail
tools="$PWD/.tools/act"
if [ ! -x "$tools/bin/python-moved" ]; then
  rm -rf "$tools"
  micromamba create -q -y -p "$tools" -c conda-forge act patchelf python=3.13
  # Like setup-python's build in a container, this one can't find its library by itself.
  "$tools/bin/patchelf" --remove-rpath --output "$tools/bin/python-new" "$tools/bin/python3.13"
  "$tools/bin/patchelf" --add-needed libpython3.13.so.1.0 "$tools/bin/python-new"
  chmod +x "$tools/bin/python-new"
  mv "$tools/bin/python-new" "$tools/bin/python-moved"
fi
exec "$@" tests/platforms/under_act.py
