// exp, log and log1p in a user's operator. A CPU's kernels have forms of their own.
#include <cmath>
#include <numbers>

#include "fixture.hpp"

namespace clfold::test::functions_test {
namespace {

TEST_SUITE_BEGIN("functions");

Operator calling(const std::string& name, const std::string& expression) {
  return {name, fmt::format(R"(
    typedef acc_t {0}_state;
    acc_t {0}_identity(void) {{ return 0; }}
    acc_t {0}_map(value_t x, long index) {{ return {1}; }}
    acc_t {0}_combine(acc_t a, acc_t b) {{ return a + b; }}
    result_t {0}_finish(acc_t s, long count) {{ return s; }})",
                            name, expression)};
}

template <class Float>
Values arguments() {
  using Limits = std::numeric_limits<Float>;
  Values all{0, 1, -1, inf, -inf, NAN, Limits::max(), Limits::lowest(), Limits::denorm_min()};
  std::mt19937 random(2);
  std::uniform_real_distribution<Real> unit(-1, 1);
  for (int i = 0; i < 3000; ++i) {
    const Real near_zero = unit(random) * std::exp2(-30 * std::abs(unit(random)));
    const Real exponent = unit(random) * (Limits::max_exponent + Limits::digits);
    for (const Real x :
         {near_zero, 1 + near_zero, exponent * std::numbers::ln2_v<Real>, std::exp2(exponent)})
      all.push_back(static_cast<Float>(x));
  }
  return all;
}

/// The bounds, in units of the last place, are OpenCL's.
template <class Float>
void check_functions(Type type) {
  using Limits = std::numeric_limits<Float>;
  const Values x = arguments<Float>();
  const Reduction reduction = native().create(
      {.alg = calling("power", "exp(x)"),
       .src = {type, {std::ssize(x), 1}},
       .axes = {1},
       .more_outputs = {{calling("natural", "log(x)")}, {calling("shifted", "log1p(x)")}}});
  const std::vector<Bytes> results = checking::run_guarded(native(), reduction, {encode(x, type)});
  for (std::size_t f = 0; f < results.size(); ++f) {
    const Values found = decode(results[f], reduction.dst(f));
    Real worst = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Real exact = std::array{std::exp(x[i]), std::log(x[i]), std::log1p(x[i])}.at(f);
      if (found[i] == static_cast<Float>(exact) || (std::isnan(exact) && std::isnan(found[i])))
        continue;
      const Real place = std::ldexp(Real{Limits::epsilon()},
                                    std::ilogb(std::max<Real>(std::abs(exact), Limits::min())));
      const Real error = std::abs(found[i] - exact) / place;
      worst = std::isnan(error) ? inf : std::max(worst, error);
    }
    INFO(to_string(type), ", function ", f);
    CHECK(worst <= (f == 2 ? 2 : 3));
  }
}

TEST_CASE("exp, log and log1p are accurate over the whole range" * doctest::skip(lesser_device())) {
  check_functions<float>(Type::f32);
  check_functions<double>(Type::f64);
}

TEST_CASE("they take vectors, and nest") {
  const ReductionDesc desc{.alg = calling("both", "log(exp((float2){x, 0})).x + log(exp(x))"),
                           .src = {Type::f32, {2}}};
  check_values({native()}, desc, encode({1, 2}, Type::f32), {6}, 1e-5L);
}

}  // namespace
}  // namespace clfold::test::functions_test
