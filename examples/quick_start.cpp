// The mean of each channel of a batch of images in host memory.
#include <clfold/clfold.hpp>
#include <iostream>
#include <vector>

int main() {
  const std::vector<float> images(8UL * 64 * 56 * 56, 0.5F);
  std::vector<float> means(64);

  const clfold::Engine engine;  // the best device
  const clfold::Reduction mean = engine.create({
      .alg = clfold::Alg::mean,
      .src = {clfold::Type::f32, {8, 64, 56, 56}},
      .axes = {0, 2, 3},
  });
  mean.run(std::span(images), std::span(means));

  std::cout << "channel 0: " << means[0] << '\n';
  return means == std::vector<float>(64, 0.5F) ? 0 : 1;
}
