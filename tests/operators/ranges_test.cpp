// Results that fit, although the obvious way to them overflows, underflows or rounds them away.
#include <cmath>

#include "fixture.hpp"

namespace clfold::test::ranges_test {
namespace {

TEST_SUITE_BEGIN("ranges");

Values repeated(const Values& values, int times) {
  Values all;
  for (int i = 0; i < times; ++i) all.insert(all.end(), values.begin(), values.end());
  return all;
}

ReductionDesc whole(Alg alg, Type type, const Values& values) {
  return {.alg = alg, .src = {type, {std::ssize(values)}}};
}

void check_all_ways(Alg alg, const Values& values, Real expected, Real relative = 0) {
  check_every_way(whole(alg, Type::f32, values), values, {expected}, relative);
}

/// By the planner's own choice, which needs few kernels.
void check_planned(Alg alg, Type type, const Values& values, Real expected, Real relative = 0) {
  for (const Engine& engine : engines())
    check_values({engine}, whole(alg, type, values), encode(values, type), {expected}, relative);
}

TEST_CASE("the magnitude of the lowest integer saturates, for each signed type") {
  for (const Type type : {Type::s8, Type::s16, Type::s32, Type::s64}) {
    if (type != Type::s32 && !full()) continue;
    const Real lowest = checking::narrow(-inf, type);
    const ReductionDesc desc{.alg = Alg::absmax, .src = {type, {2, 2}}, .axes = {1}, .dst = {type}};
    check_every_way(desc, {lowest, 0, 2, -3}, {-lowest - 1, 3});
  }
}

TEST_CASE("a product neither overflows nor underflows on its way") {
  check_all_ways(Alg::mul, ramp(100), 0);
  check_all_ways(Alg::mul, repeated({1e3, 1e-3}, 32), 1, 1e-5L);
}

TEST_CASE("a product takes subnormals, and gives them" * doctest::skip(lesser_device())) {
  check_all_ways(Alg::mul, repeated({0x1p-3L, 1}, 46), 0x1p-138L);
  check_all_ways(Alg::mul, repeated({0x1p127L, 0x1p-149L, -0x1p22L}, 30), 1);
  Values subnormals_first(47, 0x1p-149L);
  subnormals_first.resize(47 + 55, 0x1p127L);
  check_all_ways(Alg::mul, subnormals_first, 0x1p-18L);
}

TEST_CASE("a product that does not fit, or has zeros and infinities, is as in IEEE arithmetic") {
  check_all_ways(Alg::mul, {0x1p64L, 0x1.8p63L}, 0x1.8p127L);
  check_all_ways(Alg::mul, {0x1p64L, 0x1p64L}, inf);
  check_all_ways(Alg::mul, Values(99, -1e30L), -inf);
  check_all_ways(Alg::mul, Values(99, -1e-30L), -0.0L);
  check_all_ways(Alg::mul, repeated({1e-30L, inf}, 50), inf);
  check_all_ways(Alg::mul, repeated({0, inf}, 50), NAN);
}

TEST_CASE("a standard deviation neither overflows nor underflows on its way") {
  check_all_ways(Alg::stddev, repeated({4e19L, 6e19L}, 50), 1e19L, 1e-5L);
  check_all_ways(Alg::stddev, repeated({4e-25L, 6e-25L}, 50), 1e-25L, 1e-5L);
  check_all_ways(Alg::stddev, repeated({3e38L, -3e38L}, 50), 3e38L, 1e-5L);
  check_all_ways(Alg::stddev, repeated({1e-30L, 2e30L}, 50), 1e30L, 1e-5L);
  check_all_ways(Alg::stddev, Values(100, 3e38L), 0);
  check_all_ways(Alg::stddev, repeated({1, inf}, 50), NAN);
  check_planned(Alg::stddev, Type::f32, repeated({4e19L, 6e19L}, 500), 1e19L, 1e-5L);
  check_planned(Alg::stddev, Type::f32, repeated({4e-25L, 6e-25L}, 500), 1e-25L, 1e-5L);
}

TEST_CASE("the largest term of a logsumexp does not swallow the others") {
  constexpr Real few_units = 0x1p-21L;
  for (const Real small : {-20.0L, -80.0L}) {
    check_all_ways(Alg::logsumexp, {0, small}, std::log1p(std::exp(small)), few_units);
    for (const std::size_t at : {0U, 57U, 99U}) {
      Values values(100, small);
      values[at] = 0;
      check_all_ways(Alg::logsumexp, values, std::log1p(99 * std::exp(small)), few_units);
    }
  }
  check_all_ways(Alg::logsumexp, Values(100, 0), std::log(100.0L), few_units);
  check_all_ways(Alg::logsumexp, {NAN, 0}, NAN);
  check_all_ways(Alg::logsumexp, repeated({-inf, inf, NAN, 1}, 25), NAN);
}

TEST_CASE("the same holds in f64" * doctest::skip(lesser_device())) {
  check_planned(Alg::mul, Type::f64, repeated({0x1p1000L, 0x1p1000L, 0x1p-1074L, 0x1p-926L}, 99),
                1);
  check_planned(Alg::stddev, Type::f64, repeated({4e200L, 6e200L}, 500), 1e200L, 1e-12L);
  check_planned(Alg::stddev, Type::f64, repeated({4e-200L, 6e-200L}, 500), 1e-200L, 1e-12L);
  check_planned(Alg::logsumexp, Type::f64, {0, -50}, std::exp(-50.0L), 0x1p-50L);
}

TEST_CASE("the same holds across pieces, and for keys with pins that ask for atomics") {
  const Values values{0x1p100L, 0x1p100L, 0x1p-100L, 0x1p-99L};
  const Bytes src = encode(values, Type::f32);
  ReductionDesc desc = whole(Alg::mul, Type::f32, values);
  Bytes result(4);
  native().stream(desc, {src}, {result}, {.chunk_bytes = 8}, {.global_acc = GlobalAcc::atomic});
  CHECK(decode(result, {}) == Values{2});
  desc.keys = {1};
  for (const Pins& pins :
       {Pins{.schedule = Schedule::bins}, Pins{.global_acc = GlobalAcc::atomic}}) {
    Bytes by_keys(4);
    native().create(desc, pins).run({src, Bytes(16)}, {by_keys});
    CHECK(by_keys == result);
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::ranges_test
