// An operator from a file, with a struct for its state, two inputs and a parameter.
#include <array>
#include <clfold/clfold.hpp>
#include <iostream>

int main() {
  const clfold::Engine engine;
  const std::array<float, 8> points{1, 2, -3, 5, 4, -1, 0, 0};  // x, y, x, y...

  const clfold::Reduction box = engine.create({
      .alg = clfold::Operator::from_file("bounding_box.cl"),
      .src = {clfold::Type::f32, {4}, {2}, 0},            // every x
      .more_inputs = {{clfold::Type::f32, {4}, {2}, 1}},  // every y
  });
  std::array<float, 1> tight{};
  std::array<float, 1> roomy{};
  box.run({points, points}, {tight}, {{"margin", 0}});
  box.run({points, points}, {roomy}, {{"margin", 0.5}});  // the same kernel

  std::cout << "area " << tight[0] << ", and with a margin " << roomy[0] << '\n';
  return tight[0] == 42 && roomy[0] == 56 ? 0 : 1;
}
