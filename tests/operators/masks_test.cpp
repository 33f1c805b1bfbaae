// `where`, initial values, and the last of equal extremes.
#include <cmath>

#include "calls.hpp"
#include "ragged_cases.hpp"

namespace clfold::test::masks_test {
namespace {

TEST_SUITE_BEGIN("masks");

TEST_CASE("a mask leaves out whatever it hides, from the count too") {
  const ReductionDesc desc =
      desc_of(R"({"alg": "mean,count,max,argmin", "shape": [2, 4], "axes": [1], "where": true})");
  for (const Engine& engine : engines()) {
    const std::vector<Values> results =
        results_for(engine, desc, {{1, NAN, inf, 3, 1, 2, 3, 4}, {1, 0, 0, 1, 0, 0, 0, 0}});
    CHECK((results[0][0] == 2 && std::isnan(results[0][1])));
    CHECK(results[1] == Values{2, 0});
    CHECK((results[2][0] == 3 && std::isnan(results[2][1])));
    CHECK(results[3] == Values{0, -1});
  }
}

TEST_CASE("a mask that broadcasts works with every schedule, and beside skip_nan") {
  for (const Engine& engine : engines()) {
    for (const Schedule schedule : schedules_for(Grouping::axes, engine.target())) {
      for (const Alg alg : full() ? folding_algs() : std::vector{Alg::variance}) {
        ReductionDesc desc = problem_for(schedule, Type::f32, alg);
        desc.skip_nan = desc.src.shape.size() == 3;
        desc.where = {Type::boolean, {desc.src.shape.begin() + 1, desc.src.shape.end()}};
        check_random(engine, desc, {.schedule = schedule});
      }
    }
  }
}

TEST_CASE("a mask works with segments, gathers, keys, blocks and chunks") {
  const ReductionDesc rows =
      desc_of(R"({"alg": "min", "src_type": "s16", "shape": [3000], "where": true})");
  const Integers offsets = offset_patterns(3000)[1];
  const Integers keys = key_patterns(3000, 900)[0];
  for (const Engine& engine : engines()) {
    check_case({engine}, with_segments(rows, offsets));
    check_case({engine}, with_keys(rows, keys, 900));
    if (full()) check_case({engine}, with_indices(rows, offsets, keys));
  }
  check_random(
      native(),
      desc_of(
          R"({"alg": "mean", "shape": [3, 21, 9], "src_layout": "aBc8b", "axes": [1], "where": {"shape": [9]}})"));
  check_in_chunks(
      desc_of(
          R"({"alg": "mean,max", "shape": [90, 40], "axes": [0], "initial": [null, 1.4], "where": {"shape": [90, 1]}})"),
      1000);
}

TEST_CASE("a mask that is no bools, or does not broadcast, is refused by name") {
  ReductionDesc desc{.src = {Type::f32, {3, 1}}, .where = TensorDesc{Type::boolean, {3, 4}}};
  check_refused("where has shape [3, 4]", [&] { destination(desc); });
  desc.where = {Type::u8, {3, 1}};
  check_refused("where is u8", [&] { destination(desc); });
  CHECK(desc_of(R"({"alg": "sum", "shape": [null, 4], "where": {"shape": [7, 1]}})").where);
}

TEST_CASE("an initial value is folded once, and gives an empty extreme an answer") {
  ReductionDesc desc = desc_of(
      R"({"alg": "sum,mul,min,max", "src_type": "u8", "shape": [2, 3], "axes": [1], "initial": [1000, 3, 2, 5], "where": true})");
  for (const Engine& engine : engines()) {
    CHECK(results_for(engine, desc, {{1, 2, 7, 4, 4, 4}, {1, 1, 1, 0, 0, 0}}) ==
          std::vector<Values>{{1010, 1000}, {42, 3}, {1, 2}, {7, 5}});
  }
  desc = desc_of(R"({"alg": "min", "shape": [0], "initial": "inf"})");
  CHECK(results_for(native(), desc, {{}}) == std::vector<Values>{{inf}});

  // Two partial results of ranks, of which one has no elements, share one initial value.
  desc = desc_of(R"({"alg": "sum", "shape": [3], "initial": 10})");
  Partial mine = native().partial(desc);
  mine.add({.inputs = {desc.src}}, {encode({1, 2, 3}, Type::f32)});
  mine.merge(native().partial(desc));
  std::array<float, 1> total{};
  mine.finish({total});
  CHECK(total[0] == 16);
}

TEST_CASE("each operator that takes an initial value does so in each of its forms") {
  for (const char* type : {"f32", "f64"}) {
    const auto results = [&](std::string_view keys) {
      const std::string json = fmt::format(R"({{{}, "src_type": "{}", "shape": [2]}})", keys, type);
      return results_for(native(), desc_of(json), {{2, -3}, {1, 2}});
    };
    CHECK(results(R"("alg": "sum,mul,dot,min,max,absmax", "initial": 4)") ==
          std::vector<Values>{{3}, {-24}, {0}, {-3}, {4}, {4}});
    CHECK(results(R"("alg": "sum,dot", "initial": 5, "order": "reproducible")") ==
          std::vector<Values>{{4}, {1}});
  }
}

TEST_CASE("an initial value that has no meaning is refused") {
  check_refused("give it an initial value", [] { desc_of(R"({"alg": "min", "shape": [0]})"); });
  check_refused("mean takes no initial",
                [] { desc_of(R"({"alg": "mean", "shape": [2], "initial": 1})"); });
  for (const char* target : {"generic-cpu", "generic-gpu"}) {
    const ReductionDesc desc =
        desc_of(R"({"alg": "max", "src_type": "u8", "shape": [2], "initial": -1})");
    check_refused("initial is -1, which u8", [&] { plan(desc, parse_target(target)); });
  }
}

TEST_CASE("last_argmin and last_argmax take the last of equals, and the last NaN") {
  Values values(5000, 1);
  values[17] = values[4001] = 2;
  for (const Type type : {Type::f32, Type::s8})
    check_every_way({.alg = Alg::last_argmax, .src = {type, {5000}}}, values, {4001});
  values[3] = values[90] = NAN;
  check_values({native()}, {.alg = Alg::last_argmin, .src = {Type::f32, {5000}}},
               encode(values, Type::f32), {90});
}

}  // namespace
}  // namespace clfold::test::masks_test
