// Two halves of a matrix, folded apart, saved, merged and finished.
#include <array>
#include <clfold/clfold.hpp>
#include <iostream>

int main() {
  const clfold::Engine engine;
  const std::array<float, 4> top{1, 8, 3, 2};
  const std::array<float, 2> bottom{7, 5};
  const clfold::ReductionDesc whole{
      .alg = clfold::Alg::argmax, .src = {clfold::Type::f32, {3, 2}}, .axes = {0}};

  clfold::Partial earlier = engine.partial(whole);
  earlier.add({.origin = {2, 0}, .inputs = {{clfold::Type::f32, {1, 2}}}}, {bottom});
  const std::vector<std::byte> saved = earlier.save();

  clfold::Partial total = engine.partial(whole);
  total.add({.origin = {0, 0}, .inputs = {{clfold::Type::f32, {2, 2}}}}, {top});
  total.merge({saved});
  std::array<std::int64_t, 2> rows{};
  total.finish({rows});  // 2, 0

  std::cout << rows[0] << ' ' << rows[1] << '\n';
  return rows == std::array<std::int64_t, 2>{2, 0} ? 0 : 1;
}
