#!/usr/bin/env bash
# Builds and runs an example outside the checkout, in each way that clfold can be consumed.
set -euo pipefail
build=$1 clang=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir consumer
cp "$root/tests/packaging/consumer/CMakeLists.txt" "$root"/examples/{quick_start.cpp,mpi_npy.cpp,precompiled.*} consumer
cp -r "$root/examples/bindings" consumer

echo '== an installed copy'
cmake --install "$build" --prefix prefix
prefix/bin/clfold verify --alg sum --shape 100
echo '#include <clfold.h>' |
  "$clang" -x cl -target spir64 -fsyntax-only -Werror -I prefix/share/clfold/opencl/generic-gpu -
cmake -S consumer -B installed -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build installed
installed/quick_start
installed/precompiled
if [ -e "$build/lib/libclfold_mpi.so" ]; then test -x installed/mpi_npy; fi
if [ -e prefix/include/clfold/fortran ]; then test -x installed/sections; fi

echo '== pkg-config'
libdir=$(dirname "$(find "$work/prefix" -name libclfold.so)")
read -ra flags < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs clfold)
c++ -std=c++20 consumer/quick_start.cpp "${flags[@]}" -o by_hand
LD_LIBRARY_PATH=$libdir:${LD_LIBRARY_PATH:-} ./by_hand

echo '== programs that must not build'
{ c++ -std=c++17 -fsyntax-only consumer/quick_start.cpp "${flags[@]}" 2>&1 || true; } | grep error >errors
[ "$(wc -l <errors)" = 1 ]
grep 'needs C++20' errors
{ c++ -std=c++20 -D_GLIBCXX_DEBUG consumer/quick_start.cpp "${flags[@]}" 2>&1 || true; } |
  grep 'undefined.*built_with_GLIBCXX_DEBUG'

echo '== the .deb'
cpack --config "$build/CPackConfig.cmake" -B package
dpkg-deb --extract package/clfold_*.deb unpacked
unpacked/usr/bin/clfold --version

echo '== FetchContent from a git URL'
git init --quiet --initial-branch main repository
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --files-from - --create | tar -C repository --extract
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet --message copy
# The sanitised build compiles clfold as a part of this same project, so configuring is enough here.
cmake -S consumer -B fetched -G Ninja -DCLFOLD_URL="file://$work/repository"
cmake --build fetched --target help | grep '^libclfold.so'
