#!/usr/bin/env bash
# Runs kmgen with Windows Python under wine. Needs Linux on x86-64, wine 8 or later, binutils and
# micromamba. Usage: wine.sh PYTEST...
set -euo pipefail
tools="$PWD/.tools/wine"
export WINEPREFIX="$tools/prefix" WINEDEBUG=-all
# Don't offer to download .NET and a browser, or add to the user's menus.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="

[ -x "$tools/uv/bin/uv" ] || micromamba create -q -y -p "$tools/uv" -c conda-forge uv
[ -f "$tools/python/python.exe" ] || CONDA_OVERRIDE_WIN=10 \
  micromamba create -q -y -p "$tools/python" --platform win-64 -c conda-forge python=3.13
# Wine 8 cannot run this module, which is optional, and lacks a library that Rust wheels load.
rm -f "$tools/python/DLLs/_wmi.pyd"
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$tools/forward.def"
ld -m i386pep --shared --entry 0 -o "$tools/python/bcryptprimitives.dll" "$tools/forward.def"

"$tools/uv/bin/uv" pip install --quiet --python-platform x86_64-pc-windows-msvc \
  --python-version 3.13 --python "$1" --target "$tools/python/Lib/site-packages" \
  --constraint requirements-dev.txt --reinstall-package kmgen ".[structure]" pre-commit

# Keep this prefix's server up between commands, as each start takes seconds.
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot >/dev/null 2>&1
"$@" tests/platforms/under_wine.py
