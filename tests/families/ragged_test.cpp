// Segments, gathers and keys against the host reference. Most problems share a few kernels.
#include <algorithm>
#include <cmath>

#include "ragged_cases.hpp"

namespace clfold::test::ragged_test {
namespace {

TEST_SUITE_BEGIN("ragged");

/// Depends on the index and the count, and merges by a plain operation in a type of its own.
const Operator checksum("checksum", R"(
  #define checksum_MERGE sum
  typedef struct { ulong plain, weighted; } checksum_state;
  checksum_state checksum_identity(void) { return (checksum_state){0, 0}; }
  checksum_state checksum_map(value_t x, long index) {
    return (checksum_state){(ulong)x, (ulong)x * (ulong)index};
  }
  checksum_state checksum_combine(checksum_state a, checksum_state b) {
    return (checksum_state){a.plain + b.plain, a.weighted + b.weighted};
  }
  result_t checksum_finish(checksum_state s, long count) {
    return s.plain + 1000 * s.weighted + 1000000 * count;
  }
)");

Integers random_indices(std::int64_t count, std::int64_t limit) {
  return key_patterns(count, limit).front();
}

Values results_of(const Engine& engine, const RaggedCase& ragged, const Values& src,
                  std::size_t output = 0) {
  const Reduction reduction = engine.create(ragged.desc);
  const std::vector<Bytes> inputs = ragged.inputs({encode(src, ragged.desc.src.type)});
  return decode(checking::run_guarded(engine, reduction, inputs)[output], reduction.dst(output));
}

void check_segment_patterns(const Way& way, const ReductionDesc& desc) {
  for (const Integers& offsets : offset_patterns(desc.src.shape[0]))
    check_case(way, with_segments(desc, offsets));
}

void check_gather_patterns(const Way& way, const ReductionDesc& desc, std::int64_t count) {
  const Integers indices = random_indices(count, desc.src.shape[0]);
  for (const Integers& offsets : offset_patterns(count))
    check_case(way, with_indices(desc, offsets, indices));
}

void check_key_patterns(const Way& way, const ReductionDesc& desc, std::int64_t bins) {
  for (const Integers& keys : key_patterns(desc.src.shape[0], bins))
    check_case(way, with_keys(desc, keys, bins));
}

/// Has an index, a count, and a state that rounds.
ReductionDesc fused(TensorDesc src) {
  return {.alg = Alg::argmax, .src = std::move(src), .more_outputs = {{Alg::mean}}};
}

TEST_CASE("segments of any mix of lengths are right, along rows and across columns") {
  for (const Engine& engine : engines()) {
    check_segment_patterns({engine}, {.src = {Type::f32, {70001}}});
    check_segment_patterns({engine}, fused({Type::f32, {40000}, {}, 3}));
    check_segment_patterns({engine, {.threads_per_eu = 1}}, fused({Type::f32, {90000}}));
    for (const std::int64_t width : {4, 24, 136})
      check_segment_patterns({engine}, {.src = {Type::f32, {60000 / width + 2000, width}}});
  }
}

TEST_CASE("every schedule is right with each kind of list that it takes") {
  const ReductionDesc rows{.src = {Type::f32, {5000}}};
  const Integers offsets = offset_patterns(5000)[2];
  const std::vector<std::pair<Grouping, RaggedCase>> kinds{
      {Grouping::segments, with_segments(rows, offsets)},
      {Grouping::gathers, with_indices(rows, offsets, random_indices(5000, 5000))},
      {Grouping::keys, with_keys(rows, random_indices(5000, 20), 20)}};
  for (const Engine& engine : engines()) {
    for (const auto& [grouping, ragged] : kinds) {
      for (const Schedule schedule : schedules_for(grouping, engine.target()))
        check_case({engine, {.schedule = schedule}}, ragged);
    }
  }
}

TEST_CASE("gathers are right with and without the preload") {
  for (const Engine& engine : engines()) {
    ReductionDesc desc = fused({Type::f16, {300, 64}});
    desc.segments = {.type = Type::u64};
    desc.indices = {.type = Type::s64};
    check_gather_patterns({engine}, desc, 3000);
    check_gather_patterns({engine, {.preload = false}}, {.src = {Type::f32, {5000}}}, 30000);
  }
}

TEST_CASE("keys are right in private bins, in shared bins, in tables, and sorted") {
  for (const Engine& engine : engines()) {
    const ReductionDesc mean{.alg = Alg::mean, .src = {Type::f32, {50001}}};
    for (const std::int64_t bins : {1, 16, 900, 70000}) {
      check_key_patterns({engine}, mean, bins);
      check_key_patterns({engine}, fused(mean.src), bins);
    }
    check_key_patterns({engine}, {.alg = Alg::min, .src = {Type::s8, {3000, 2}}}, 700);
  }
  for (const Engine& engine : engines())
    check_key_patterns({engine}, {.alg = Alg::min, .src = {Type::s8, {2000, 37}}}, 11);
}

TEST_CASE("views, several inputs and strided destinations work with each kind of list") {
  const ReductionDesc desc{.alg = Alg::dot,
                           .src = {Type::s16, {2500, 3, 5}, {-20, 1, 4}, 50000},
                           .dst = {.strides = {1, 50, 200}, .offset = 2},
                           .more_inputs = {{Type::u8, {2500, 1, 1}}}};
  const Integers offsets{3, 3, 40, 2400, 2500};
  for (const Engine& engine : engines()) {
    check_case({engine}, with_segments(desc, offsets));
    if (!full()) continue;
    check_case({engine}, with_indices(desc, offsets, random_indices(2500, 2500)));
    check_case({engine}, with_keys(desc, random_indices(2500, 4), 4));
  }
}

TEST_CASE("a user's operator gets each segment's own index and count, or the row of a key") {
  const ReductionDesc desc{.alg = checksum, .src = {Type::s32, {5}}, .dst = {Type::s64}};
  const Values src{1, 2, 3, 4, 5};
  for (const Engine& engine : engines()) {
    CHECK(results_of(engine, with_segments(desc, {0, 2, 2, 5}), src) ==
          Values{2002003, 0, 3014012});
    CHECK(results_of(engine, with_keys(desc, {2, 0, 2, 2, 0}, 3), src) ==
          Values{2022007, 0, 3018008});
    if (!full()) continue;
    CHECK(results_of(engine, with_indices(desc, {0, 3, 4}, {4, 4, 0, 1}), src) ==
          Values{3007011, 1000002});
  }
}

TEST_CASE("an empty segment or bin gives the identity, and all-skipped gives NaN") {
  const ReductionDesc desc{.alg = Alg::min,
                           .src = {Type::f32, {3}},
                           .skip_nan = true,
                           .more_outputs = {{Alg::argmax}, {Alg::mean}}};
  const RaggedCase ragged = with_segments(desc, {0, 0, 1, 3});
  const Values src{NAN, NAN, 2};
  const Values least = results_of(native(), ragged, src);
  CHECK((least[0] == inf && std::isnan(least[1]) && least[2] == 2));
  CHECK(results_of(native(), ragged, src, 1) == Values{-1, -1, 1});
  CHECK(std::isnan(results_of(native(), ragged, src, 2)[0]));
  for (const Engine& engine : engines()) {
    const ReductionDesc narrow{.alg = Alg::min, .src = {Type::s8, {1, 2}}, .dst = {Type::s32}};
    CHECK(results_of(engine, with_keys(narrow, {1}, 2), {-5, 6}) == Values{127, 127, -5, 6});
    const ReductionDesc nothing{.src = {Type::f32, {0}}};
    CHECK(results_of(engine, with_segments(nothing, {0, 0, 0}), {}) == Values{0, 0});
    check_case({engine}, with_keys(fused({Type::f32, {0}}), {}, 3));
  }
}

TEST_CASE("a long sum of one value stays accurate in a segment and in a bin") {
  constexpr std::int64_t rows = 1 << 21;
  const Integers two_keys = key_patterns(rows, 2).front();
  Integers keys_in_turn(rows);  // no work-item keeps one to itself for long
  for (std::size_t i = 0; i < keys_in_turn.size(); ++i)
    keys_in_turn[i] = two_keys[i] + (i / 3000 % 2 == 0 ? 0 : 2);
  for (const Engine& engine : engines()) {
    const Bytes floats = encode(Values(rows, 0.1L), Type::f32);
    check_case({engine}, with_segments({.src = {Type::f32, {rows}}}, {0, rows}), {floats});
    const RaggedCase doubles = with_keys({.src = {Type::f64, {rows}}}, keys_in_turn, 4);
    const Bytes src = encode(Values(rows, 0.1L), Type::f64);
    check_case({engine}, doubles, {src});
    RaggedCase in_order = with_keys({.src = {Type::f32, {rows}}}, keys_in_turn, 4);
    in_order.desc.order = Order::deterministic;
    check_case({engine, {.threads_per_eu = 1}}, in_order, {floats});
    if (full()) check_case({engine, {.schedule = Schedule::bins}}, doubles, {src});
  }
}

TEST_CASE("deterministic sums by key take no atomics, and exact ones may") {
  ReductionDesc desc{.src = {Type::f32, {30000}}, .order = Order::deterministic, .keys = {{300}}};
  const Target target = parse_target("nvidia:sm_90");
  CHECK(plan(desc, target).phases.front().config.schedule == Schedule::tables);
  CHECK(plan(desc, target, {.global_acc = GlobalAcc::two_pass}).phases.front().config.schedule ==
        Schedule::sort);
  check_refused("deterministic", [&] { plan(desc, target, {.global_acc = GlobalAcc::atomic}); });
  check_key_patterns({generic_gpu()}, desc, 300);
  desc.keys->bins = 5000;
  CHECK(plan(desc, target).phases.front().config.schedule == Schedule::sort);
  check_refused("do not fit", [&] { plan(desc, target, {.schedule = Schedule::tables}); });
  desc.keys->bins = 300;
  desc.alg = Alg::max;
  CHECK(plan(desc, target).phases.front().config.schedule == Schedule::private_bins);
}

TEST_CASE(
    "a CPU sorts where tables would be too large, or would pass the driver's limit on loops") {
  Target target = parse_target("generic-cpu");
  const auto first = [&](std::int64_t bins) {
    return plan({.src = {Type::f32, {100000}}, .keys = {{bins}}}, target)
        .phases.front()
        .config.schedule;
  };
  CHECK(first(10000) == Schedule::tables_cpu);
  CHECK(first(50000000) == Schedule::sort);
  target.loop_limit = 65535;
  CHECK(first(10000) == Schedule::sort);
}

TEST_CASE("every operator works with each kind of list" * doctest::skip(!full())) {
  std::size_t turn = 0;
  for (const Alg alg : folding_algs()) {
    for (const Engine& engine : engines()) {
      for (const std::int64_t width : {1, 48}) {
        const Type type = real_types()[turn++ % real_types().size()];
        const ReductionDesc desc =
            with_inputs({.alg = alg, .src = {type, {9000, width}}, .skip_nan = turn % 5 == 0});
        const Pins pins{.index_bits = turn % 3 == 0 ? 64 : 32};
        const Integers offsets = offset_patterns(9000)[2];
        check_case({engine, pins}, with_segments(desc, offsets));
        check_case({engine, pins}, with_indices(desc, offsets, random_indices(9000, 9000)));
        const std::int64_t bins = turn % 7 < 4 ? 20 : 6000;
        check_case({engine, pins}, with_keys(desc, key_patterns(9000, bins)[1], bins));
      }
    }
  }
}

}  // namespace
}  // namespace clfold::test::ragged_test
