#!/usr/bin/env bash
# Runs problems.json on Mesa's Rusticl, with both of its targets. Status 77 means skipped.
set -euo pipefail
clfold=$1
export RUSTICL_ENABLE=llvmpipe CLFOLD_DEVICE=rusticl CLFOLD_CACHE_MAX_SIZE=0
"$clfold" devices | grep 'on rusticl 22\.' || exit 77
for target in generic-cpu generic-gpu; do
  "$clfold" verify "$(dirname "$0")/problems.json" --target $target
done
