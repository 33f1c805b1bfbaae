// Two operators that call exp and log, over each row of a matrix of logits.
#include <array>
#include <clfold/clfold.hpp>
#include <cmath>
#include <iostream>

int main() {
  const clfold::Engine engine;
  // The second row gives the last class a probability of 3/4, and rules out the first two.
  const std::array<float, 8> logits{5, 5, 5, 5, -INFINITY, -INFINITY, 0, std::log(3.0F)};
  const std::array<int, 2> labels{2, 3};
  std::array<float, 2> losses{};
  std::array<float, 2> entropies{};

  const clfold::Reduction loss = engine.create({
      .alg = clfold::Operator::from_file("cross_entropy.cl"),
      .src = {clfold::Type::f32, {2, 4}},
      .axes = {1},
      .dst = {clfold::Type::f32},                    // f32 with s32 would give f64
      .more_inputs = {{clfold::Type::s32, {2, 1}}},  // a label for each row
  });
  loss.run({logits, labels}, {losses});
  const clfold::Reduction entropy = engine.create({
      .alg = clfold::Operator::from_file("entropy.cl"),
      .src = {clfold::Type::f32, {2, 4}},
      .axes = {1},
  });
  entropy.run({logits}, {entropies});

  std::cout << "losses " << losses[0] << ' ' << losses[1] << ", entropies " << entropies[0] << ' '
            << entropies[1] << '\n';
  const auto near = [](float found, double exact) { return std::abs(found - exact) < 1e-6; };
  const bool right = near(losses[0], std::log(4)) && near(losses[1], -std::log(0.75)) &&
                     near(entropies[0], std::log(4)) &&
                     near(entropies[1], -0.25 * std::log(0.25) - 0.75 * std::log(0.75));
  return right ? 0 : 1;
}
