#!/usr/bin/env bash
# Runs each schedule and merge, and the header's conformance suite, under Oclgrind's checks for races,
# bounds and API misuse.
# Oclgrind exits with 0 whatever it finds, so any line in its log is a failure.
set -euo pipefail
bin=$(realpath "$1")
cd "$(dirname "$0")/../.."
log=$(mktemp)
trap 'rm -f "$log"' EXIT
unset CLFOLD_DEVICE CLFOLD_TEST_TARGET
export CLFOLD_CACHE_MAX_SIZE=0  # the cache cannot see the build options that Oclgrind adds

races=(--data-races --uniform-writes)
simulate() {
  echo "== $*"
  # Several units give several groups to an output, and the loop over blocks some turns.
  # Optimising and inlining bring in LLVM instructions that Oclgrind cannot run.
  oclgrind "${races[@]}" --check-api --compute-units 3 --log "$log" \
    --build-options '-cl-opt-disable -Dalways_inline=noinline' "$@" || echo "it failed" >>"$log"
  if [ -s "$log" ]; then
    head -n 60 "$log"
    exit 1
  fi
}

check() { simulate "$bin/clfold" verify tests/oclgrind/pinned.json "$@"; }

check --target generic-gpu --set group_size=64 --set threads_per_eu=1 --set global_acc=none
check --target generic-cpu
check --target generic-gpu --set group_size=64 --set schedule=short_columns --shape 2x7x151 --axes 1
check --target generic-gpu --set group_size=64 --alg dot,argmin
check --target generic-cpu --alg dot,argmin
for merge in ordered two_pass; do
  check --target generic-gpu --set group_size=64 --set global_acc=$merge
  check --target generic-cpu --set global_acc=$merge
done
for alg in sum max mul; do
  check --target generic-gpu --set group_size=64 --set global_acc=atomic --alg $alg
done
check --target generic-cpu --set global_acc=atomic --alg sum
for target in generic-gpu generic-cpu; do
  simulate "$bin/clfold" verify tests/oclgrind/unpinned.json --target $target
done
# Lines so narrow that a block of stacked runs would be shorter than a vector.
simulate "$bin/clfold" verify --target generic-gpu --alg max --src-type u8 --shape 8x9x2 --axes 0,2 \
  --set schedule=columns --set group_size=8
# Bad offsets may have two groups write one result, so this run looks only at bounds.
races=()
simulate "$bin/clfold_tests" --test-suite=simulated_lists
races=(--data-races --uniform-writes)
simulate "$bin/clfold_tests" --test-suite=conformance,amd_model
