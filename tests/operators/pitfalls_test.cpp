// Kinds of fault that users of other libraries have reported, each on every schedule that can meet
// it. The ones that need gigabytes are in huge_test.cpp.
#include <cmath>

#include "fixture.hpp"

namespace clfold::test::pitfalls_test {
namespace {

TEST_SUITE_BEGIN("pitfalls");

ReductionDesc whole(Alg alg, Type type, std::int64_t count) {
  return {.alg = alg, .src = {type, {count}}};
}

/// `count` of `background`, with `value` in a few places that include `first`.
Values planted(std::size_t count, Real background, Real value, std::size_t first) {
  Values values(count, background);
  for (std::size_t at = first; at < count; at += 1 + count / 3) values[at] = value;
  return values;
}

TEST_CASE("NaN is not dropped") {
  check_every_way(whole(Alg::max, Type::f64, 10), Values(10, NAN), {NAN});
  for (const std::size_t at : {0U, 777U, 4098U}) {
    check_every_way(whole(Alg::max, Type::f32, 4099), planted(4099, inf, -NAN, at), {NAN});
    check_every_way(whole(Alg::argmax, Type::f32, 4099), planted(4099, inf, NAN, at),
                    {static_cast<Real>(at)});
  }
}

TEST_CASE("atomic minima and maxima keep NaN, infinities and the sign of zero" *
          doctest::skip(lesser_device())) {
  for (const Real sign : {1, -1}) {
    const ReductionDesc desc = whole(sign > 0 ? Alg::max : Alg::min, Type::f32, 4099);
    for (const Engine& engine : engines()) {
      const Way way{engine, {.global_acc = GlobalAcc::atomic}};
      check_values(way, desc, encode(planted(4099, 1, NAN, 4000), Type::f32), {NAN});
      check_values(way, desc, encode(planted(4099, -sign * 0, sign * 0, 4000), Type::f32),
                   {sign * 0});
      check_values(way, desc, encode(Values(4099, -sign * inf), Type::f32), {-sign * inf});
    }
  }
}

TEST_CASE("infinity is a value, not the identity") {
  check_every_way(whole(Alg::argmax, Type::f32, 10), Values(10, -inf), {0});
  check_every_way(whole(Alg::argmax, Type::f32, 4099), Values(4099, -inf), {0});
  check_every_way(whole(Alg::argmin, Type::f32, 10), Values(10, inf), {0});
  check_every_way(whole(Alg::argmin, Type::f32, 10), {3, 1, 1, NAN, 0, NAN, 0, 0, 0, 0}, {3});
}

TEST_CASE("the identity has the right sign") {
  check_every_way({.alg = Alg::max, .src = {Type::f32, {4, 4}}, .axes = {1}}, ramp(16, -0.0L, -1),
                  {-0.0L, -4, -8, -12});
}

TEST_CASE("ties go to the first") {
  check_every_way(whole(Alg::argmax, Type::f32, 4), {1, 5, 5, 2}, {1});
  check_every_way({.alg = Alg::argmax, .src = {Type::f32, {4099}, {-1}, 4098}}, Values(4099, 5),
                  {0});
}

TEST_CASE("indices count in the view, not in memory") {
  check_every_way({.alg = Alg::argmax, .src = {Type::f32, {14}, {2}}}, ramp(27), {13});
}

TEST_CASE("vectors are loaded from an offset view") {
  check_every_way({.alg = Alg::argmax, .src = {Type::f32, {1025}, {}, 1}}, ramp(1027), {1024});
}

TEST_CASE("a long f32 sum of constant data keeps its accuracy") {
  constexpr std::int64_t count = 1 << 25;
  const ReductionDesc desc{.src = {Type::f32, {count}, {0}}};
  for (const Engine& engine : engines()) {
    check_values({engine}, desc, encode({1}, Type::f32), {count});
    check_values({engine}, desc, encode({0.1F}, Type::f32), {count * Real{0.1F}}, 100 * 0x1p-23L);
  }
}

TEST_CASE("partial sums are not kept in f16") {
  check_every_way(whole(Alg::sum, Type::f16, 8),
                  {32000, 32000, 32000, 32000, -32000, -32000, -32000, -32000}, {0});
}

TEST_CASE("atomics are not in the narrow type") {
  const ReductionDesc desc = whole(Alg::sum, Type::bf16, 4096);
  check_every_way(desc, Values(4096, 1), {4096});
  check_values({native(), {.global_acc = GlobalAcc::atomic}}, desc,
               encode(Values(4096, 1), Type::bf16), {4096});
}

TEST_CASE("subnormals count" * doctest::skip(lesser_device())) {
  const Bytes src = encode(Values(4096, 0x1p-149L), Type::f32);
  check_values({native(), {.global_acc = GlobalAcc::atomic}}, whole(Alg::sum, Type::f32, 4096), src,
               {0x1p-137L});
}

TEST_CASE("an integer mean does not overflow") {
  check_every_way({.alg = Alg::mean, .src = {Type::s32, {2}}, .dst = {Type::s32}},
                  {2147483647, 2147483647}, {2147483647});
}

TEST_CASE("nothing to fold gives the identity") {
  check_every_way(whole(Alg::sum, Type::f32, 0), {}, {0});
  const std::vector<std::pair<Alg, Real>> results{
      {Alg::mul, 1},        {Alg::any, 0},           {Alg::all, 1},          {Alg::mean, NAN},
      {Alg::variance, NAN}, {Alg::count_nonzero, 0}, {Alg::logsumexp, -inf}, {Alg::norm_lp_sum, 0}};
  for (const auto& [alg, result] : results) {
    check_values({native()}, {.alg = alg, .src = {Type::f32, {2, 0}}, .axes = {1}}, {},
                 {result, result});
  }
  check_refused("axis 0 of shape [0] is empty", [] { destination(whole(Alg::min, Type::f32, 0)); });
  check_refused("argmax needs at least one", [] { destination(whole(Alg::argmax, Type::f32, 0)); });
}

TEST_CASE("a negative stride") {
  Values expected = ramp(16, 8381440 + 16384.0L * 1024, 1024);
  for (const Real value : ramp(16, 8381440, 1024)) expected.push_back(value);
  const ReductionDesc desc{.src = {Type::s32, {2, 1024, 16}, {-16384, 16, 1}, 16384}, .axes = {1}};
  check_every_way(desc, ramp(32768, 1), expected);
}

TEST_CASE("a zero stride") {
  check_every_way({.src = {Type::f32, {3, 4}, {1, 0}}, .axes = {1}}, {1, 2, 3}, {4, 8, 12});
}

// Every check starts from a poisoned destination, and fails if a byte between its elements changes.
TEST_CASE("the destination's stride is kept to, and what it held does not matter") {
  check_every_way({.src = {Type::f32, {3, 5}}, .axes = {0}, .dst = {.strides = {3}, .offset = 1}},
                  ramp(15), {15, 18, 21, 24, 27});
  check_every_way(whole(Alg::sum, Type::f32, 4096), Values(4096, 1), {4096});
}

TEST_CASE("variance does not cancel") {
  check_every_way({.alg = Alg::variance, .src = {Type::f32, {2}}, .correction = 1},
                  {2281.5, 2281.25}, {0.03125});
  for (const Engine& engine : engines()) {
    check_values({engine}, {.alg = Alg::stddev, .src = {Type::f32, {2}}},
                 encode({2281.5, 2281.25}, Type::f32), {0.125});
  }
  Values values;  // a mean of a million standard deviations
  for (std::size_t i = 0; i < 100000; ++i)
    values.push_back(i * 7 % 10 < 5 ? 1000001.0625 : 999999.0625);
  check_every_way(whole(Alg::variance, Type::f32, 100000), values, {1}, 1e-4L);
  check_every_way(whole(Alg::variance, Type::f32, 100), Values(100, 3e38L), {0});
  check_every_way(whole(Alg::variance, Type::f32, 100), planted(100, 1, inf, 99), {NAN});
}

TEST_CASE("logsumexp meets no inf - inf") {
  check_every_way(whole(Alg::logsumexp, Type::f32, 5), Values(5, -inf), {-inf});
  check_every_way(whole(Alg::logsumexp, Type::f32, 5), {1, inf, -inf, inf, 1}, {inf});
}

TEST_CASE("squares do not overflow") {
  check_every_way(whole(Alg::norm_lp_sum, Type::f32, 3), {1e20L, 1, 1}, {1e20L}, 0x1p-22L);
}

TEST_CASE("a product that meets NaN under atomics ends") {
  const Bytes src = encode(planted(100000, 1, NAN, 3), Type::f32);
  for (const Engine& engine : engines()) {
    check_values({engine, {.global_acc = GlobalAcc::atomic}}, whole(Alg::mul, Type::f32, 100000),
                 src, {NAN});
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::pitfalls_test
