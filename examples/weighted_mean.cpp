// An operator given as text, with two inputs of different types and shapes.
#include <array>
#include <clfold/clfold.hpp>
#include <iostream>

int main() {
  const clfold::Operator weighted("weighted", R"(
    #define weighted_FRACTIONAL
    #define weighted_MERGE sum
    typedef struct { acc_t total, weight; } weighted_state;
    weighted_state weighted_identity(void) { return (weighted_state){0, 0}; }
    weighted_state weighted_map(value0_t x, value1_t w, long index) {
      return (weighted_state){(acc_t)x * w, w};
    }
    weighted_state weighted_combine(weighted_state a, weighted_state b) {
      return (weighted_state){a.total + b.total, a.weight + b.weight};
    }
    result_t weighted_finish(weighted_state s, long count) { return s.total / s.weight; }
  )");

  const std::array<float, 6> marks{1, 2, 3, 4, 6, 9};
  const std::array<std::uint8_t, 3> weights{1, 1, 2};
  std::array<float, 2> means{};
  const clfold::Reduction mean = clfold::Engine().create({
      .alg = weighted,
      .src = {clfold::Type::f32, {2, 3}},
      .axes = {1},
      .more_inputs = {{clfold::Type::u8, {3}}},  // the same for each row
  });
  mean.run({marks, weights}, {means});

  std::cout << means[0] << ' ' << means[1] << '\n';
  return means == std::array{2.25F, 7.0F} ? 0 : 1;
}
