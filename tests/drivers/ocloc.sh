#!/usr/bin/env bash
# Builds the kernels of problems.json with Intel's offline GPU compiler. Status 77 means skipped.
set -euo pipefail
clfold=$1
command -v ocloc || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
grep '^  {' "$(dirname "$0")/problems.json" | while read -r problem; do
  echo "$problem"
  echo "${problem%,}" >"$work/problem.json"
  "$clfold" source "$work/problem.json" --target intel >"$work/kernel.cl"
  ocloc compile -q -device tgllp -options '-cl-std=CL3.0 -w' -file "$work/kernel.cl" -out_dir "$work"
done
