// A reduction as one would ask oneDNN for it: a blocked source, a destination by its shape, and
// post-ops.
#include <clfold/clfold.hpp>
#include <iostream>

int main() {
  const clfold::Engine engine;
  const clfold::TensorDesc bias{.shape = {1, 3, 1, 1}};
  const clfold::Reduction pool = engine.create({
      .alg = clfold::Alg::mean,
      .src = {.shape = {1, 3, 7, 7}, .layout = "nChw16c"},
      .dst = {.layout = "any",
              .shape = {{1, 3, 1, 1}},
              .post_ops = {{.alg = clfold::PostAlg::add, .tensor = bias}, {clfold::PostAlg::relu}}},
  });

  const std::vector<float> images(clfold::buffer_bytes(pool.desc().src) / sizeof(float), 2);
  const std::vector<float> biases{1, -1, -5};
  std::vector<float> means(16, -1);
  pool.run({images, biases}, {means});

  std::cout << pool.dst().layout << ": " << means[0] << ' ' << means[1] << ' ' << means[2] << '\n';
  return means == std::vector<float>{3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0} ? 0 : 1;
}
