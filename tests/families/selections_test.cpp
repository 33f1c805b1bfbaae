// Quantiles and extremes against the host reference, which sorts.
#include <cmath>

#include "calls.hpp"
#include "plan/candidates.hpp"
#include "plan/key_check.hpp"
#include "ragged_cases.hpp"

namespace clfold::test::selections_test {
namespace {

TEST_SUITE_BEGIN("selections" * doctest::skip(lesser_device()));

constexpr std::string_view quartiles = R"("alg": "quantile", "q": [0, 0.25, 0.5, 1])";
constexpr std::string_view top = R"("alg": "topk,argtopk", "k": 5)";

ReductionDesc problem(std::string_view alg, std::string_view keys) {
  return desc_of(fmt::format("{{{}, {}}}", alg, keys));
}

/// A network if one is large enough, a team alone, and a team after a stage.
std::vector<Way> selecting_ways() {
  std::vector<Way> all;
  for (const Engine& engine : engines()) {
    all.push_back({engine});
    for (const GlobalAcc stages : {GlobalAcc::none, GlobalAcc::two_pass})
      all.push_back({engine, {.schedule = Schedule::select_teams, .global_acc = stages}});
  }
  return all;
}

void check_data(const Way& way, const ReductionDesc& desc, const Values& values) {
  const Reduction reduction = way.engine.create(desc, way.pins);
  INFO(context(reduction));
  CHECK(checking::verify(way.engine, reduction, {encode(values, desc.src.type)}) == "");
}

TEST_CASE("interpolation survives infinities, and does not overflow") {
  for (const Way& way : selecting_ways()) {
    const ReductionDesc desc =
        problem(R"("alg": "quantile", "q": [0.25, 0.4, 0.9])", R"("shape": [5])");
    check_values(way, desc, encode({inf, 6, inf, 5, inf}, Type::f32), {6, inf, inf});
    check_values(way, problem(R"("alg": "quantile", "q": 0.5)", R"("shape": [2, 2], "axes": [1])"),
                 encode({-0x1.cp127L, 0x1.cp127L, 0x1.4p127L, 0x1.cp127L}, Type::f32),
                 {0, 0x1.8p127L});
  }
}

TEST_CASE("interpolation keeps the digits of a tiny fraction") {
  check_values({native()},
               problem(R"("alg": "quantile", "q": [1e-6, 1e-20, 1e-300])",
                       R"("shape": [2, 2], "axes": [1], "src_type": "f64")"),
               encode({1, 0, 5, inf}, Type::f64), {1e-6, 1e-20, 1e-300, inf, inf, inf});
}

TEST_CASE("a quantile of integers keeps every digit, and the method decides its type") {
  constexpr Real base = 0x1p60L;
  const Bytes src = encode({base + 1, base + 4, base + 2, base + 9}, Type::s64);
  ReductionDesc desc =
      problem(R"("alg": "quantile", "q": 0.5)", R"("shape": [4], "src_type": "s64")");
  CHECK(destination(desc).type == Type::f64);
  desc.method = QuantileMethod::lower;
  CHECK(destination(desc).type == Type::s64);
  desc.dst.type = Type::s64;
  for (const auto& [method, answer] :
       {std::pair{"linear", 3}, {"lower", 2}, {"higher", 4}, {"nearest", 4}, {"midpoint", 3}}) {
    desc.method = parse_quantile_method(method);
    for (const Engine& engine : engines()) {
      check_values({engine}, desc, src, {base + answer});
      check_values({engine, {.schedule = Schedule::select_teams}}, desc, src, {base + answer});
    }
  }
}

TEST_CASE("extremes come in order, with NaN the largest and ties by index") {
  for (const Way& way : selecting_ways()) {
    const auto results = [&](const ReductionDesc& desc, const Values& values, std::size_t output) {
      const Reduction reduction = way.engine.create(desc, way.pins);
      return decode(
          checking::run_guarded(way.engine, reduction, {encode(values, Type::f32)})[output],
          reduction.dst(output));
    };
    const ReductionDesc desc = problem(R"("alg": "topk,argtopk", "k": 3)", R"("shape": [4])");
    CHECK(results(desc, {-inf, 2, -inf, -inf}, 1) == Values{1, 0, 2});
    CHECK(results(desc, {-0.0L, 0, NAN, -0.0L}, 1) == Values{2, 0, 1});
    const Values lowest =
        results(problem(R"("alg": "bottomk", "k": 4)", R"("shape": [4])"), {0, -1, -inf, NAN}, 0);
    CHECK(Values(lowest.begin(), lowest.end() - 1) == Values{-inf, -1, 0});
    CHECK(std::isnan(lowest[3]));
  }
}

TEST_CASE("rows and columns of every regime are right") {
  for (const Engine& engine : engines()) {
    for (const std::string_view alg : {quartiles, top}) {
      for (const std::int64_t length : {5, 16, 70, 700, 9000, 70001}) {
        const std::int64_t others = std::max<std::int64_t>(3, 37000 / length / 10);
        check_random(
            engine, problem(alg, fmt::format(R"("shape": [{}, {}], "axes": [1])", others, length)));
        check_random(
            engine, problem(alg, fmt::format(R"("shape": [{}, {}], "axes": [0])", length, others)));
      }
    }
  }
  check_random(native(), problem(quartiles, R"("shape": [0, 3], "axes": [0])"));
  CHECK(plan(problem(R"("alg": "topk", "k": 0)", R"("shape": [0])"), native().target())
            .phases.empty());
}

TEST_CASE("a network of any size merges the extremes of many rounds") {
  for (const int k : {3, 11, 21}) {
    for (const int axis : {0, 1})
      check_random(generic_gpu(),
                   problem(fmt::format(R"("alg": "bottomk,argbottomk", "k": {})", k),
                           fmt::format(R"("shape": [61, 301], "axes": [{}])", axis)),
                   {.schedule = Schedule::select_network});
  }
}

TEST_CASE("every real type is right") {
  std::size_t turn = 0;
  for (const Type type : real_types()) {
    for (const std::string_view alg :
         {R"("alg": "median")", R"("alg": "bottomk,argbottomk", "k": 40)"}) {
      for (const Way& way : selecting_ways()) {
        if (!full() && turn++ % 11 != 0) continue;
        const int length = way.pins.schedule ? 20000 : 42;
        check_random(way.engine,
                     problem(alg, fmt::format(R"("shape": [3, {}], "axes": [1], "src_type": "{}")",
                                              length, to_string(type))),
                     way.pins);
      }
    }
  }
}

TEST_CASE("no pattern of data gives a wrong result") {
  constexpr int count = 60000;
  const std::vector<std::function<Real(int)>> patterns{
      [](int i) { return i; },
      [](int i) { return -i; },
      [](int) { return 7; },
      [](int i) { return i % 2; },
      [](int i) { return i % 64 - 32; },
      [](int i) { return i < count / 2 ? -inf : inf; },
      [](int i) { return i == 777 ? NAN : std::ldexp(i % 3 - 1, i % 200 - 100); }};
  for (const auto& pattern : patterns) {
    Values values(count);
    for (int i = 0; i < count; ++i) values[static_cast<std::size_t>(i)] = pattern(i);
    for (const Way& way : selecting_ways()) {
      if (!way.pins.schedule) continue;
      for (const std::string_view alg : {quartiles, top})
        check_data(way, problem(alg, R"("shape": [60000])"), values);
    }
  }
}

TEST_CASE("a sample that misleads costs passes, and not the result") {
  constexpr std::uint32_t count = 1 << 17;
  for (const Way& way : selecting_ways()) {
    if (!way.pins.schedule) continue;
    for (const std::string_view alg : {quartiles, top}) {
      const ReductionDesc desc = problem(alg, R"("shape": [131072])");
      REQUIRE(way.engine.create(desc, way.pins).source().find("0x85ebca6bU") != std::string::npos);
      // Every place that a sample of any size would take holds a decoy.
      for (const Real decoy : {-1e9L, 1e9L}) {
        Values values = ramp(count);
        for (std::uint32_t bits = 5; bits <= 12; ++bits) {
          for (std::uint32_t step = 0; step < 1U << bits; ++step) {
            std::uint32_t hash = step * 0x9e3779b1U + 0x7f4a7c15U;
            hash = (hash ^ hash >> 15) * 0x85ebca6bU;
            values[(step << (32 - bits) | (hash ^ hash >> 13) >> bits) >> 15] = decoy;
          }
        }
        check_data(way, desc, values);
      }
    }
  }
}

TEST_CASE("k may exceed a team's pool, and q a launch") {
  for (const Engine& engine : engines()) {
    for (const int length : {4100, 90000})
      check_random(engine, problem(R"("alg": "topk,argtopk", "k": 4096)",
                                   fmt::format(R"("shape": [2, {}], "axes": [1])", length)));
    for (const int length : {16, 700, 70001}) {
      ReductionDesc desc =
          problem(quartiles, fmt::format(R"("shape": [2, {}], "axes": [1])", length));
      desc.q = Quantiles::list({0.9, 0.1, 0.2, 0.29, 0.4, 0.5, 0.6, 0.7, 0.8, 0.999});
      check_random(engine, desc);
    }
  }
}

TEST_CASE("masks and skipped NaN leave too few elements, or none") {
  for (const Way& way : selecting_ways()) {
    const std::size_t length = way.pins.schedule ? 30000 : 12;
    Values values(3 * length, NAN);
    for (std::size_t i = 0; i < length; ++i)
      values[length + i] = i % 3 == 0 ? NAN : static_cast<Real>(i * 7919 % 1000);
    values[2 * length + 1] = values[2 * length + 9] = 4;
    for (const std::string_view alg : {quartiles, top})
      check_data(
          way,
          problem(alg, fmt::format(R"("shape": [3, {}], "axes": [1], "skip_nan": true)", length)),
          values);
  }
  check_random(
      native(),
      problem(top, R"("shape": [90, 7], "axes": [1], "where": {"shape": [7]}, "src_type": "s16")"));
}

TEST_CASE("views of any axes and strides are right, with indices in C order") {
  std::mt19937 random(22);
  for (int turn = 0; turn < (full() ? 200 : 24); ++turn) {
    ReductionDesc desc = random_view(random, Alg::argmax, Type::s8, 4, 30000);
    const std::int64_t outputs = checking::View::of(destination(desc)).count();
    if (outputs == 0) continue;
    desc.dst = {};
    desc.alg = Alg::argtopk;
    desc.k = std::min<std::int64_t>(checking::View::of(desc.src).count() / outputs, 3);
    check_random(turn % 2 == 0 ? native() : generic_gpu(), desc,
                 {.schedule = Schedule::select_teams, .index_bits = 64});
  }
}

TEST_CASE("a selection takes a map and post-ops") {
  const ReductionDesc desc = problem(
      R"("alg": "topk,argtopk", "k": 2)",
      R"json("shape": [4], "map": "fabs(x - mid)", "params": {"mid": 1}, "dst_post_ops": [[{"alg": "add", "shape": [2]}], []])json");
  CHECK(results_for(native(), desc, {{-5, 1, 9, 2}, {10, 20}}) ==
        std::vector<Values>{{18, 26}, {2, 0}});
}

TEST_CASE("each segment, bag or bin has its own selection") {
  for (const Engine& engine : engines()) {
    for (const std::string_view alg : {quartiles, top}) {
      const ReductionDesc desc = problem(alg, R"("shape": [9000, 3], "segments": 1)");
      for (const Integers& offsets : offset_patterns(9000))
        check_case({engine}, with_segments(desc, offsets));
      if (!full() && (alg == top) == engine.target().cpu) continue;
      ReductionDesc keyed = desc;
      keyed.segments.reset();
      for (const Integers& keys : key_patterns(9000, 40))
        check_case({engine}, with_keys(keyed, keys, 40));
      check_case({engine}, with_indices(desc, {0, 2, 2, 9}, {8999, 3, 3, 3, 0, 17, 5, 6, 4000}));
    }
  }
  const ReductionDesc bad = problem(quartiles, R"("shape": [4, 3], "segments": 2)");
  check_refused("segments[2]", [&] {
    std::array<float, 24> results{};
    native().create(bad).run({std::array<float, 12>{}, std::array{0, 3, 2}}, {results});
  });
}

TEST_CASE("extremes merge across pieces, and a quantile refuses to") {
  for (const std::size_t chunk : {36, 9000})
    check_in_chunks(problem(top, fmt::format(R"("shape": [{}, 3], "axes": [0])", chunk / 3)),
                    chunk);
  const ReductionDesc whole = problem(top, R"("shape": [6])");
  Partial first = native().partial(whole);
  Partial second = generic_gpu().partial(whole);
  first.add({.origin = {4}, .inputs = {{Type::f32, {2}}}}, {std::array{9.0F, 2.0F}});
  second.add({.origin = {1}, .inputs = {{Type::f32, {2}}}}, {std::array{2.0F, 5.0F}});
  first.merge({second.save()});
  std::array<float, 5> values{};
  std::array<std::int64_t, 5> indices{};
  first.finish({values, indices});
  CHECK(indices == std::array<std::int64_t, 5>{4, 2, 1, 5, -1});
  CHECK(values[3] == 2);
  CHECK(std::isnan(values[4]));
  ReductionDesc other = whole;
  other.k = 4;
  check_refused("cannot merge", [&] { first.merge(native().partial(other)); });
  check_refused("median has no partial result", [] {
    static_cast<void>(native().partial({.alg = Alg::median, .src = {Type::f32, {6}}}));
  });
}

TEST_CASE("quantiles of host memory go in tiles of outputs, or else in passes") {
  for (const std::size_t chunk : {40, 900}) {
    for (
        const char* keys :
        {R"("shape": [101, 5], "dst_shape": [1, 5], "where": {"shape": [101, 1]})",
         R"("shape": [4, 3, 25], "strides": [1, -4, 12], "offset": 8, "axes": [0, 2], "keepdims": true)"})
      check_in_chunks(problem(quartiles, keys), chunk);
  }
  for (const Type type : real_types())
    check_in_chunks({.alg = Alg::median, .src = {type, {100}}}, 16);
  for (const char* method : {"linear", "lower", "higher", "nearest", "midpoint"}) {
    ReductionDesc desc = problem(quartiles, R"("shape": [99])");
    desc.method = parse_quantile_method(method);
    check_in_chunks(desc, 16);
  }

  const auto median_of = [](const std::vector<float>& values, std::string_view keys) {
    std::array<float, 1> result{};
    native().stream(problem(R"("alg": "median", "shape": [4])", keys), {values}, {result}, {4});
    return result[0];
  };
  CHECK(std::isnan(median_of({1, NAN, -2, 5}, R"("skip_nan": false)")));
  CHECK(median_of({1, -NAN, -INFINITY, 5}, R"("skip_nan": true)") == 1);
  CHECK(std::isnan(median_of({NAN, NAN, NAN, NAN}, R"("skip_nan": true)")));
  check_refused("median over a map needs", [&] { median_of({1, 2, 3, 4}, R"("map": "-x")"); });
}

TEST_CASE("a selection's workspace does not spoil another reduction's") {
  const Engine engine = beside_native({.target = "generic-gpu"});
  const ReductionDesc desc = problem(top, R"("shape": [20000])");
  check_random(engine, desc,
               {.schedule = Schedule::select_teams, .global_acc = GlobalAcc::two_pass});
  engine.partial(desc).add({.inputs = {{Type::f32, {6}}}},
                           {std::array<float, 6>{1, 2, 3, 4, 5, 6}});
  check_random(engine, {.alg = Alg::sum, .src = {Type::s32, {90000, 9}}, .axes = {0}},
               {.global_acc = GlobalAcc::atomic});
}

TEST_CASE(
    "precompiling lists the kernels of any size, whose workspace is a quarter of the source") {
  std::mt19937 random(4);
  for (const char* name : {"generic-cpu", "generic-gpu", "nvidia:sm_90"}) {
    for (const std::string_view alg : {quartiles, top}) {
      Target target = parse_target(name);
      ReductionDesc desc =
          problem(alg, R"("shape": [null, null, null], "axes": [1], "src_type": "u8")");
      const std::vector<KernelConfig> any_size = candidates({.desc = desc}, target);
      for (int turn = 0; turn < 60; ++turn) {
        desc.src.shape = {one_of<std::int64_t>(random, {1, 7, 300}), 5 + (1LL << (random() % 34)),
                          one_of<std::int64_t>(random, {1, 41})};
        const std::vector<KernelConfig> one_size = candidates({.desc = desc}, target);
        target.compute_units = 1 << (random() % 9);
        const Plan planned = plan(desc, target);
        INFO(to_json({.desc = desc}));
        CHECK(planned.workspace_bytes <= buffer_bytes(desc.src) / 4 + (1 << 20));
        for (const Phase& phase : planned.phases) {
          const KernelConfig key = source_key(phase.config);
          CHECK(std::ranges::count(any_size, key) * std::ranges::count(one_size, key) == 1);
        }
      }
    }
  }
}

TEST_CASE("a bad q, method or k is refused by name") {
  const auto refused = [](std::string_view text, std::string_view keys) {
    check_refused(text, [&] { problem(keys, R"("shape": [9])"); });
  };
  refused("needs q", R"("alg": "quantile")");
  for (const char* q : {"-0.1", "[0.5, 50]", R"("nan")"})
    refused("use a number from 0 to 1", fmt::format(R"("alg": "quantile", "q": {})", q));
  refused("method 'hazen' is unknown", R"("alg": "quantile", "q": 1, "method": "hazen")");
  refused("q applies only", R"("alg": "median", "q": 0.5)");
  refused("needs k", R"("alg": "topk")");
  refused("k is -1", R"("alg": "topk", "k": -1)");
  refused("have only 9", R"("alg": "argbottomk", "k": 10)");
  refused("use 0 to 65536", R"("alg": "topk", "k": 65537)");
  refused("cannot hold every index", R"("alg": "topk,argtopk", "k": 1, "dst_type": "f8_e5m2")");
  refused("k applies only", R"("alg": "max", "k": 1)");
  refused("cannot share a pass", R"("alg": "topk,bottomk", "k": 1)");
  refused("cannot share a pass", R"("alg": "mean,median")");
  refused("no complex", R"("alg": "median", "src_type": "c64")");
}

}  // namespace
}  // namespace clfold::test::selections_test
