// Descriptors, nests and plans. None of this needs a device.
#include <set>
#include <unordered_set>

#include "fixture.hpp"
#include "targets/policy.hpp"

namespace clfold::test::planner_test {
namespace {

TEST_SUITE_BEGIN("planner");

Phase first_phase(const ReductionDesc& desc, std::string_view target = "nvidia:sm_90") {
  return plan(desc, parse_target(target)).phases.front();
}

TEST_CASE("destinations have NumPy's shapes and types") {
  using Shape = std::vector<std::int64_t>;
  const TensorDesc src{Type::u8, {2, 3, 4}};
  CHECK(destination({.src = src}).shape.empty());
  CHECK(destination({.src = src, .axes = Axes::none()}).shape == src.shape);
  CHECK(destination({.src = src, .axes = {-1, 0}}).shape == Shape{3});
  CHECK(destination({.src = src, .axes = {1}, .keepdims = true}).shape == Shape{2, 1, 4});
  const auto type = [](Alg alg, Type from) {
    return destination({.alg = alg, .src = {from, {1}}}).type;
  };
  CHECK(type(Alg::sum, Type::u8) == Type::u64);
  CHECK(type(Alg::mul, Type::s16) == Type::s64);
  CHECK(type(Alg::sum, Type::boolean) == Type::s64);
  CHECK(type(Alg::mean, Type::bf16) == Type::bf16);
  CHECK(type(Alg::norm_lp_sum, Type::s32) == Type::f64);
  CHECK(type(Alg::max, Type::s8) == Type::s8);
  CHECK(type(Alg::argmax, Type::f16) == Type::s64);
  CHECK(type(Alg::any, Type::f64) == Type::boolean);
  static_assert(!std::is_default_constructible_v<Axes>);
}

TEST_CASE("a bad descriptor is refused by name") {
  const auto refused = [](const ReductionDesc& desc, std::string_view text) {
    check_refused(text, [&] { destination(desc); });
  };
  const TensorDesc matrix{Type::f32, {4, 5}};
  constexpr std::int64_t huge = std::int64_t{1} << 62;
  refused({.src = matrix, .axes = {1, -1}}, "repeat axis 1");
  refused({.src = matrix, .axes = {2}}, "use -2 to 1");
  refused({.src = {Type::f32, {}}, .axes = {0}}, "rank 0");
  refused({.src = {Type::f32, std::vector<std::int64_t>(13, 1)}}, "rank 13; the limit is 12");
  refused({.src = {Type::f32, {4, -5}}}, "negative extent");
  refused({.src = {Type::f32, {huge, 0, 4}}}, "overflows 63 bits");
  refused({.src = {Type::f32, {4, 5}, {huge, 1}}}, "overflow 63 bits");
  refused({.src = {Type::f32, {4}, {}, huge}}, "overflow 63 bits");
  refused({.src = {Type::f32, {4, 5}, {1}}}, "one for each axis");
  refused({.src = {Type::f32, {4}, {-2}, 1}}, "at least 6");
  refused({.src = matrix, .axes = {0}, .dst = {.strides = {0}}}, "overlap");
  refused({.src = matrix, .axes = Axes::none(), .dst = {.strides = {4, 1}}}, "overlap");
  refused({.src = matrix, .p = 0}, "p is 0");
  refused({.src = matrix, .eps = -1}, "eps is -1");
  refused({.src = matrix, .correction = NAN}, "correction is nan");
  refused({.alg = static_cast<Alg>(99), .src = matrix}, "alg 99");
}

TEST_CASE("a parameter must fit the accumulator") {
  for (const double eps : {1e40, 1e-50}) {
    ReductionDesc desc{.alg = Alg::norm_lp_sum, .src = {Type::f32, {4}}, .eps = eps};
    check_refused("the f32 accumulator cannot hold", [&] { first_phase(desc); });
    desc.dst.type = Type::f64;
    CHECK(first_phase(desc).config.outputs[0].acc_type == Type::f64);
  }
}

TEST_CASE("destination strides are refused exactly when two elements meet") {
  for (std::int64_t a = 1; a <= 7; ++a) {
    for (std::int64_t b = 1; b <= 14; ++b) {
      const ReductionDesc desc{
          .src = {Type::u8, {3, 2, 2}}, .axes = Axes::none(), .dst = {.strides = {a, b, 5}}};
      std::set<std::int64_t> addresses;
      for (int i = 0; i < 12; ++i) addresses.insert(i / 4 * a + i / 2 % 2 * b + i % 2 * 5L);
      if (addresses.size() == 12) {
        CHECK_NOTHROW(destination(desc));
      } else {
        CHECK_THROWS_AS(destination(desc), Error);
      }
    }
  }
}

TEST_CASE("a nest drops unit axes, flips, sorts and merges") {
  const Nest nest =
      first_phase({.src = {Type::f32, {6, 1, 5, 4}, {-1, 99, 24, 6}, 5}, .axes = {2, 3}}).nest;
  REQUIRE(nest.kept.size() == 1);
  REQUIRE(nest.reduced.size() == 1);
  CHECK(nest.kept[0].src_stride == 1);
  CHECK(nest.kept[0].dst_strides[0] == -1);
  CHECK(nest.reduced[0].extent == 20);
  CHECK(nest.src_offset() == 0);
  CHECK(nest.dst_offsets[0] == 5);
}

TEST_CASE("the fastest axis picks the schedule") {
  const auto schedule = [](std::int64_t width, int axis, std::string_view target) {
    return first_phase({.src = {Type::f32, {9999, width}}, .axes = {axis}}, target).config.schedule;
  };
  CHECK(schedule(1024, 1, "generic-gpu") == Schedule::rows);
  CHECK(schedule(3, 1, "generic-gpu") == Schedule::short_rows);
  CHECK(schedule(3, 0, "generic-gpu") == Schedule::columns);
  CHECK(first_phase({.src = {Type::f32, {21, 263169}, {526338, 2}}, .axes = {0}}).config.schedule ==
        Schedule::short_columns);
  CHECK(schedule(3, 1, "generic-cpu") == Schedule::short_rows_cpu);
  CHECK(schedule(1024, 1, "generic-cpu") == Schedule::rows_cpu);
  CHECK(schedule(3, 0, "generic-cpu") == Schedule::columns_cpu);
}

TEST_CASE("groups merge by atomics where the state, the order and the target allow") {
  ReductionDesc desc{.src = {Type::f32, {1 << 24}}};
  CHECK(first_phase(desc).config.global_acc == GlobalAcc::atomic);
  CHECK(plan(desc, parse_target("nvidia:sm_90")).phases.size() == 1);
  CHECK(plan(desc, parse_target("generic-gpu")).phases.size() == 2);
  desc.order = Order::deterministic;
  CHECK(first_phase(desc).config.global_acc == GlobalAcc::ordered);
  desc.alg = Alg::max;
  CHECK(first_phase(desc).config.global_acc == GlobalAcc::atomic);
  desc.alg = Alg::variance;
  CHECK(first_phase(desc).config.global_acc == GlobalAcc::ordered);
}

TEST_CASE("an architecture takes the nearest earlier policy, and no other vendor's") {
  const auto policy = [](const char* name) { return to_string(policy_for(parse_target(name))); };
  CHECK(policy("nvidia:sm_100") == policy("nvidia:sm_90"));
  CHECK(policy("nvidia:sm_86") == policy("nvidia:sm_70"));
  CHECK(policy("nvidia:sm_90") != policy("nvidia:sm_70"));
  for (const char* name : {"generic-gpu", "amd:gfx90a", "intel"})
    CHECK(policy(name) == to_string(Policy()));
}

TEST_CASE("offsets are 64 bits wide only where they must be") {
  CHECK(first_phase({.src = {Type::u8, {3 << 29}}}).config.index_bits == 32);
  CHECK(first_phase({.src = {Type::u8, {(3 << 29) + 1}}}).config.index_bits == 64);
  CHECK(first_phase({.src = {Type::u8, {2}, {1LL << 32}}}).config.index_bits == 64);
  CHECK(first_phase({.src = {Type::u8, {2}, {}, 1LL << 40}}).config.index_bits == 32);
}

TEST_CASE("1,000 random shapes need at most 48 kernels, and a small workspace") {
  for (const char* name : {"generic-cpu", "generic-gpu", "nvidia:sm_90"}) {
    const Target target = parse_target(name);
    for (const auto& [alg, type] :
         {std::pair(Alg::sum, Type::f32), {Alg::argmax, Type::u8}, {Alg::variance, Type::bf16}}) {
      std::mt19937 random(4);
      std::unordered_set<KernelConfig> keys;
      std::size_t workspace = 0;
      for (int i = 0; i < 1000; ++i) {
        const Plan planned =
            plan(random_view(random, alg, type, i % 4 == 0 ? max_rank : 4, i % 2 == 0 ? 1e11 : 1e8),
                 target);
        workspace = std::max(workspace, planned.workspace_bytes);
        for (const Phase& phase : planned.phases) keys.insert(phase.config);
      }
      std::set<std::string> sources;
      for (const KernelConfig& key : keys) sources.insert(generate(key, target));
      INFO(std::string(name), " ", std::string(to_string(alg)));
      CHECK(sources.size() <= 48);
      CHECK(workspace <= 16 << 20);
    }
  }
}

TEST_CASE("a block of planes spans a vector, however narrow its lines are pinned") {
  const Target target = parse_target("generic-gpu");
  int stacked = 0;
  for (const std::int64_t run : {2, 3, 5, 11}) {
    for (std::int64_t pitch = run; pitch <= 2 * run; ++pitch) {
      for (const int lanes : {1, 2, 3, 16}) {
        const Pins pins{.schedule = Schedule::columns, .group_size = 64, .local_acc = 64 / lanes};
        const TensorDesc src{Type::u8, {64, 9, run}, {9 * pitch, pitch, 1}};
        const Phase phase = plan({.src = src, .axes = {0, 2}}, target, pins).phases.front();
        if (phase.stacked_rows == 1) continue;
        ++stacked;
        CHECK((phase.block_outputs - 1) * pitch + run >= phase.config.vect_size);
      }
    }
  }
  CHECK(stacked > 50);
}

TEST_CASE("names are read in any case, and in NumPy's spelling") {
  for (const Type type : all_types()) CHECK(parse_type(to_string(type)) == type);
  for (const Alg alg : all_algs()) CHECK(parse_alg(to_string(alg)) == alg);
  CHECK(parse_type("Float32") == Type::f32);
  CHECK(parse_alg("PROD") == Alg::mul);
  CHECK(parse_alg("var") == Alg::variance);
  check_refused("use one of: f16, bf16", [] { parse_type(""); });
  check_refused("generic-cpu", [] { parse_target("nvidia:sm_9x"); });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::planner_test
