// The mean of each bag of rows from a table, and what happens to an index that is out of range.
#include <array>
#include <clfold/clfold.hpp>
#include <iostream>

int main() {
  const std::array<float, 8> table{0, 1, 10, 11, 20, 21, 30, 31};
  const std::array<int, 3> offsets{0, 3, 5};
  std::array<int, 5> words{1, 2, 3, 0, 3};
  std::array<float, 4> bags{};
  const clfold::Reduction embed = clfold::Engine().create({
      .alg = clfold::Alg::mean,
      .src = {clfold::Type::f32, {4, 2}},
      .segments = clfold::SegmentsDesc{.count = 2},
      .indices = clfold::IndicesDesc{.count = 5},
  });
  embed.run({table, offsets, words}, {bags});

  std::cout << bags[0] << ' ' << bags[1] << ", " << bags[2] << ' ' << bags[3] << '\n';
  if (bags != std::array<float, 4>{20, 21, 15, 16}) return 1;

  words[4] = 4;
  try {
    embed.run({table, offsets, words}, {bags});
  } catch (const clfold::Error& error) {
    std::cout << error.what() << '\n';  // indices[4] is 4; use 0 to 3, ...
    return 0;
  }
  return 1;
}
