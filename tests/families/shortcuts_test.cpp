// The quick ways that some types and widths take give the results of the general ones.
#include <cmath>
#include <set>

#include "fixture.hpp"

namespace clfold::test::shortcuts_test {
namespace {

TEST_SUITE_BEGIN("shortcuts");

TEST_CASE("rows of every short width are right, dense or apart") {
  for (const Engine& engine : engines()) {
    for (const auto& [alg, type] :
         {std::pair(Alg::argmin, Type::s8), {Alg::variance, Type::bf16}}) {
      for (std::int64_t width = 1; width < 460; width += width < 36 ? 1 : 59) {
        check_random(engine, {.alg = alg, .src = {type, {301, width}}, .axes = {1}});
        check_random(engine,
                     {.alg = alg, .src = {type, {77, width}, {width + 1, 1}, 3}, .axes = {1}});
      }
      const ReductionDesc sliced{
          .alg = alg, .src = {type, {3, 2001, 7}, {14021, 7, 1}, 7}, .axes = {2}};
      CHECK(to_string(engine.plan(sliced).phases[0].config.schedule).starts_with("short_rows"));
      check_random(engine, sliced);
    }
  }
}

TEST_CASE("columns that are read by unaligned vectors are right, in one run or several") {
  for (const Engine& engine : engines()) {
    for (const std::int64_t width : {17, 31, 33, 255, 257, 1025}) {
      for (const std::int64_t runs : {1, 5}) {
        const TensorDesc src{Type::u8, {runs, 43, width}, {44 * (width + 2), width + 2, 1}, 1};
        const ReductionDesc desc{.alg = Alg::argmax, .src = src, .axes = {1}};
        CHECK(engine.plan(desc).phases[0].config.load == Load::unaligned);
        CHECK(engine.plan(desc).phases[0].config.vect_size > 1);
        check_random(engine, desc);
      }
    }
  }
}

TEST_CASE("short columns are right wherever their vectors start and end") {
  const Pins pins{.schedule = Schedule::short_columns};
  std::set<Load> loads;
  for (const Alg alg : {Alg::max, Alg::argmax}) {
    for (const std::int64_t width : {3, 16, 17, 22, 48, 531}) {
      for (const std::int64_t rows : {1, 3, 4, 10}) {
        // The destination starts on a vector, and then within one.
        const ReductionDesc desc{.alg = alg,
                                 .src = {Type::u8, {37, rows, width}},
                                 .axes = {1},
                                 .dst = {.offset = rows % 2}};
        loads.insert(generic_gpu().plan(desc, pins).phases[0].config.load);
        check_random(generic_gpu(), desc, pins);
        if (!native().target().cpu) check_random(native(), desc, pins);
      }
    }
  }
  CHECK(loads == std::set{Load::aligned, Load::unaligned, Load::apart});
}

TEST_CASE("batches of narrow matrices that are read by the word are right") {
  const Engine& engine = native().target().cpu ? generic_gpu() : native();
  for (const std::int64_t width : {4, 12}) {
    const ReductionDesc desc{.src = {Type::s8, {9, 301, width}}, .axes = {1}};
    CHECK(engine.plan(desc).phases[0].config.vect_size == 4);
    check_random(engine, desc);
  }
}

TEST_CASE("norms that need no scale are right at the ends of their types") {
  for (const auto& [type, x] :
       {std::pair(Type::f16, 65504.0L), {Type::f16, 0x1p-24L}, {Type::s8, -128}, {Type::u8, 255}}) {
    const ReductionDesc desc{
        .alg = Alg::norm_lp_sum, .src = {type, {4096}}, .dst = {.type = Type::f32}};
    for (const Engine& engine : engines())
      check_values({engine}, desc, encode(Values(4096, x), type), {64 * std::abs(x)}, 1e-6L);
  }
}

TEST_CASE("narrow integers tie at their extremes, forwards and backwards") {
  for (const auto& [type, low, high] :
       {std::tuple<Type, Real, Real>(Type::s16, -32768, 32767), {Type::u8, 0, 255}}) {
    Values values(1000, low);
    values[333] = values[334] = values[700] = high;
    const Bytes src = encode(values, type);
    for (const Engine& engine : engines()) {
      const Way way{engine, {.global_acc = GlobalAcc::none}};
      check_values(way, {.alg = Alg::argmax, .src = {type, {1000}}}, src, {333});
      check_values(way, {.alg = Alg::argmax, .src = {type, {1000}, {-1}, 999}}, src, {299});
      check_values(way, {.alg = Alg::argmax, .src = {type, {300}}}, src, {0});
      check_values(way, {.alg = Alg::argmax, .src = {type, {5, 192}, {200, 1}}}, src, {325});
      check_values(way, {.alg = Alg::argmax, .src = {type, {5, 192}, {200, -1}, 191}}, src, {249});
    }
  }
}

TEST_CASE("the variance of bytes is exact where count * squares needs over 64 bits") {
  const std::int64_t copies = 1 << 16;
  Values values(1024, 255);
  for (const Real odd : {255, 254, 0}) {
    for (std::size_t i = 0; i < (odd == 0 ? 512 : 1); ++i) values[i] = odd;
    const Real share = odd == 0 ? 0.5L : 1.0L / 1024;
    check_values({native()}, {.alg = Alg::variance, .src = {Type::u8, {copies, 1024}, {0, 1}}},
                 encode(values, Type::u8), {(255 - odd) * (255 - odd) * share * (1 - share)});
  }
}

TEST_CASE("a mean that a float can hold is exact, whatever the count") {
  for (const Engine& engine : engines()) {
    for (std::int64_t count = 1; count < 200; ++count) {
      const ReductionDesc desc{
          .alg = Alg::mean, .src = {Type::f32, {4, count}, {1, 0}}, .axes = {1}};
      const Values values{1, -7, 0x3p-149L, inf};
      check_values({engine}, desc, encode(values, Type::f32), values);
    }
  }
}

TEST_CASE("logsumexp is accurate over the whole range of exponents") {
  Values pairs;
  Values expected;
  for (int step = 0; step <= 1600; ++step) {
    pairs.insert(pairs.end(), {1, 1 - step / 16.0L});
    expected.push_back(1 + std::log1p(std::exp(-step / 16.0L)));
  }
  for (const Engine& engine : engines()) {
    check_values({engine}, {.alg = Alg::logsumexp, .src = {Type::f32, {1601, 2}}, .axes = {1}},
                 encode(pairs, Type::f32), expected, 4e-7L);
  }
}

TEST_CASE("so is that of f64, and of integers" * doctest::skip(lesser_device())) {
  constexpr std::int64_t rows = 700;
  constexpr std::int64_t width = 64;
  for (const Type type : {Type::f64, Type::s8, Type::s32}) {
    // A row has a 0, a second largest element, and others that lie from 0 to 69 below that.
    const Real unit = type == Type::f64 ? 1.03125L : 1;
    Values src;
    Values expected;
    for (std::int64_t row = 0; row < rows; ++row) {
      const Real second =
          -unit * static_cast<Real>(type == Type::s8 ? row / 70 * 6 : row - row % 70);
      Values elements(width, second - unit * static_cast<Real>(row % 70));
      elements[static_cast<std::size_t>(row % 8)] = 0;
      elements[static_cast<std::size_t>(8 + row % 31)] = second;
      elements[static_cast<std::size_t>(40 + row % 24)] = checking::narrow(-inf, type);
      Real sum = 0;
      for (const Real x : elements) sum += x == 0 ? 0 : std::exp(x);
      expected.push_back(std::log1p(sum + static_cast<Real>(std::ranges::count(elements, 0) - 1)));
      src.insert(src.end(), elements.begin(), elements.end());
    }
    check_values({native()}, {.alg = Alg::logsumexp, .src = {type, {rows, width}}, .axes = {1}},
                 encode(src, type), expected, 0x1p-49L);
  }
  check_values({native()}, {.alg = Alg::logsumexp, .src = {Type::f64, {4, 2}}, .axes = {1}},
               encode({inf, inf, -inf, -inf, NAN, 1, 0, -800}, Type::f64), {inf, -inf, NAN, 0});
}

TEST_CASE("lanes do not share an operator's private array") {
  const Operator pick("pick", R"(
typedef int pick_state;
int pick_identity(void) { return 0; }
int pick_map(value_t x, long index) { int d[3] = {x, x * x, x + 7}; return d[(uint)x % 3]; }
int pick_combine(int a, int b) { return a + b; }
result_t pick_finish(int s, long count) { return s; })");
  const auto picked = [](int x) {
    return std::array{x, x * x, x + 7}.at(static_cast<std::size_t>(x % 3));
  };
  for (const int axis : {0, 1}) {
    Values expected(axis == 0 ? 50 : 11);
    for (int i = 0; i < 11 * 50; ++i)
      expected[static_cast<std::size_t>(axis == 0 ? i % 50 : i / 50)] += picked(i);
    check_values({native()}, {.alg = pick, .src = {Type::s32, {11, 50}}, .axes = {axis}},
                 encode(ramp(550), Type::s32), expected);
  }
}

TEST_CASE("the planner leaves a quick way that the pins or 32 bits do not allow") {
  const Target gpu = parse_target("nvidia:sm_90");
  const ReductionDesc rows{.src = {Type::f32, {100000, 101}}, .axes = {1}};
  CHECK(plan(rows, gpu).phases[0].config.schedule == Schedule::short_rows);
  for (const Pins& pins : {Pins{.group_size = 512}, Pins{.group_size = 2, .vect_size = 1}})
    CHECK(plan(rows, gpu, pins).phases[0].config.schedule == Schedule::rows);
  const ReductionDesc padded{
      .alg = Alg::max, .src = {Type::u8, {90000000, 129, 17}, {0, 17, 1}}, .axes = {1}};
  CHECK(plan(padded, gpu).phases[0].config.vect_size == 1);
}

TEST_CASE("an architecture changes only the launch, and a vendor the kernel too") {
  const ReductionDesc desc{.src = {Type::u8, {1 << 20, 1024}}, .axes = {1}};
  const auto key = [](const ReductionDesc& problem, const char* target) {
    return plan(problem, parse_target(target)).phases[0].config;
  };
  KernelConfig older = key(desc, "nvidia:sm_80");
  CHECK(older.local_acc == key(desc, "amd:gfx1030").local_acc);
  CHECK(older.local_acc > key(desc, "nvidia:sm_90").local_acc);
  older.local_acc = key(desc, "nvidia:sm_90").local_acc;
  CHECK(older == key(desc, "nvidia:sm_90"));
  const ReductionDesc columns{.src = {Type::f32, {8192, 8192}}, .axes = {0}};
  CHECK(key(columns, "nvidia:sm_80") == key(columns, "nvidia:sm_90"));
  CHECK(key(columns, "nvidia:sm_80").full_unroll_factor >
        key(columns, "generic-gpu").full_unroll_factor);
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::shortcuts_test
