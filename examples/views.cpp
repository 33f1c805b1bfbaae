// Strides and offsets describe slices, reversals and broadcasts with no copy.
#include <array>
#include <clfold/clfold.hpp>
#include <iostream>

int main() {
  const clfold::Engine engine;

  // NumPy: argmax(a[::-1, ::2], axis=1), for a of shape (2, 6).
  const std::array<std::int32_t, 12> a{1, 9, 3, 9, 2, 9, 8, 0, 4, 0, 6, 0};
  const clfold::Reduction argmax = engine.create({
      .alg = clfold::Alg::argmax,
      .src = {.type = clfold::Type::s32, .shape = {2, 3}, .strides = {-6, 2}, .offset = 6},
      .axes = {1},
  });
  std::array<std::int64_t, 2> where{};
  argmax.run(std::span(a), std::span(where));  // 0, 1

  std::cout << where[0] << ", " << where[1] << '\n';
  return where[0] == 0 && where[1] == 1 ? 0 : 1;
}
