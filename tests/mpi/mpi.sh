#!/usr/bin/env bash
# Runs the tests of 4 and 16 ranks, the example of boxes, and then the example of a file that holds
# 1, 2, 3 and 4, whole and cut short.
set -euo pipefail
mpirun=$1 ranks=$2 example=$3 boxes=$4
# Open MPI needs leave to run as root, and on fewer cores than ranks, where waiting must not spin.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=self,vader
"$mpirun" -n 4 "$ranks"
"$mpirun" -n 16 "$ranks"
"$mpirun" -n 3 "$boxes" | grep -x 'min 0, max 5, sum 491520, norm 4.9371'

file=$(mktemp)
trap 'rm -f "$file"' EXIT
printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '<f4', 'fortran_order': False, 'shape': (4,), }" >"$file"
printf '\x00\x00\x80\x3f\x00\x00\x00\x40\x00\x00\x40\x40\x00\x00\x80\x40' >>"$file"
"$mpirun" -n 2 "$example" "$file" | grep -x 'mean 2.5, variance 1.25'
truncate --size -4 "$file"
{ "$mpirun" -n 1 "$example" "$file" 2>&1 || true; } | grep 'holds no whole array'
