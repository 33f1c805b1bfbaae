// Each channel's mean and variance, from one pass over the images.
#include <clfold/clfold.hpp>
#include <cmath>
#include <iostream>

int main() {
  constexpr std::size_t pixels = std::size_t{56} * 56;
  std::vector<float> images(pixels * 64 * 8);
  for (std::size_t i = 0; i < images.size(); ++i) {  // its channel's number, plus or minus 2
    images[i] = static_cast<float>(i / pixels % 64) + (i % 2 == 0 ? 2.0F : -2.0F);
  }
  std::vector<float> means(64);
  std::vector<float> variances(64);

  const clfold::Reduction statistics = clfold::Engine().create({
      .alg = clfold::Alg::mean,
      .src = {clfold::Type::f32, {8, 64, 56, 56}},
      .axes = {0, 2, 3},
      .more_outputs = {{clfold::Alg::variance}},
  });
  statistics.run({images}, {means, variances});

  std::cout << "channel 5 has mean " << means[5] << " and variance " << variances[5] << '\n';
  return means[5] == 5 && std::abs(variances[5] - 4) < 1e-4 ? 0 : 1;
}
