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

consume() {
  cmake -S consumer -B "$1" -G Ninja "$2"
  cmake --build "$1"
  "$1/quick_start"
}

echo '== an installed copy'
cmake --install "$build" --prefix prefix
prefix/bin/clfold verify --alg sum --shape 100
echo '#include <clfold.h>' |
  "$clang" -x cl -target spir64 -fsyntax-only -Werror -I prefix/share/clfold/opencl/generic-gpu -
consume installed -DCMAKE_PREFIX_PATH="$work/prefix"
installed/precompiled
if [ -e "$build/lib/libclfold_mpi.so" ]; then test -x installed/mpi_npy; fi

echo '== pkg-config'
libdir=$(dirname "$(find "$work/prefix" -name libclfold.so)")
read -ra flags < <(PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --cflags --libs clfold)
c++ -std=c++20 consumer/quick_start.cpp "${flags[@]}" -o by_hand
LD_LIBRARY_PATH=$libdir:${LD_LIBRARY_PATH:-} ./by_hand

echo '== the .deb'
cpack --config "$build/CPackConfig.cmake" -B package
dpkg-deb --extract package/clfold_*.deb unpacked
unpacked/usr/bin/clfold --version

echo '== FetchContent from a git URL'
git init --quiet --initial-branch main repository
cp -r "$root"/{CMakeLists.txt,cmake,include,templates,common,generator,formats,cache,runtime,compiler,checking,engine,mpi} repository
git -C repository add --all
git -C repository -c user.name=test -c user.email=test@example.invalid commit --quiet --message copy
consume fetched -DCLFOLD_URL="file://$work/repository"
