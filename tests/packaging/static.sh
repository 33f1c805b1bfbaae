#!/usr/bin/env bash
# Installs a static build, and links programs to it by CMake and by pkg-config. The second argument
# has the compiler flags that the build needs at link time.
set -euo pipefail
build=$1 flags=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$build" --prefix "$work/prefix" >/dev/null
cd "$work"
[ -z "$(find prefix -name 'libclfold.so*')" ]

cmake -S "$root/tests/packaging/consumer" -B installed -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" \
  -DEXAMPLES="$root/examples" -DCMAKE_EXE_LINKER_FLAGS="$flags" >/dev/null
cmake --build installed --target quick_start
installed/quick_start

pc_folder=$(dirname "$(find "$work/prefix" -name clfold.pc)")
read -ra all_flags < <(echo "$flags" "$(PKG_CONFIG_PATH=$pc_folder pkg-config --cflags --libs clfold)")
cc -std=c99 "$root/examples/bindings/conjugate_gradient.c" "${all_flags[@]}" -o from_c
./from_c
