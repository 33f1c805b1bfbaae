// Maps, up to eight inputs, results of several values, and outputs that interleave.
#include <cmath>

#include "calls.hpp"
#include "ragged_cases.hpp"
#include "strings.hpp"

namespace clfold::test::maps_test {
namespace {

TEST_SUITE_BEGIN("maps");

ReductionDesc virial(const std::string& keys) {
  return desc_of(R"({"operator": "examples/virial.cl", )" + keys + "}");
}

TEST_CASE("a built-in operator folds an expression of the inputs and parameters") {
  const ReductionDesc desc = desc_of(
      R"({"alg": "max,sum", "map": ["fabs(x0) / dx + x1", "x1 > 1"], "shape": [3], "src_type": "f32,s8", "params": {"dx": 0.5}})");
  for (const Engine& engine : engines()) {
    if (skipped({engine}, desc)) continue;
    CHECK(results_for(engine, desc, {{1, -4, 2}, {2, 1, 3}}) == std::vector<Values>{{9}, {2}});
  }
  const Reduction step =
      native().create({.alg = Operator(Alg::stddev).over("x * dt"), .src = {Type::f32, {2}}});
  std::array<float, 1> result{};
  step.run({std::array{1.0F, 3.0F}}, {result}, {{"dt", 4}});
  CHECK(result[0] == 4);
  check_refused("parameter 'dt'", [&] { step.run(std::array{1.0F, 3.0F}, result); });
  const Reduction guarded =
      native().create({.alg = Operator(Alg::stddev).over("x * eps"), .src = {Type::f32, {2}}});
  check_refused("parameter 'eps'", [&] { guarded.run(std::array{1.0F, 3.0F}, result); });
}

TEST_CASE("integers in a map neither wrap nor drop a remainder") {
  const ReductionDesc desc = desc_of(
      R"({"alg": "sum,min,max", "map": ["x0 * x0", "x0 / x1 - M_sun", "none"], "shape": [2], "src_type": "s32,u8", "params": {"M_sun": 1}})");
  CHECK(results_for(native(), desc, {{50001, 60000}, {2, 1}}) ==
        std::vector<Values>{{6100100001}, {24999.5}, {60000}});
}

TEST_CASE("each output chooses among up to eight inputs, beside a mask") {
  ReductionDesc desc = desc_of(
      R"({"alg": "dot,dot,argmax,sum", "map": ["x0, x1", "x7, x1", "x5", "x6"], "axes": [1], "where": true, "src_type": "f32,f16,u8,u8,u8,s8,s64,f32",
    "shape": [[37, 90], [90], [1], [1], [1], [37, 90], [37, 90], [37, 1]]})");
  CHECK(destination(desc, 3).type == Type::s64);
  for (const Engine& engine : engines()) check_random(engine, desc);
  desc.more_inputs.push_back(desc.src);
  check_refused("the limit is 8", [&] { destination(desc); });
}

TEST_CASE("a map that is no expression is refused, and so is one that does not compile") {
  const auto refused = [](std::string_view text, std::string_view map) {
    check_refused(text, [&] {
      static_cast<void>(
          native().create({.alg = Operator(Alg::sum).over(map), .src = {Type::f32, {2}}}));
    });
  };
  refused("empty expression", " ");
  refused("may hold only", "x; } void f() { x");
  refused("may not hold //", "x // y");
  refused("do not match", "x) + (x");
  refused("use pow", "x ** 2");
  refused("the inputs are x0 to x7", "x8");
  refused("up to x1", "x0 * x1");
  refused("gives 2", "x, x");
  refused("the map 'x +' does not compile", "x +");
}

TEST_CASE("a result of several values lies along a last axis, in every family") {
  const std::vector<Values> particles{{1, 2}, {3, 4}, {5, 6}, {1, 0}, {0, 1}, {10, 10}};
  const Values sums{1, 2, 30, 3, 4, 70, 5, 6, 110};
  CHECK(destination(virial(R"("shape": [5, 7], "axes": [1])")).shape == Integers{5, 9});
  for (const Engine& engine : engines()) {
    CHECK(results_for(engine, virial(R"("shape": [2], "dst_strides": [-3], "dst_offset": 24)"),
                      particles)[0] == sums);
    std::vector<Values> keyed = particles;
    keyed.push_back({1, 1});
    Values second(9);
    second.insert(second.end(), sums.begin(), sums.end());
    CHECK(results_for(engine, virial(R"("shape": [2], "bins": 2)"), keyed)[0] == second);
  }
  std::vector<Values> biased = particles;
  biased.push_back(ramp(9));
  const std::vector<Values> both = results_for(
      native(),
      virial(R"("shape": [2], "alg": "max", "dst_post_ops": [[], [{"alg": "add", "shape": [9]}]])"),
      biased);
  CHECK(both == std::vector<Values>{{2}, {1, 3, 32, 6, 8, 75, 11, 13, 118}});
  check_refused("from 1 to 32", [] {
    const Operator op = Operator::from_file("examples/virial.cl");
    Operator("virial", replace_all(std::string(op.source()), "VALUES 9", "VALUES 33"));
  });
}

TEST_CASE("a user's sums are reproducible, with the bits of their exact totals") {
  ReductionDesc desc = virial(R"("shape": [3, 700], "axes": [1], "order": "reproducible")");
  const std::vector<Bytes> inputs = checking::random_inputs(desc, 8);
  Values exact(27);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    const Values x = decode(inputs[i % 9 / 3], desc.src);
    const Values f = decode(inputs[3 + i % 3], desc.src);
    for (std::size_t n = i / 9 * 700; n < (i / 9 + 1) * 700; ++n)
      exact[i] += static_cast<float>(x[n] * f[n]);
    exact[i] = static_cast<float>(exact[i]);
  }
  Bytes streamed(4 * exact.size());
  native().stream(desc, {inputs.begin(), inputs.end()}, {streamed}, {400});
  CHECK(decode(streamed, destination(desc)) == exact);
  CHECK(checking::run_guarded(generic_gpu(), generic_gpu().create(desc), inputs)[0] == streamed);
}

TEST_CASE("a reproducible map does not fuse a product with a sum") {
  const ReductionDesc desc =
      desc_of(R"({"alg": "sum", "map": "x * x - 1", "shape": [1], "order": "reproducible"})");
  CHECK(results_for(native(), desc, {{1 + 0x1p-13L}})[0] == Values{0x1p-12L});
}

TEST_CASE("partial results of different maps do not merge") {
  const auto partial = [](std::string_view map) {
    return native().partial({.alg = Operator(Alg::sum).over(map), .src = {Type::f32, {2}}});
  };
  check_refused("cannot merge", [&] { partial("x * x").merge(partial("x + x")); });
}

TEST_CASE("outputs may take turns in one array, but may share no element") {
  ReductionDesc desc = desc_of(
      R"({"alg": "min,max", "shape": [3, 2], "axes": [1], "dst_strides": [2], "dst_offset": [0, 1]})");
  const std::array<float, 6> src{2, 1, 3, 4, 6, 5};
  std::array<float, 6> pairs{};
  native().create(desc).run({src}, {pairs, pairs});
  CHECK(pairs == std::array<float, 6>{1, 2, 3, 4, 5, 6});
  desc.more_outputs[0].dst.offset = 2;
  std::array<float, 8> longer{};
  check_refused("overlap in memory", [&] { native().create(desc).run({src}, {longer, longer}); });
}

}  // namespace
}  // namespace clfold::test::maps_test
