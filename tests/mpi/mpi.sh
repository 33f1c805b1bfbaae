#!/usr/bin/env bash
# Runs the test of four ranks, and then the example on a file of 1, 2, 3 and 4, whole and cut short.
set -euo pipefail
mpirun=$1 ranks=$2 example=$3
# Open MPI needs leave to run as root, and on fewer cores than ranks, where waiting must not spin.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_btl=self,vader
"$mpirun" -n 4 "$ranks"

file=$(mktemp)
trap 'rm -f "$file"' EXIT
printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "{'descr': '<f4', 'fortran_order': False, 'shape': (4,), }" >"$file"
printf '\x00\x00\x80\x3f\x00\x00\x00\x40\x00\x00\x40\x40\x00\x00\x80\x40' >>"$file"
"$mpirun" -n 2 "$example" "$file" | grep -x 'mean 2.5, variance 1.25'
truncate --size -4 "$file"
{ "$mpirun" -n 1 "$example" "$file" 2>&1 || true; } | grep 'holds no whole array'
