// Complex numbers, fp8, and the second moments of two inputs.
#include <cmath>
#include <complex>

#include "calls.hpp"
#include "ragged_cases.hpp"

namespace clfold::test::numbers_test {
namespace {

TEST_SUITE_BEGIN("numbers");

TEST_CASE("complex numbers are right for each operator that takes them") {
  const std::string algs =
      R"("alg": "sum,mean,dot,norm,stddev,absmax,count_nonzero,count_nonfinite")";
  check_random(native(),
               desc_of("{" + algs + R"(, "src_type": "c64,f32", "shape": [5, 700], "axes": [1]})"));
  check_random(generic_gpu(),
               desc_of("{" + algs + R"(, "src_type": "c64", "shape": [300, 12], "axes": [0]})"));
  for (const Engine& engine : engines()) {
    check_random(engine,
                 desc_of(R"({"alg": "mul", "src_type": "c128", "shape": [701, 11], "axes": [1]})"));
    check_case({engine}, with_keys(desc_of(R"({"alg": "mean", "src_type": "c64", "shape": [900]})"),
                                   key_patterns(900, 7)[0], 7));
  }
  check_in_chunks(
      desc_of(R"({"alg": "sum,variance", "src_type": "c64", "shape": [900], "skip_nan": true})"),
      800);
  for (const Alg alg : full() ? std::vector{Alg::sum, Alg::dot, Alg::variance, Alg::norm_lp_max}
                              : std::vector<Alg>()) {
    for (const Type type : {Type::c64, Type::c128}) {
      for (const Way& way : ways(problem_for_all(type, alg)))
        check_random(way.engine, problem_for_all(type, alg), way.pins);
    }
  }
}

TEST_CASE("a complex dot conjugates its first input, and a size does not overflow") {
  using Complex = std::complex<float>;
  const std::array<Complex, 2> x{Complex(0x3p100F, 0x4p100F), Complex(0, 0)};
  const std::array<Complex, 2> y{Complex(0, 1), Complex(5, 5)};
  std::array<Complex, 1> dot{};
  std::array<float, 1> norm{};
  native()
      .create(desc_of(R"({"alg": "dot,norm", "src_type": "c64", "shape": [2]})"))
      .run({x, y}, {dot, norm});
  CHECK(dot[0] == Complex(0x4p100F, 0x3p100F));
  CHECK(norm[0] == 0x5p100F);
}

TEST_CASE("an order on complex numbers is refused, and so is a result of the wrong kind") {
  const auto refused = [](std::string_view text, const std::string& keys) {
    check_refused(text, [&] { desc_of(R"({"shape": [2], )" + keys + "}"); });
  };
  for (const std::string alg : {"min", "argmax", "logsumexp", "correlation"})
    refused(alg + " takes no complex numbers", R"("src_type": "c64", "alg": ")" + alg + '"');
  refused("use c64 or c128", R"("alg": "sum", "src_type": "c64", "dst_type": "f32")");
  refused("is a real number", R"("alg": "sum", "dst_type": "c64")");
  refused("post-ops take no complex", R"("alg": "sum", "src_type": "c64", "post_ops": "relu")");
}

TEST_CASE("every code of fp8 is read as its value, by vectors too, and is written back") {
  for (const Type type : {Type::f8_e4m3, Type::f8_e5m2}) {
    Bytes codes(std::size_t{256} * 64);
    for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<std::byte>(i / 64);
    const ReductionDesc desc{
        .alg = Alg::max, .src = {type, {256, 64}}, .axes = {1}, .more_outputs = {{Alg::mean}}};
    for (const Engine& engine : engines())
      CHECK(checking::verify(engine, engine.create(desc), {codes}) == "");
  }
  const auto value = [](Type type, int code) {
    const auto byte = static_cast<std::byte>(code);
    return checking::load(type, &byte);
  };
  CHECK(Values{value(Type::f8_e4m3, 1), value(Type::f8_e4m3, 0x38), value(Type::f8_e4m3, 0xfe)} ==
        Values{0x1p-9L, 1, -448});
  CHECK(Values{value(Type::f8_e5m2, 1), value(Type::f8_e5m2, 0x7b), value(Type::f8_e5m2, 0x7c)} ==
        Values{0x1p-16L, 57344, inf});
}

TEST_CASE("narrowing to fp8 rounds to even, and saturates") {
  const Values values{17, 19, 0x1p-10L, 0x3p-10L, 465, -1e9L, inf};
  ReductionDesc desc{.src = {Type::f32, {7, 1}},
                     .axes = {1},
                     .dst = {Type::f8_e4m3},
                     .more_outputs = {{Alg::sum, {Type::f8_e5m2}}}};
  CHECK(results_for(native(), desc, {values}) ==
        std::vector<Values>{{16, 20, 0, 0x1p-8L, 448, -448, 448},
                            {16, 20, 0x1p-10L, 0x3p-10L, 448, -57344, inf}});
}

TEST_CASE("second moments stay accurate at a mean of a million deviations") {
  const ReductionDesc desc = desc_of(
      R"({"alg": "weighted_variance,covariance,correlation", "shape": [60000], "map": ["x0, x2", "x0, x1", "x0, x1"], "correction": 1})");
  std::mt19937 random(3);
  std::normal_distribution<Real> normal;
  std::array<Values, 3> values;
  for (int i = 0; i < 60000; ++i) {
    values[0].push_back(1e6L + normal(random));
    values[1].push_back(-values[0].back() + normal(random));
    values[2].push_back(i % 7 == 0 ? 0 : std::exp(normal(random)));
  }
  std::vector<Bytes> inputs;
  inputs.reserve(values.size());
  for (const Values& each : values) inputs.push_back(encode(each, Type::f32));
  for (const Engine& engine : engines())
    CHECK(checking::verify(engine, engine.create(desc), inputs) == "");
}

TEST_CASE("a correlation whose squares leave the range is NaN, and is right in f64") {
  for (const Real scale : {0x1p70L, 0x1p-73L}) {
    const std::vector<Values> pairs{{scale, 2 * scale, 3 * scale, 2 * scale}, {1, 3, 1, 3}};
    ReductionDesc desc = desc_of(R"({"alg": "correlation", "shape": [4]})");
    CHECK(std::isnan(results_for(native(), desc, pairs)[0][0]));
    desc.dst.type = Type::f64;
    CHECK(std::abs(results_for(native(), desc, {pairs[0], pairs[0]})[0][0] - 1) < 1e-15);
  }
}

TEST_CASE("weights that sum to zero give NaN, and a weightless outlier does no harm") {
  const ReductionDesc desc =
      desc_of(R"({"alg": "weighted_mean,weighted_variance", "shape": [2, 3], "axes": [1]})");
  const std::vector<Values> results =
      results_for(native(), desc, {{1, 2, 3, 1e30L, 1, 3}, {1, -1, 0, 0, 2, 2}});
  CHECK((std::isnan(results[0][0]) && std::isnan(results[1][0])));
  CHECK((results[0][1] == 2 && results[1][1] == 1));
  check_refused("do not broadcast",
                [] { desc_of(R"({"alg": "weighted_mean", "shape": [[4], [3]]})"); });
}

}  // namespace
}  // namespace clfold::test::numbers_test
