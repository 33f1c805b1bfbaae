// Keys and segments as they come: narrow, with missing values, along any axis, weighted, and in
// pieces.
#include "calls.hpp"
#include "ragged_cases.hpp"

namespace clfold::test::keys_test {
namespace {

TEST_SUITE_BEGIN("keys" * doctest::skip(lesser_device()));

TEST_CASE("a missing key leaves its rows out, in every way to fold by keys") {
  const ReductionDesc desc = desc_of(
      R"({"alg": "mean", "shape": [5000, 2], "bins": 16, "keys_type": "s8", "missing_key": -1})");
  for (const Engine& engine : engines()) {
    for (const Schedule schedule : schedules_for(Grouping::keys, engine.target()))
      check_random(engine, desc, {.schedule = schedule});
  }
  for (const char* alg : {"median", "softmax"}) {
    check_random(
        native(),
        desc_of(fmt::format(
            R"({{"alg": "{}", "shape": [900], "bins": 256, "keys_type": "u16", "missing_key": 7}})",
            alg)));
  }
  CHECK(results_for(native(),
                    desc_of(R"({"alg": "sum", "shape": [3], "bins": 2, "keys_type": "bool"})"),
                    {{1, 2, 4}, {1, 0, 1}})[0] == Values{2, 5});
  check_refused("the missing key is -1, which keys of u8 cannot be", [] {
    desc_of(R"({"alg": "sum", "shape": [3], "bins": 2, "keys_type": "u8", "missing_key": -1})");
  });
}

TEST_CASE("segments and keys divide any axis") {
  CHECK(results_for(native(),
                    desc_of(R"({"alg": "sum", "shape": [2, 3], "axes": [-1], "segments": 2})"),
                    {{1, 2, 4, 8, 16, 32}, {0, 1, 3}})[0] == Values{1, 6, 8, 48});
  for (const Engine& engine : engines()) {
    for (const char* keys : {R"("alg": "argmax", "axes": [2], "segments": 9)",
                             R"("alg": "sum", "axes": [1], "bins": 5, "post_ops": "relu")",
                             R"("alg": "softmax,max", "axes": [1], "segments": 4)",
                             R"("alg": "topk", "k": 2, "axes": [1], "bins": 3)"})
      check_random(engine, desc_of(fmt::format(R"({{{}, "shape": [3, 40, 70]}})", keys)));
  }
  check_refused("segments fold along one of the source's 2 axes", [] {
    desc_of(R"({"alg": "sum", "shape": [2, 3], "axes": [0, 1], "segments": 2})");
  });
}

TEST_CASE("each index of a bag has a weight") {
  const ReductionDesc small = desc_of(
      R"({"alg": "dot", "shape": [[2, 2], [3]], "segments": 2, "indices": 3, "weighted": true})");
  for (const Engine& engine : engines()) {
    CHECK(results_for(engine, small, {{1, 2, 10, 20}, {2, 3, 0.5}, {0, 2, 3}, {1, 1, 0}})[0] ==
          Values{50, 100, 0.5, 1});
    check_random(
        engine,
        desc_of(
            R"({"alg": "weighted_mean", "shape": [[50, 32], [4001]], "segments": 60, "indices": 4001, "weighted": true})"));
  }
  const ReductionDesc masked = desc_of(
      R"({"alg": "dot", "shape": [[2, 2], [3]], "where": true, "segments": 2, "indices": 3, "weighted": true})");
  CHECK(results_for(native(), masked,
                    {{1, 2, 10, 20}, {2, 3, 0.5}, {1, 0, 0, 1}, {0, 2, 3}, {1, 1, 0}})[0] ==
        Values{0, 100, 0.5, 0});
  check_refused("the weights have shape [2], but there are 3 indices", [] {
    desc_of(
        R"({"alg": "dot", "shape": [[2, 2], [2]], "segments": 2, "indices": 3, "weighted": true})");
  });
}

TEST_CASE("a group-by goes in chunks, and in pieces of a whole of unknown size") {
  check_in_chunks(
      desc_of(
          R"({"alg": "mean,max", "shape": [9000, 3], "bins": 30, "keys_type": "s16", "missing_key": -1})"),
      8192);
  check_in_chunks(desc_of(R"({"alg": "sum", "shape": [3, 9000], "axes": [1], "bins": 30})"), 8192);
  for (const Engine& engine : engines()) {
    const ReductionDesc desc = desc_of(R"({"alg": "sum", "shape": [null], "bins": 3})");
    Partial first = engine.partial(desc);
    Partial second = engine.partial(desc);
    const auto add = [](Partial& partial, const std::vector<float>& values,
                        const std::vector<int>& keys) {
      partial.add({.inputs = {{Type::f32, {std::ssize(values)}}}}, {values, keys});
    };
    add(first, {1, 2}, {2, 0});
    add(second, {4, 8, 16}, {2, 2, 0});
    check_refused("keys[1] is 3", [&] { add(second, {1, 1}, {0, 3}); });
    first.merge({second.save()});
    std::array<float, 3> sums{};
    first.finish({sums});
    CHECK(sums == std::array<float, 3>{18, 0, 13});
  }
  check_refused("argmax by keys has no partial result", [] {
    static_cast<void>(native().partial(desc_of(R"({"alg": "argmax", "shape": [9], "bins": 3})")));
  });
}

TEST_CASE("only positions need the extents of the reduced axes") {
  Partial partial =
      native().partial(desc_of(R"({"alg": "mean,argmax", "shape": [null, 2], "axes": [0]})"));
  partial.add({.origin = {5000000000, 0}, .inputs = {{Type::f32, {1, 2}}}},
              {std::array<float, 2>{9, 0}});
  partial.add({.inputs = {{Type::f32, {2, 2}}}}, {std::array<float, 4>{0, 1, 3, 5}});
  std::array<float, 2> means{};
  std::array<std::int64_t, 2> rows{};
  partial.finish({means, rows});
  CHECK(means == std::array<float, 2>{4, 2});
  CHECK(rows == std::array<std::int64_t, 2>{5000000000, 1});
  CHECK(partial.signature() ==
        native()
            .partial(desc_of(R"({"alg": "mean,argmax", "shape": [7, 2], "axes": [0]})"))
            .signature());
  check_refused("does not lie within the whole", [] {
    native()
        .partial(desc_of(R"({"alg": "argmax", "shape": [null, 1048576]})"))
        .add({.origin = {std::int64_t{1} << 47, 0}, .inputs = {{Type::f32, {1, 1}}}},
             {std::array<float, 1>{}});
  });
  const auto start = [](const char* keys) {
    return [=] { static_cast<void>(native().partial(desc_of(keys))); };
  };
  check_refused("axis 1 is kept", start(R"({"alg": "sum", "shape": [null, null], "axes": [0]})"));
  check_refused("positions need the extent of axis 1",
                start(R"({"alg": "argmax", "shape": [null, null]})"));
}

}  // namespace
}  // namespace clfold::test::keys_test
