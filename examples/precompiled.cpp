// An application that ships its kernels. CMakeLists.txt builds them from precompiled.json.
#include <clfold/clfold.hpp>
#include <iostream>
#include <numeric>

#include "my_kernels.hpp"

int main() {
  const clfold::Engine engine({.bundles = {my_kernels()}, .jit = false});
  engine.preload();  // optional: otherwise each kernel loads at its first use

  std::vector<float> values(1024);
  std::iota(values.begin(), values.end(), 1.0F);
  float largest = 0;
  engine.create({.alg = clfold::Alg::max, .src = {clfold::Type::f32, {1024}}})
      .run(std::span(values), std::span(&largest, 1));

  std::cout << largest << ", from " << engine.stats().bundle_hits << " precompiled kernels\n";
  return largest == 1024 && engine.stats().bundle_hits > 0 ? 0 : 1;
}
