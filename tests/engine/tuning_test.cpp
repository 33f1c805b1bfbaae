// What is found by timing is never asserted: these tests hold on any machine, at any load.
#include <algorithm>

#include "process.hpp"

namespace clfold::test::tuning_test {
namespace {

TEST_SUITE_BEGIN("tuning");

ReductionDesc rows_of(std::int64_t rows, std::int64_t width, Order order = Order::any) {
  return {.src = {Type::f32, {rows, width}}, .axes = {1}, .order = order};
}

Tuning tuned_to(int unroll, const ReductionDesc& desc = rows_of(40, 1024)) {
  return {{{native().device().name,
            native().target().name,
            {.desc = desc, .pins = {.full_unroll_factor = unroll}}}}};
}

int unroll_of(const Engine& engine, const ReductionDesc& desc, const Pins& pins = {}) {
  return engine.plan(desc, pins).phases.front().config.full_unroll_factor;
}

TEST_CASE("an entry applies to its class on its device, unless the call has pins") {
  const Engine engine = beside_native({.tuning = tuned_to(3)});
  CHECK(engine.create(rows_of(40, 1024)).plan().phases.front().config.full_unroll_factor == 3);
  check_random(engine, rows_of(63, 2000));
  CHECK(unroll_of(engine, rows_of(63, 2000)) == 3);
  CHECK(unroll_of(engine, {.src = {Type::f32, {5, 8, 1024}}, .axes = {2}}) == 3);
  for (const ReductionDesc& other :
       {rows_of(64, 1024), rows_of(40, 2048), rows_of(40, 1025),
        rows_of(40, 1024, Order::deterministic),
        ReductionDesc{.src = {Type::f32, {1024, 40}}, .axes = {0}},
        ReductionDesc{.src = {Type::s32, {40, 1024}}, .axes = {1}},
        ReductionDesc{.alg = Alg::mean, .src = {Type::f32, {40, 1024}}, .axes = {1}}}) {
    CHECK(unroll_of(engine, other) != 3);
  }
  CHECK(unroll_of(engine, rows_of(40, 1024), {.index_bits = 32}) != 3);

  Tuning elsewhere = tuned_to(3);
  elsewhere.entries[0].device = "another";
  std::string warning;
  const auto sink = [&](LogLevel, std::string_view line) { warning = line; };
  CHECK(unroll_of(beside_native({.log_sink = sink, .tuning = elsewhere}), rows_of(40, 1024)) != 3);
  CHECK(warning.find("no entry for the device") != std::string::npos);
  CHECK(unroll_of(beside_native({.tuning = tuned_to(1000)}), rows_of(40, 1024)) ==
        unroll_of(native(), rows_of(40, 1024)));
}

TEST_CASE("the default file leaves deterministic results alone, and one that is named does not") {
  const Scratch scratch;
  const CacheOptions cache{scratch.path(), 1 << 20};
  const ReductionDesc fixed = rows_of(40, 1024, Order::deterministic);
  Tuning tuning = tuned_to(3);
  tuning.merge(tuned_to(5, fixed));
  tuning.save(CacheFolder(cache).tuning_file());
  CHECK(unroll_of(beside_native({.cache = cache}), rows_of(40, 1024)) == 3);
  CHECK(unroll_of(beside_native({.cache = cache}), fixed) == unroll_of(native(), fixed));
  CHECK(unroll_of(beside_native({.cache = cache, .jit = false}), rows_of(40, 1024)) != 3);
  CHECK(unroll_of(beside_native({.cache = cache, .tuning = Tuning()}), rows_of(40, 1024)) != 3);

  const Words plan{"plan",   "--alg", "sum",     "--shape",      "40x1024",
                   "--axes", "1",     "--order", "deterministic"};
  const std::string file = CacheFolder(cache).tuning_file();
  CHECK(clfold(plan, {"CLFOLD_TUNING=" + file}).out.find("full_unroll_factor=5") !=
        std::string::npos);

  static_cast<void>(scratch.write("tuning.json", "{"));
  Words warnings;
  const Engine damaged =
      beside_native({.cache = cache, .log_sink = [&](LogLevel, std::string_view line) {
                       warnings.emplace_back(line);
                     }});
  CHECK(unroll_of(damaged, rows_of(40, 1024)) != 3);
  CHECK(warnings.size() == 1);
  CHECK(clfold(plan, {"CLFOLD_TUNING=" + file}).status == 2);
}

TEST_CASE("a bundle holds the entries of its problems, and their kernels") {
  const ReductionDesc desc{.src = {Type::s32, {1000}}};
  Tuning tuning = tuned_to(3, desc);
  tuning.entries[0].problem.pins.global_acc = GlobalAcc::none;
  tuning.merge(tuned_to(5));
  const Bundle bundle = precompile({{.desc = desc}}, {.tuning = tuning});
  CHECK(bundle.tuning().entries.size() == 1);
  const Engine engine =
      beside_native({.cache = {.max_bytes = 0}, .bundles = {bundle}, .jit = false});
  engine.preload();
  const std::uint64_t loaded = engine.stats().bundle_hits;
  CHECK(unroll_of(engine, desc) == 3);
  check_random(engine, desc);
  CHECK(engine.stats().bundle_hits == loaded);
}

TEST_CASE("a search keeps the problem's pins, and rejects a candidate that is wrong") {
  const Operator frail("frail", R"(
typedef long frail_state;
long frail_identity(void) { return 0; }
long frail_map(value_t x, long index) { return 1; }
long frail_combine(long a, long b) { return a + b; }
result_t frail_finish(long s, long count) { return s; }
long frail_absorb(long s, const value_t x[TILE], const long index[TILE]) { return s + (TILE == 4 ? 4 : 0); })");
  const Pins pins{.schedule = Schedule::columns,
                  .group_size = 16,
                  .full_unroll_factor = 4,
                  .tail_unroll_factor = 1,
                  .global_acc = GlobalAcc::none};
  Problem problem{.desc = {.alg = frail, .src = {Type::s32, {512, 16}}, .axes = {0}}, .pins = pins};
  problem.pins.vect_size = 4;
  problem.pins.full_unroll_factor.reset();
  std::vector<std::size_t> reports;
  const Tuning tuning = tune(generic_gpu(), {problem, problem},
                             {.seconds = 1000, .progress = [&](std::size_t done, std::size_t) {
                                reports.push_back(done);
                              }});
  REQUIRE(tuning.entries.size() == 1);
  const TuningEntry& entry = tuning.entries[0];
  CHECK(entry.rejected >= 2);
  CHECK(entry.candidates >= 2);
  CHECK(entry.microseconds <= entry.untuned_microseconds);
  CHECK(entry.problem.pins.group_size.value_or(16) == 16);
  CHECK(entry.problem.pins.fields().empty() == (entry.microseconds == entry.untuned_microseconds));
  CHECK(entry.problem.pins.full_unroll_factor.value_or(4) == 4);
  CHECK(std::ranges::is_sorted(reports));
  CHECK(reports.back() == 1000000);

  CHECK(tune(native(), {{.desc = rows_of(40, 1024)}}, {.seconds = 1e-9}).entries.at(0).candidates ==
        0);
  CHECK(tune(native(), {{.desc = rows_of(40, 1024)}}, {.seconds = 1e-9, .earlier = tuned_to(3)})
            .entries.at(0)
            .candidates == 1);
  check_refused("seconds is -1", [&] { tune(native(), {problem}, {.seconds = -1}); });
}

constexpr std::string_view version_1 = R"({"version": 1, "entries": [
  {"device": "A \"GPU\"", "target": "intel", "microseconds": 1.50, "untuned_microseconds": 2.00, "candidates": 9, "rejected": 1,
   "problem": {"name":"a","alg":"max","src_type":"u8","shape":[4,8],"axes":[0],"set":{"schedule":"columns","vect_size":4}}}
]}
)";

TEST_CASE("version 1 of the format opens whole, and mistakes in it are named") {
  const Tuning tuning = Tuning::from_json(version_1);
  CHECK(tuning.entries.at(0).problem.pins.vect_size == 4);
  CHECK(tuning.to_json() == version_1);
  CHECK(Tuning::from_json("\xef\xbb\xbf" + std::string(version_1)).to_json() == version_1);
  check_error(ErrorCode::unsupported, "version 2",
              [] { Tuning::from_json(R"({"version": 2, "new": 1})"); });
  check_refused("not a tuning file", [] { Tuning::from_file("bench/small.json"); });
  check_refused("entry 1: target is missing",
                [] { Tuning::from_json(R"({"version": 1, "entries": [{"device": "a"}]})"); });
  check_mutations(std::string(version_1.substr(13)), [](const std::string& rest) {
    Tuning().merge(Tuning::from_json(std::string(version_1.substr(0, 13)) + rest));
  });
}

TEST_CASE(
    "the tool adds to a tuning file, in place of the same class, and overwrites no other file") {
  const Scratch scratch;
  const std::string file = scratch.write("mine.json", version_1);
  const Words tune{"tune", "--alg",     "sum",  "--src-type", "s32", "--shape",
                   "1000", "--seconds", "0.01", "-o",         file};
  CHECK(clfold(tune).status == 0);
  CHECK(clfold(tune).status == 0);
  const Tuning tuning = Tuning::from_file(file);
  REQUIRE(tuning.entries.size() == 2);
  CHECK(tuning.entries[1].device == native().device().name);
  CHECK(tuning.entries[1].untuned_microseconds > 0);

  const std::string problems = scratch.write("problems.json", R"({"alg": "sum", "shape": [9]})");
  check_failure({"tune", problems, "-o", problems}, 2, "would replace the input");
  check_failure({"tune", "--alg", "sum", "--shape", "9", "-o", problems}, 2, "not a tuning file");
  check_failure({"tune", "--alg", "sum", "--shape", "null", "-o", file}, 2, "");
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::tuning_test
