#!/usr/bin/env bash
# Compiles for CUDA with no GPU: problems.json by NVRTC, and sources and the header by nvcc. With
# CLFOLD_DEVICE=cuda:N it runs the results too. Status 77 means skipped.
set -euo pipefail
clfold=$1 nvcc=${2:-}
[ -x "$nvcc" ] || { echo 'skipped: there is no CUDA toolkit' && exit 77; }
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
architecture=sm_90 on_gpu=false
if [[ ${CLFOLD_DEVICE:-} = cuda:* ]]; then
  architecture=$("$clfold" devices --cuda | grep -o 'sm_[0-9]*' | head -1) on_gpu=true
fi
target=(--target "cuda:$architecture")
nvcc=("$nvcc" "-arch=$architecture" --Werror all-warnings)

"$clfold" precompile "$here/problems.json" "${target[@]}" -o all.bundle
if $on_gpu; then
  "$clfold" precompile --alg sum,argmax --shape nullx300 --axes 0 "${target[@]}" -o any.bundle
  CLFOLD_BUNDLE=any.bundle CLFOLD_JIT=0 CLFOLD_NVRTC=absent CLFOLD_CACHE_MAX_SIZE=0 \
    "$clfold" verify --alg sum,argmax --shape 7777x300 --axes 0
fi
"$clfold" source "${target[@]}" --shape 99x999 --axes 1 --alg dot,variance --param margin=1 \
  --operator "$here/../../examples/bounding_box.cl" --set global_acc=two_pass >kernels.cu
"${nvcc[@]}" -c kernels.cu
"$clfold" header "${target[@]}" --alg argmax -o clfold.h
"${nvcc[@]}" -I . -L "$(dirname "$2")/../lib64" "$here/../../examples/cuda/own_kernel.cu" -o own_kernel
if $on_gpu; then ./own_kernel; fi
