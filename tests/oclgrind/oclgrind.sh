#!/usr/bin/env bash
# oclgrind.sh BIN PART runs one part of the kernels under Oclgrind's checks for races, bounds and API
# misuse. Oclgrind exits with 0 whatever it finds, so any line in its log is a failure.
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

cpu=(--target generic-cpu)
gpu=(--target generic-gpu --set group_size=64)
check() { simulate "$bin/clfold" verify "tests/oclgrind/$1.json" "${@:2}"; }

schedules() {
  for problems in merging others; do
    check $problems "${gpu[@]}" --set threads_per_eu=1 --set global_acc=none
    check $problems "${cpu[@]}"
  done
  for problems in merging ${CLFOLD_TEST_FULL:+others}; do
    check $problems "${gpu[@]}" --alg dot,argmin
    check $problems "${cpu[@]}" --alg dot,argmin
  done
  check merging "${gpu[@]}" --set schedule=short_columns --shape 2x7x151 --axes 1
  simulate "$bin/clfold" verify "${gpu[@]}" --set schedule=short_columns --alg max --shape 2x7x151x2 --axes 1,3
  check unpinned --target generic-gpu
  check unpinned "${cpu[@]}"
  # Lines so narrow that a block of planes would be shorter than a vector.
  simulate "$bin/clfold" verify --target generic-gpu --alg max --src-type u8 --shape 8x9x2 \
    --axes 0,2 --set schedule=columns --set group_size=8
}

merges() {
  simulate "$bin/clfold_tests" --test-suite=many --test-case='*own parameters*'
  for problems in merging ${CLFOLD_TEST_FULL:+others}; do
    for merge in ordered two_pass; do
      check $problems "${gpu[@]}" --set global_acc=$merge
      check $problems "${cpu[@]}" --set global_acc=$merge
    done
    for alg in sum max mul; do check $problems "${gpu[@]}" --set global_acc=atomic --alg $alg; done
    check $problems "${cpu[@]}" --set global_acc=atomic --alg sum
  done
}

# Bad offsets may have two groups write one result, so this part looks only at bounds.
lists() {
  races=()
  simulate "$bin/clfold_tests" --test-suite=simulated_lists
}

header() { simulate "$bin/clfold_tests" --test-suite=conformance,amd_model; }

"$2"
