// Order `reproducible`.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "ragged_cases.hpp"
#include "stored_bits.hpp"

namespace clfold::test::reproducible_test {
namespace {

TEST_SUITE_BEGIN("reproducible");

template <class Results>
StoredBits bits_of(const Results& results) {
  StoredBits bits{};
  for (std::size_t i = 0; i < results.size(); ++i)
    std::memcpy(&bits.at(i), results[i].data(), results[i].size());
  return bits;
}

Bytes shuffled(const Bytes& bytes, std::size_t size) {
  std::vector<std::size_t> order(bytes.size() / size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(4));
  Bytes mixed;
  for (const std::size_t i : order)
    mixed.insert(mixed.end(), &bytes[i * size], &bytes[i * size] + size);
  return mixed;
}

template <class Reduce>
void check_stored(Type type, Reduce reduce) {
  for (std::size_t kind = 0; kind < stored_kinds; ++kind) {
    INFO(to_string(type), " of kind ", kind);
    const Bytes input = stored_input(type, kind);
    const StoredBits& expected = stored_bits.at(static_cast<std::size_t>(type)).at(kind);
    CHECK(bits_of(reduce(input)) == expected);
    CHECK(bits_of(reduce(shuffled(input, size_of(type)))) == expected);
  }
}

void check_stored_in(const Way& way, Type type) {
  if (skipped(way, stored_problem(type))) return;
  const Reduction reduction = way.engine.create(stored_problem(type), way.pins);
  INFO(way.engine.target().name, ": ", context(reduction));
  check_stored(type, [&](const Bytes& input) {
    return checking::run_guarded(way.engine, reduction, {input});
  });
}

TEST_CASE("the stored bits come out on every target, with any key, and after a shuffle") {
  for (const Type type : {Type::f16, Type::bf16, Type::f32, Type::f64}) {
    if (!full() && size_of(type) == 2) continue;
    for (const Way& way : full() ? ways(stored_problem(type)) : std::vector<Way>{{native()}})
      check_stored_in(way, type);
    if (type == Type::f32) check_stored_in({generic_gpu()}, type);
  }
}

TEST_CASE("and with any chunk size, and from a segment") {
  const ReductionDesc desc = stored_problem(Type::f32);
  for (const std::size_t chunk : {1000U, 50000U}) {
    check_stored(Type::f32, [&](const Bytes& input) {
      std::vector<Bytes> results(4, Bytes(4));
      native().stream(desc, {input}, std::vector<HostOutput>(results.begin(), results.end()),
                      {chunk});
      return results;
    });
  }
  const RaggedCase ragged = with_segments(desc, {0, stored_count});
  for (const Engine& engine : full() ? engines() : std::vector{native()}) {
    const Reduction reduction = engine.create(ragged.desc);
    check_stored(Type::f32, [&](const Bytes& input) {
      return checking::run_guarded(engine, reduction, ragged.inputs({input}));
    });
  }
}

TEST_CASE("the ends of the range, infinities and NaN have their own results") {
  constexpr Real tiny = std::numeric_limits<float>::denorm_min();
  constexpr Real huge = std::numeric_limits<float>::max();
  const Reduction reduction = native().create(stored_problem(Type::f32));
  const auto results_for = [&](Values values) {
    values.resize(stored_count);
    return bits_of(checking::run_guarded(native(), reduction, {encode(values, Type::f32)}));
  };
  constexpr std::uint64_t nan = 0x7fc00000;
  constexpr std::uint64_t endless = 0x7f800000;
  CHECK(results_for({}) == StoredBits{});
  CHECK(results_for({3 * tiny, -4 * tiny}) == StoredBits{0x80000001, 0x80000000, 0, 5});
  CHECK(results_for({huge, huge, -huge})[0] == 0x7f7fffff);
  CHECK(results_for({huge, huge})[0] == endless);
  CHECK(results_for({0x1p24L, 1})[0] == 0x4b800000);  // a tie
  CHECK(results_for({0x1p24L, 1, 0x1p-30L})[0] == 0x4b800001);
  CHECK(results_for({1, -inf}) == StoredBits{0xff800000, 0xff800000, nan, endless});
  CHECK(results_for({inf, -inf}) == StoredBits{nan, nan, nan, endless});
  CHECK(results_for({1, -NAN}) == StoredBits{nan, nan, nan, nan});
}

TEST_CASE("a dot has its products unrounded") {
  const ReductionDesc desc = with_inputs(
      {.alg = Alg::dot, .src = {Type::f32, {4, 2}}, .axes = {1}, .order = Order::reproducible});
  const Values x{1 + 0x1p-23L, -1, 0x1p100L, 0x1p100L, inf, 1, 0, 1};
  const Values y{1 - 0x1p-23L, 1, 0x1p100L, -0x1p100L, -2, 1, inf, 1};
  const Reduction reduction = native().create(desc);
  const Values dots = decode(
      checking::run_guarded(native(), reduction, {encode(x, Type::f32), encode(y, Type::f32)})[0],
      reduction.dst());
  CHECK((dots[0] == -0x1p-46L && dots[1] == 0 && dots[2] == -inf && std::isnan(dots[3])));
}

/// Whole rows are folded a tile at a time, and rows with keys an element at a time.
void check_tiles_of_products(Type type, int widest) {
  constexpr std::int64_t length = 512;
  constexpr std::int64_t rows = 400;
  std::mt19937 random(9);
  const auto within = [&](int most) { return std::uniform_int_distribution(-most, most)(random); };
  std::array<Values, 2> factors;
  Integers keys;
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::array scales{within(widest), within(widest)};
    for (std::int64_t i = 0; i < length; ++i) {
      keys.push_back(row);
      for (std::size_t f = 0; f < 2; ++f) {
        const Real fraction = std::uniform_real_distribution<Real>(-1, 1)(random);
        factors.at(f).push_back(std::ldexp(fraction, scales.at(f) + within(row % 2 == 0 ? 1 : 30)));
      }
    }
    // The large products cancel, so that the result shows the low digits.
    for (auto i = factors[0].size() - length / 2; i + 1 < factors[0].size(); ++i) {
      factors[0][i] = -factors[0][i - length / 2];
      factors[1][i] = factors[1][i - length / 2];
    }
    *(factors[0].end() - 1) *= 0x1p-50L;
    *(factors[0].end() - 1 - length / 2) = 0;
  }
  const std::vector<Bytes> inputs{encode(factors[0], type), encode(factors[1], type)};
  ReductionDesc desc =
      with_inputs({.alg = Alg::dot, .src = {type, {rows * length}}, .order = Order::reproducible});
  if (skipped({native()}, desc)) return;
  const RaggedCase by_keys = with_keys(desc, keys, rows);
  desc.src.shape = desc.more_inputs[0].shape = {rows, length};
  desc.axes = {1};
  CHECK(checking::run_guarded(native(), native().create(desc), inputs) ==
        checking::run_guarded(native(), native().create(by_keys.desc), by_keys.inputs(inputs)));
}

TEST_CASE("a tile of products has the digits of its terms, at every scale") {
  check_tiles_of_products(Type::f32, 140);
  check_tiles_of_products(Type::f64, 1060);
}

TEST_CASE("it matches the reference over any axes, and exact operators accept it") {
  ReductionDesc desc{.alg = Alg::norm_lp_max,
                     .src = {Type::f32, {90, 5, 40}},
                     .axes = {0},
                     .p = 1,
                     .eps = 40,
                     .order = Order::reproducible,
                     .more_outputs = {{Alg::max}, {Alg::argmin}}};
  check_random(native(), desc);
  std::mt19937 random(3);
  for (const Alg alg : full() ? folding_algs() : std::vector<Alg>()) {
    for (int turn = 0; turn < 4; ++turn) {
      desc = random_view(random, alg, one_of(random, real_types()), 4, 50000);
      desc.order = Order::reproducible;
      desc.skip_nan = turn == 3;
      desc.eps = turn;
      const Engine engine = one_of(random, engines());
      refused_for({refusal::no_reproducible_form}, [&] { check_random(engine, desc); });
    }
  }
}

TEST_CASE("what cannot have the same bits everywhere is refused") {
  const auto planned = [](const std::string& keys) {
    return [keys] {
      plan(parse_problems(R"({"order": "reproducible", "shape": [9], )" + keys + "}")[0].desc, {});
    };
  };
  check_refused("impossible for mul", planned(R"("alg": "mul")"));
  check_refused("impossible for logsumexp", planned(R"("alg": "sum,logsumexp")"));
  check_refused("neither 1 nor 2", planned(R"("alg": "norm_lp_sum", "p": 3)"));
  check_refused("post-ops", planned(R"("alg": "sum", "post_ops": "exp")"));
  check_refused("impossible for range", planned(R"("operator": "examples/range.cl")"));
  CHECK_NOTHROW(planned(R"("alg": "mul,sum,mean", "src_type": "s32")")());
}

}  // namespace
}  // namespace clfold::test::reproducible_test
