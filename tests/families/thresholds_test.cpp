// Finds the planner's thresholds by growing one extent until the plan changes, and checks the
// result on both sides of each. A new rule is thus tested without being named here.
#include <algorithm>
#include <set>

#include "fixture.hpp"

namespace clfold::test::thresholds_test {
namespace {

TEST_SUITE_BEGIN("thresholds");

constexpr std::int64_t grows = -1;

struct Family {
  Type type;
  std::vector<std::int64_t> shape;  ///< one extent `grows`
  std::vector<int> axes;
  std::int64_t most;

  [[nodiscard]] ReductionDesc at(std::int64_t extent) const {
    ReductionDesc desc{
        .alg = type == Type::u8 ? Alg::argmax : Alg::sum, .src = {type, shape}, .axes = Axes(axes)};
    std::ranges::replace(desc.src.shape, grows, extent);
    return desc;
  }
};

std::set<std::int64_t> both_sides(const Family& family, const Target& target) {
  const auto decisions = [&](std::int64_t extent) {
    const Phase phase = plan(family.at(extent), target).phases.front();
    return std::tuple(phase.config, phase.stacked_rows, phase.reasons);
  };
  // Every extent up to 300; beyond, multiples of 16, so that alignment does not hide the others.
  std::set<std::int64_t> extents;
  for (std::int64_t low = 1, high = 2; high <= family.most;
       low = high, high += high < 304 ? 1 : 16) {
    if (decisions(low) != decisions(high)) extents.insert({low, high});
  }
  return extents;
}

TEST_CASE("results are right on both sides of every threshold") {
  const std::vector<Family> families{
      {Type::s32, {grows}, {0}, 300000},           {Type::s32, {37, grows}, {1}, 20000},
      {Type::s32, {grows, 2048}, {1}, 2000},       {Type::s32, {700, grows}, {0}, 6000},
      {Type::s32, {40, grows}, {0}, 60000},        {Type::s32, {grows, 3}, {0}, 100000},
      {Type::s32, {grows, 64}, {0}, 10000},        {Type::s32, {30, 40, grows}, {0, 2}, 200},
      {Type::s32, {grows, 5, 8, 3}, {0, 2}, 2000}, {Type::u8, {37, grows}, {1}, 600},
      {Type::u8, {700, grows}, {0}, 300},
  };
  for (const Engine& engine : engines()) {
    std::size_t checked = 0;
    for (const Family& family : families) {
      for (const std::int64_t extent : both_sides(family, engine.target())) {
        check_random(engine, family.at(extent));
        ++checked;
      }
    }
    // A device with fewer merges has fewer thresholds.
    CHECK(checked > (lesser_device() ? 3 * families.size() : 50));
  }
}

TEST_CASE("float sums are right on both sides of each level of the cascade") {
  for (const std::int64_t steps : {31, 32, 33, 1023, 1024, 1025, 2100}) {
    const ReductionDesc desc{.src = {Type::f32, {steps}}};
    const Pins pins{
        .vect_size = 1, .full_unroll_factor = 1, .local_acc = 1, .global_acc = GlobalAcc::none};
    const auto count = static_cast<std::size_t>(steps);
    const std::int64_t total = steps * (steps + 1) / 2;
    for (const Engine& engine : engines()) {
      check_values({engine, pins}, desc, encode(ramp(count, 1), Type::f32),
                   {static_cast<Real>(total)});
    }
  }
}

TEST_CASE("f64 sums that many groups merge by atomics spread over slots") {
  check_random(generic_gpu(), {.src = {Type::f64, {1 << 19}}},
               {.global_acc = GlobalAcc::atomic, .threads_per_eu = 1024});
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::thresholds_test
