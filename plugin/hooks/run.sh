#!/bin/sh
# Usage: run.sh MOMENT SETTINGS
# Runs kmgen's hook, unless the project has no notes or its SETTINGS file already runs it.

root=$(git rev-parse --show-toplevel 2>/dev/null) || root=$PWD
[ -f "$root/kmgen.toml" ] || [ -d "$root/knowledge/decisions" ] ||
  [ -d "$root/knowledge/lessons-learned" ] || exit 0

if ! command -v kmgen >/dev/null; then
  what="This project keeps notes for kmgen, which is not on PATH."
  how="To install it, run 'pipx install .' in a clone of the repository that this plugin came from."
  [ "$1" != start ] || printf '{"systemMessage": "%s %s"}\n' "$what" "$how"
  exit 0
fi

# Claude Code reads settings only from the folder in which it was started.
case $2 in .claude/*) root=${CLAUDE_PROJECT_DIR:-$root} ;; esac
grep -qs "kmgen assistant-hook $1" "$root/$2" || exec kmgen assistant-hook "$1"
