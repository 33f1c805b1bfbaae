// Several inputs, and several results in one pass.
#include <algorithm>
#include <cmath>

#include "fixture.hpp"
#include "spy_driver.hpp"

namespace clfold::test::several_test {
namespace {

TEST_SUITE_BEGIN("several");

ReductionDesc fused(ReductionDesc desc, const std::vector<Alg>& algs) {
  desc.alg = algs.front();
  for (const Alg alg : std::span(algs).subspan(1)) desc.more_outputs.push_back({alg});
  return desc;
}

/// Calls check(way, descriptor) with a problem that suits each way.
void check_each_schedule(const std::function<ReductionDesc(ReductionDesc)>& change,
                         std::size_t turn) {
  for (const Way& way : ways(change(problem_for_all(Type::f32)), turn)) {
    check_random(way.engine, change(problem_for(*way.pins.schedule, Type::f32)), way.pins);
  }
}

TEST_CASE("fused operators are right on every schedule") {
  check_each_schedule(
      [](const ReductionDesc& desc) {
        return fused(desc, {Alg::argmin, Alg::mean, Alg::max});
      },
      2);
}

TEST_CASE("inputs of different types are right on every schedule") {
  check_each_schedule(
      [](ReductionDesc desc) {
        desc.alg = Alg::dot;
        desc.more_inputs = {{Type::s16, desc.src.shape, {}, 1}};
        desc.dst.type = Type::f32;
        return desc;
      },
      1);
}

TEST_CASE("seeded random views that broadcast") {
  std::mt19937 random(12);
  for (int i = 0; i < (full() ? 2000 : 60); ++i) {
    const ReductionDesc desc = random_view(random, Alg::dot, Type::s32, full() ? 5 : 3, 1e5);
    for (const Engine& engine : engines())
      check_random(engine, desc, full() ? Pins() : Pins{.global_acc = GlobalAcc::none});
  }
}

TEST_CASE("inputs broadcast as in NumPy, and may be one buffer") {
  const ReductionDesc outer{.alg = Alg::dot,
                            .src = {Type::s32, {2, 1}},
                            .axes = Axes::none(),
                            .more_inputs = {{Type::s32, {3}}}};
  CHECK(destination(outer).shape == std::vector<std::int64_t>{2, 3});
  const std::vector<std::int32_t> values{1, 2, 3};
  std::vector<std::int64_t> products(6);
  native().create(outer).run({values, values}, {products});
  CHECK(products == std::vector<std::int64_t>{1, 2, 3, 2, 4, 6});
}

TEST_CASE("dot takes NumPy's types, and is exact in 64 bits") {
  const auto type = [](Type a, Type b) {
    return destination({.alg = Alg::dot, .src = {a}, .more_inputs = {{b}}}).type;
  };
  CHECK(type(Type::f16, Type::u8) == Type::f16);
  CHECK(type(Type::s16, Type::f16) == Type::f32);
  CHECK(type(Type::f32, Type::s32) == Type::f64);
  CHECK(type(Type::f16, Type::bf16) == Type::f32);
  CHECK(type(Type::boolean, Type::u8) == Type::u64);
  CHECK(type(Type::u64, Type::s8) == Type::s64);
  const std::vector<std::int32_t> large{2147483647, -2147483647, 3};
  std::array<std::int64_t, 1> result{};
  native()
      .create(with_inputs({.alg = Alg::dot, .src = {Type::s32, {3}}}))
      .run({large, large}, {result});
  CHECK(result[0] == 9223372028264841227);
}

TEST_CASE("skip_nan leaves an element out of every result if any input is NaN") {
  ReductionDesc desc =
      fused({.src = {Type::f32, {4}}, .skip_nan = true, .more_inputs = {{Type::f32, {4}}}},
            {Alg::dot, Alg::mean, Alg::argmin});
  const std::vector<float> x{NAN, 1, 2, 4};
  const std::vector<float> y{1, NAN, 10, 100};
  std::array<float, 1> dot{};
  std::array<float, 1> mean{};
  std::array<std::int64_t, 1> where{};
  native().create(desc).run({x, y}, {dot, mean, where});
  CHECK(std::tuple(dot[0], mean[0], where[0]) == std::tuple(420.0F, 3.0F, 2));
}

TEST_CASE("each output has its own type and layout, and all come from one launch") {
  const Type widest = lesser_device() ? Type::f32 : Type::f64;
  const ReductionDesc desc{
      .alg = Alg::norm_lp_sum,
      .src = {Type::f32, {5, 700, 6}, {-4200, 6, 1}, 16800},
      .axes = {1},
      .dst = {Type::bf16},
      .p = 1,
      .correction = 1,
      .more_outputs = {{Alg::stddev, {widest, {1, 5}}}, {Alg::any, {Type::s16, {-12, 2}, 50}}}};
  const Reduction reduction = native().create(desc, {.global_acc = GlobalAcc::ordered});
  const SpyDriver spy;
  CHECK(checking::verify(native(), reduction, 1) == "");
  if (!through_cuda()) CHECK(spy.launches == 3);  // verify calls three times
}

TEST_CASE("wrong numbers, shapes and places of operands are refused") {
  const TensorDesc src{Type::s32, {4, 200}};
  const auto refused = [](const ReductionDesc& desc, std::string_view text) {
    check_refused(text, [&] { destination(desc); });
  };
  refused({.alg = Alg::dot, .src = src}, "dot takes 2 inputs, but has 1");
  refused({.src = src, .more_inputs = {src}}, "sum takes 1 input, but has 2");
  refused({.src = src, .more_inputs = std::vector(8, src)}, "the limit is 8");
  refused({.src = src, .more_outputs = std::vector<Output>(8)}, "the limit is 8");
  refused({.alg = Alg::dot, .src = src, .more_inputs = {{Type::s32, {4}}}},
          "[4, 200] and [4] do not broadcast");
  refused({.alg = Alg::dot,
           .src = {Type::u8, {1LL << 40, 1}},
           .more_inputs = {{Type::u8, {1LL << 40}}}},
          "overflows 63 bits");
  refused({.src = {Type::f32, {0}}, .more_outputs = {{Alg::absmax}}}, "absmax needs at least one");

  const Reduction both =
      native().create({.src = src, .axes = {1}, .more_outputs = {{Alg::count_nonzero}}});
  const std::vector<std::int32_t> input(800);
  std::vector<std::int64_t> output(7);
  check_refused("takes 1 and 2", [&] { both.run(input, output); });
  check_refused("dst 0 and dst 1 overlap", [&] {
    both.run({input}, {output, std::span(output).last(4)});
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::several_test
