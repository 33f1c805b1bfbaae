#!/usr/bin/env bash
# A script against the command line of release 0.1.0. It takes the path of the tool.
set -euo pipefail
clfold=$1
cd "$(dirname "$0")"

has() {
  local text word
  text=$(cat)
  for word in "$@"; do grep -qE -e "$word" <<<"$text" || { echo "no $word in: $text" && exit 1; }; done
}
has_keys() { has $(printf '"%s": ' "$@"); }
has_flags() { "$clfold" "$1" --help | has $(printf -- '--%s[^a-z-] ' "${@:2}"); }

computation=(alg operator params param axes dst-shape src-layout dst-layout post-ops segments indices keys
  bins keepdims src-type dst-type p eps correction skip-nan order device set shape target)
problem=("${computation[@]}" strides offset dst-strides dst-offset segments-type indices-type keys-type)
has_flags run "${computation[@]}" output chunk-size tuning
has_flags source "${problem[@]}" tuning program defines define divergent emit
has_flags plan "${problem[@]}" benchdnn tuning json
has_flags bench "${problem[@]}" benchdnn tuning json quick
has_flags verify "${problem[@]}" benchdnn tuning
has_flags tune "${problem[@]}" benchdnn seconds output
has_flags precompile "${problem[@]}" benchdnn tuning program defines divergent output partial jobs
has_flags header alg operator src-type dst-type device output target divergent
"$clfold" cache --help | has stats list verify prune clear
"$clfold" bundle --help | has list extract

"$clfold" devices --json | has_keys index name platform driver kind target back_end compute_units \
  memory_bytes max_buffer_bytes f64
"$clfold" plan tuned.json --target nvidia:sm_90 --json | has_keys name target workspace_bytes phases \
  nest key launch reasons alg secondary_alg schedule index_bits group_size subgroup_size vect_size \
  full_unroll_factor tail_unroll_factor local_acc global_acc threads_per_eu groups splits
"$clfold" bench tuned.json --quick --json | has_keys name bytes microseconds ceiling_microseconds \
  empty_launch_microseconds
"$clfold" verify tuned.json | has '^1 passed, 0 failed$'
# Pins that the release took.
for alg in sum mul max; do
  "$clfold" verify --alg $alg --shape 3x5000 --axes 1 --set global_acc=atomic | has '^1 passed'
done
status=0
"$clfold" plan --alg sum --shape 4 --axes 3 2>/dev/null || status=$?
[ $status = 2 ]
