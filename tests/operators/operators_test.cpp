// Operators and types, against the reference and at their edges.
#include <cmath>

#include "fixture.hpp"

namespace clfold::test::operators_test {
namespace {

TEST_SUITE_BEGIN("operators");

/// Checks each way if full(), or else the one that `turn` picks.
void check_in_turn(
    Alg alg, Type type, std::size_t turn,
    const std::function<void(ReductionDesc&)>& change = [](ReductionDesc&) {}) {
  ReductionDesc any_schedule = problem_for_all(type, alg);
  change(any_schedule);
  std::vector<Way> all = ways(any_schedule, turn / 6);
  if (!full() && !all.empty()) all = {all[turn % all.size()]};
  for (const Way& way : all) {
    ReductionDesc desc = problem_for(*way.pins.schedule, type, alg);
    change(desc);
    check_random(way.engine, desc, way.pins);
  }
}

TEST_CASE("each operator is right for each type") {
  for (const Alg alg : folding_algs()) {
    SUBCASE(std::string(to_string(alg)).c_str()) {
      for (const Type type : real_types()) {
        // One or two types for each operator, and so two or three operators for each type.
        if ((static_cast<int>(alg) + static_cast<int>(type)) % 11 != 0 && !full()) continue;
        check_in_turn(alg, type,
                      static_cast<std::size_t>(alg) * 5 + static_cast<std::size_t>(type) / 4);
      }
    }
  }
}

TEST_CASE("norms take any p and eps, and variance a correction") {
  std::size_t turn = 0;
  for (const Alg alg :
       {Alg::norm_lp_max, Alg::norm_lp_sum, Alg::norm_lp_power_p_max, Alg::norm_lp_power_p_sum}) {
    for (const double p : {1.0, 2.5}) {
      for (const double eps : {0.5, 1e5}) {
        check_in_turn(alg, Type::f32, turn, [&](ReductionDesc& desc) {
          desc.p = p;
          desc.eps = eps;
        });
      }
      ++turn;
    }
  }
  check_in_turn(Alg::variance, Type::f64, 0, [](ReductionDesc& desc) { desc.correction = 1; });
}

TEST_CASE("skip_nan leaves NaN out of the result and the count") {
  std::size_t turn = 0;
  for (const Alg alg : folding_algs()) {
    const bool chosen =
        alg == Alg::mean || alg == Alg::argmax || alg == Alg::stddev || alg == Alg::dot;
    if (!chosen && !full()) continue;
    check_in_turn(alg, Type::f32, turn++, [](ReductionDesc& desc) { desc.skip_nan = true; });
  }
  const Bytes src = encode({NAN, NAN, NAN, -inf}, Type::f32);
  ReductionDesc desc{.alg = Alg::max, .src = {Type::f32, {2, 2}}, .axes = {1}, .skip_nan = true};
  check_values({native()}, desc, src, {NAN, -inf});
  desc.alg = Alg::argmax;
  check_values({native()}, desc, src, {-1, 1});
}

/// Reduces nothing, so that each value only goes through the one conversion.
void check_conversion(Type from, Type to, const Values& values) {
  const Bytes src = encode(values, from);
  const ReductionDesc desc{
      .alg = Alg::max, .src = {from, {std::ssize(values)}}, .axes = Axes::none(), .dst = {to}};
  Values expected = decode(src, desc.src);
  for (Real& value : expected) value = checking::narrow(value, to);
  check_values({native(), {.vect_size = 1}}, desc, src, expected);
}

TEST_CASE("narrowing rounds once to nearest even, saturates, and turns NaN to 0") {
  Values values{0.5,   1.5,     2.5,    127.5,  255.5,    65519,
                65520, 3.4e38L, 1e300L, 1e-40L, 0x1p-25L, 0x1.00000001p-25L,
                inf,   NAN};
  for (const int bits : {8, 11, 24}) {  // just above a tie, which rounding twice takes for a tie
    values.push_back(1 + std::ldexp(1.0L, -bits) + 0x1p-40L);
    values.push_back(0x1p62L + std::ldexp(1.0L, 62 - bits) + 1);
  }
  for (const Real limit : {0x1p15L, 0x1p31L, 0x1p32L, 0x1p63L, 0x1p64L}) {
    values.insert(values.end(), {limit - 1, limit, limit + 1});
  }
  for (std::size_t i = values.size(); i-- > 0;) values.push_back(-values[i]);
  for (const Type to : real_types()) {
    for (const Type from : {Type::f64, Type::f32, Type::s64, Type::u64}) {
      const bool rounds_twice = from == Type::s64 && size_of(to) == 2;
      const bool wide = from == Type::f32 && (to == Type::s32 || to == Type::u64);
      if (full() || from == Type::f64 || rounds_twice || wide) check_conversion(from, to, values);
    }
  }
}

TEST_CASE("absmax of the lowest integer fits its unsigned type, and NaN is not zero") {
  const ReductionDesc lowest{.alg = Alg::absmax, .src = {Type::s64, {2}}};
  CHECK(destination(lowest).type == Type::u64);
  check_values({native()}, lowest, encode({5, -0x1p63L}, Type::s64), {0x1p63L});
  const Reduction both = native().create({.alg = Alg::absmax,
                                          .src = {Type::f32, {3, 2}},
                                          .axes = {1},
                                          .more_outputs = {{Alg::count_nonzero}}});
  const std::vector<Bytes> results =
      checking::run_guarded(native(), both, {encode({-0.0L, -0.0L, 1, -inf, 0, NAN}, Type::f32)});
  const Values largest = decode(results[0], both.dst(0));
  CHECK((largest[0] == 0 && !std::signbit(largest[0]) && largest[1] == inf &&
         std::isnan(largest[2])));
  CHECK(decode(results[1], both.dst(1)) == Values{0, 2, 1});
}

TEST_CASE("skip_nan keeps an operator's own way with tiles that have no NaN") {
  Values values = ramp(5000);
  values[70] = values[4999] = NAN;
  check_values({native()}, {.alg = Alg::mean, .src = {Type::f32, {5000}}, .skip_nan = true},
               encode(values, Type::f32), {(4998 * 4999 / 2.0L - 70) / 4998}, 1e-6L);
}

TEST_CASE("any byte but zero is true") {
  const Bytes src{std::byte{2}, std::byte{0}, std::byte{255}};
  check_values({native()}, {.src = {Type::boolean, {3}}}, src, {2});
}

TEST_CASE("integer sums are exact in 64 bits, and wrap there") {
  check_values({native()}, {.src = {Type::s64, {2, 2}}, .axes = {1}},
               encode({0x1p62L + 1, 2, 0x1p63L - 1, 1}, Type::s64), {0x1p62L + 3, -0x1p63L});
}

TEST_CASE("the variance of wide integers is that of their nearest f64 values" *
          doctest::skip(lesser_device())) {
  const Bytes src = encode({0x1p60L + 1, 0x1p60L + 515}, Type::u64);
  check_values({native()}, {.alg = Alg::variance, .src = {Type::u64, {2}}}, src, {65536});
}

TEST_CASE("norms neither overflow nor underflow, for any p") {
  for (const double p : {2.0, 300.0}) {
    const Real root = std::pow(2.0L, 1 / static_cast<Real>(p));
    const Bytes src =
        encode({2e38L, 2e38L, 0x1p-140L, 0, 1e-30L, 1e-30L, 0, 0, inf, inf, inf, NAN}, Type::f32);
    check_values({native()},
                 {.alg = Alg::norm_lp_sum, .src = {Type::f32, {6, 2}}, .axes = {1}, .p = p}, src,
                 {2e38L * root, 0x1p-140L, 1e-30L * root, 0, inf, NAN}, 1e-6L);
  }
}

TEST_CASE("a p below 1 loses neither zeros, small values nor eps") {
  ReductionDesc desc{.alg = Alg::norm_lp_sum, .src = {Type::f32, {10000}}, .p = 0.1};
  const Way way{native(), {.vect_size = 1}};
  check_values(way, desc, encode(Values(10000, 0), Type::f32), {0});
  check_values(way, desc, encode(Values(10000, 1e-30L), Type::f32), {1e10}, 1e-4L);
  desc.src.shape = {1};
  desc.eps = 1e-5;
  check_values(way, desc, encode({1e-30L}, Type::f32), {std::pow(1.01e-3L, 10)}, 1e-4L);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::operators_test
