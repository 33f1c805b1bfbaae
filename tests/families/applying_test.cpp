// The operators that have a result for each element, against the host reference.
#include <cmath>
#include <numeric>

#include "calls.hpp"
#include "plan/candidates.hpp"
#include "plan/key_check.hpp"

namespace clfold::test::applying_test {
namespace {

TEST_SUITE_BEGIN("applying" * doctest::skip(lesser_device()));

ReductionDesc problem(std::string_view alg, std::string_view keys) {
  return desc_of(fmt::format(R"({{"alg": "{}", {}}})", alg, keys));
}

/// Each schedule that takes one short row, and each that can follow a launch that folds.
std::vector<Way> applying_ways() {
  const bool cpu = native().target().cpu;
  const Engine& gpu = cpu ? generic_gpu() : native();
  std::vector<Way> all{{gpu, {.schedule = Schedule::apply_rows}},
                       {gpu, {.schedule = Schedule::apply_columns}},
                       {native(), {.global_acc = GlobalAcc::two_pass}},
                       {native()}};
  if (cpu) all.push_back({native(), {.schedule = Schedule::apply_columns_cpu}});
  return all;
}

void check_all_ways(const ReductionDesc& desc, const Values& src, const Values& expected,
                    Real relative = 0) {
  for (const Way& way : applying_ways())
    check_values(way, desc, encode(src, desc.src.type), expected, relative);
}

TEST_CASE("a softmax survives large logits, and tiles of -inf") {
  check_all_ways(problem("softmax", R"("shape": [4])"), {3e8, 3e8, 3e8, 3e8},
                 {0.25, 0.25, 0.25, 0.25}, 1e-6);
  Values src(5000, -inf);
  Values expected(5000, 0);
  src.insert(src.end(), {1, 1});
  expected.insert(expected.end(), {0.5, 0.5});
  check_all_ways(problem("softmax", R"("shape": [5002])"), src, expected, 1e-6);
}

TEST_CASE("the peak of a log_softmax does not swallow the rest") {
  check_all_ways(problem("log_softmax", R"("shape": [2])"), {0, -20},
                 {-std::log1p(std::exp(-20.0L)), -20}, 1e-5);
}

TEST_CASE("integers that are one number in f64 have one log_softmax, in the reference too") {
  const ReductionDesc desc = problem("log_softmax", R"("shape": [64], "src_type": "s64")");
  Values src = ramp(64);
  for (Real& x : src) x += 0x1p60L;
  const Bytes bytes = encode(src, Type::s64);
  const Values expected(64, -std::log(64.0L));
  check_values({native()}, desc, bytes, expected, 1e-15L);
  CHECK(checking::find_mismatch(desc, {bytes}, {encode(expected, Type::f64)}) == "");
}

TEST_CASE("a layer norm keeps its digits at a large mean") {
  const Real z = 1 / std::sqrt(1 + 1e-5L);
  check_all_ways(problem("layer_norm", R"("shape": [4], "eps": 1e-5)"),
                 {90000, 90002, 90000, 90002}, {-z, z, -z, z}, 1e-6);
}

TEST_CASE("a block of zeros quantises to zeros, and a tiny one fills the range") {
  check_all_ways(problem("quantize", R"("shape": [32])"), Values(32, 0), Values(32, 0));
  check_all_ways(problem("quantize", R"("shape": [4])"), {0x1p-125L, -0x1p-125L, 0, 0x1.8p-126L},
                 {127, -127, 0, 95});
  check_values({native()}, problem("quantize", R"("shape": [3], "dst_type": "f8_e4m3")"),
               encode({-2, 1, 0}, Type::f32), {-448, 224, 0});
}

TEST_CASE("an RMS norm and a normalize neither overflow nor underflow") {
  const Bytes src = encode({0x1.8p127L, -0x1.8p127L, 0x1.8p127L, 0x1.8p127L, 0x1p-100L, 0x1p-100L,
                            -0x1p-100L, 0x1p-100L},
                           Type::f32);
  for (const Engine& engine : engines()) {
    check_values({engine}, problem("rms_norm", R"("shape": [2, 4], "axes": [1])"), src,
                 {1, -1, 1, 1, 1, 1, -1, 1}, 1e-6);
    check_values({engine}, problem("normalize", R"("shape": [2, 4], "axes": [1])"), src,
                 {0.5, -0.5, 0.5, 0.5, 0.5, 0.5, -0.5, 0.5}, 1e-6);
  }
  check_values({native()}, problem("normalize", R"("shape": [2, 2], "axes": [1], "eps": 4)"),
               encode({0, 0, 1, 2}, Type::f32), {0, 0, 0.25, 0.5}, 1e-6);
}

TEST_CASE("infinities and NaN give what SciPy's softmax gives") {
  const Bytes src = encode({1, inf, -inf, -inf, NAN, 1, -inf, 1}, Type::f32);
  for (const Engine& engine : engines()) {
    check_values({engine}, problem("softmax", R"("shape": [4, 2], "axes": [1])"), src,
                 {NAN, NAN, NAN, NAN, NAN, NAN, 0, 1}, 1e-6);
    check_values({engine}, problem("log_softmax", R"("shape": [4, 2], "axes": [1])"), src,
                 {-inf, NAN, NAN, NAN, NAN, NAN, -inf, 0});
  }
}

TEST_CASE("a mask hides any element, and a skipped NaN stays NaN") {
  const Values src{1, NAN, 1, inf, 2, 3};
  const Values mask{1, 0, 1, 0, 0, 0};
  for (const Engine& engine : engines()) {
    constexpr std::string_view keys = R"("shape": [2, 3], "axes": [1], "where": true)";
    CHECK(results_for(engine, problem("softmax", keys), {src, mask})[0] ==
          Values{0.5, 0, 0.5, 0, 0, 0});
    const Values logs = results_for(engine, problem("log_softmax", keys), {src, mask})[0];
    CHECK(std::ranges::count(logs, -inf) == 4);
    CHECK(std::abs(logs[0] + std::log(2.0L)) < 1e-6);
    check_values({engine}, problem("layer_norm", R"("shape": [3], "skip_nan": true)"),
                 encode({1, NAN, 3}, Type::f32), {-1, NAN, 1}, 1e-6);
  }
}

TEST_CASE("rows and columns of every regime are right") {
  for (const Engine& engine : engines()) {
    for (const std::int64_t length : {1, 2, 3, 4, 21, 64, 131, 700, 4096, 9001, 300000}) {
      for (const std::int64_t others :
           {std::max<std::int64_t>(4, 4000 / length * 4), std::int64_t{3}}) {
        check_random(engine, problem("softmax", fmt::format(R"("shape": [{}, {}], "axes": [1])",
                                                            others, length)));
        check_random(engine, problem("softmax", fmt::format(R"("shape": [{}, {}], "axes": [0])",
                                                            length, others)));
      }
    }
    // Rows of several rounds, in one launch.
    check_random(engine, problem("softmax", R"("shape": [3, 40001], "axes": [1])"),
                 {.global_acc = GlobalAcc::none});
    check_random(engine, problem("softmax", R"("shape": [1500, 5], "axes": [0])"),
                 {.global_acc = GlobalAcc::none});
    check_random(engine, problem("softmax,count", R"("shape": [3, 0], "axes": [1])"));
    // Every element is in an edge.
    check_random(
        engine,
        problem("softmax", R"("shape": [2, 100000, 3], "strides": [400000, 4, 1], "axes": [1, 2])"),
        {.vect_size = 4});
  }
}

TEST_CASE("narrow columns that suit no vectors are right, however many loads they take") {
  const Engine& engine = native().target().cpu ? generic_gpu() : native();
  for (const auto& [length, loads] : {std::pair(7, 8), {13, 16}, {75, 32}, {290, 16}}) {
    const ReductionDesc desc = problem(
        "softmax", fmt::format(R"("shape": [{}, 4099], "axes": [0], "src_type": "bf16")", length));
    CHECK(engine.plan(desc).phases[0].config.full_unroll_factor == loads);
    check_random(engine, desc);
  }
}

TEST_CASE("every operator and type is right") {
  const std::array algs{"softmax",  "log_softmax", "layer_norm",
                        "rms_norm", "normalize",   "quantize"};
  const std::array shapes{R"([9, 160], "axes": [1])", R"([33, 48], "axes": [0])",
                          R"([50, 7], "axes": [1])", R"([3, 1001], "axes": [1])"};
  std::size_t turn = 0;
  for (const Type type : real_types()) {
    for (std::size_t i = 0; i < (full() ? algs.size() * shapes.size() : 1); ++i, ++turn) {
      const std::vector<Engine> all = engines();
      const std::string keys =
          fmt::format(R"("src_type": "{}", "eps": 0.01, "shape": {})", to_string(type),
                      shapes.at((turn + turn / 6) % shapes.size()));
      check_random(all[(turn + turn / 2) % all.size()], problem(algs.at(turn % algs.size()), keys));
    }
  }
}

TEST_CASE("weights, masks, other outputs and other types share the pass") {
  for (const Engine& engine : engines()) {
    for (
        const auto& [alg, keys] : std::initializer_list<std::pair<const char*, const char*>>{
            {"layer_norm,mean,variance",
             R"("shape": [[9, 200], [200], [200]], "src_type": ["bf16", "bf16", "f32"], "axes": [1])"},
            {"rms_norm",
             R"("shape": [[2, 6, 40], [6, 1]], "axes": [0, 2], "eps": 1e-5, "src_type": "f16", "dst_type": "f32")"},
            {"layer_norm,stddev", R"("shape": [[5000, 5], [5]], "axes": [0], "keepdims": true)"},
            {"softmax,argmax", R"("shape": [40, 5, 3], "axes": [1], "where": true)"},
            {"normalize", R"("shape": [7, 50], "axes": [1], "p": 3, "dst_strides": [1, 7])"},
            {"quantize,absmax",
             R"("shape": [20, 128], "axes": [1], "src_type": "bf16", "dst_type": ["f8_e5m2", "f32"])"}})
      check_random(engine, problem(alg, keys));
  }
}

TEST_CASE("views of any strides are right") {
  std::mt19937 random(23);
  for (int turn = 0; turn < (full() ? 400 : 30); ++turn) {
    ReductionDesc desc = random_view(random, Alg::count, Type::f32, 4, 3000);
    desc.alg = Alg::softmax;
    desc.dst = {.offset = turn % 3};
    for (const Engine& engine : engines()) check_random(engine, desc);
  }
}

TEST_CASE("each segment or key has its own softmax") {
  for (const Engine& engine : engines()) {
    check_random(engine, problem("softmax,count", R"("shape": [3000, 3], "segments": 40)"));
    check_random(engine, problem("layer_norm", R"("shape": [900], "bins": 20, "eps": 0.1)"));
    // The first and the last row are in no segment.
    CHECK(results_for(engine, problem("softmax", R"("shape": [5], "segments": 3)"),
                      {{9, 1, 1, 7, 9}, {1, 3, 3, 4}})[0] == Values{0, 0.5, 0.5, 1, 0});
  }
}

TEST_CASE("the destination may be the source") {
  for (const Engine& engine : engines()) {
    for (const char* keys : {R"([50, 3], "axes": [1])", R"([3, 9001], "axes": [1])",
                             R"([21, 36], "axes": [0])", R"([300000, 3], "axes": [0])"}) {
      const ReductionDesc desc = problem("softmax", fmt::format(R"("shape": {})", keys));
      const Reduction reduction = engine.create(desc);
      const Bytes src = checking::random_inputs(desc, 1)[0];
      Bytes both = src;
      reduction.run({both}, {both});
      CHECK(both == checking::run_guarded(engine, reduction, {src})[0]);
    }
  }
  std::vector<float> x(9);
  const Reduction reduction = native().create(problem("softmax", R"("shape": [8])"));
  check_refused("src and dst partly overlap",
                [&] { reduction.run({std::span(x).first(8)}, {std::span(x).last(8)}); });
  const Reduction narrowing = native().create(problem("quantize", R"("shape": [8])"));
  check_refused("partly overlap",
                [&] { narrowing.run({x}, {std::as_writable_bytes(std::span(x))}); });
}

TEST_CASE(
    "on the host, a destination may end just before a source, or be the only one with results") {
  alignas(16) std::array<std::byte, 68> memory{};
  std::ranges::copy(encode(ramp(12, 1), Type::f32), memory.begin() + 20);
  const std::span maxima = std::span(memory).subspan(14, 3);
  native()
      .create(problem("max", R"("shape": [3, 4], "axes": [1], "offset": 5, "dst_type": "s8")"))
      .run({memory}, {maxima});
  CHECK(decode({maxima.begin(), maxima.end()}, {Type::s8, {3}}) == Values{4, 8, 12});
  std::array<std::int64_t, 3> counts{1, 1, 1};
  native()
      .create(problem("softmax,count", R"("shape": [3, 0], "axes": [1])"))
      .run({Bytes()}, {std::span<float>(), counts});
  CHECK(counts == std::array<std::int64_t, 3>{});
}

TEST_CASE("host memory goes through in tiles of whole outputs") {
  check_in_chunks(problem("softmax,max", R"("shape": [300, 64], "axes": [1])"), 8192);
  check_in_chunks(problem("softmax", R"("shape": [21, 360], "axes": [0])"), 8192);
  check_refused("needs all 16384 bytes of an output", [] {
    check_in_chunks(problem("softmax", R"("shape": [2, 4096], "axes": [1])"), 8192);
  });
}

TEST_CASE("the backward passes agree with finite differences") {
  const Values x{0.3, -1.2, 0.8, 2.0, -0.5};
  const Values dy{1, -2, 0.5, 0.25, 3};
  const Values weight{0.5, 1, 2, -1, 1.5};
  const auto run = [&](const Operator& op, const std::vector<Values>& inputs) {
    const TensorDesc row{Type::f64, {5}};
    return results_for(
        native(),
        {.alg = op, .src = row, .eps = 0.01, .more_inputs = std::vector(inputs.size() - 1, row)},
        inputs)[0];
  };
  const auto check_gradient = [&](Alg alg, std::vector<Values> inputs, const Values& gradient) {
    const auto loss = [&](std::size_t i, Real step) {
      inputs[0] = x;
      inputs[0][i] += step;
      const Values y = run(alg, inputs);
      return std::inner_product(y.begin(), y.end(), dy.begin(), 0.0L);
    };
    for (std::size_t i = 0; i < x.size(); ++i)
      CHECK(std::abs((loss(i, 1e-5) - loss(i, -1e-5)) / 2e-5 - gradient[i]) < 1e-8);
  };
  const Operator rms_backward = Operator::from_file("examples/rms_norm_backward.cl");
  check_gradient(
      Alg::softmax, {x},
      run(Operator::from_file("examples/softmax_backward.cl"), {run(Alg::softmax, {x}), dy}));
  check_gradient(Alg::rms_norm, {x, weight}, run(rms_backward, {x, dy, weight}));
  check_gradient(Alg::rms_norm, {x}, run(rms_backward, {x, dy}));
}

constexpr std::string_view ranks = R"(
#define own_APPLIES
typedef long own_state;
typedef long own_summary;
long own_identity(void) { return 0; }
long own_map(value_t x, long index) { return x; }
long own_combine(long a, long b) { return a + b; }
long own_finish(long sum, long count) { return 100 * sum + 10 * count; }
result_t own_apply(value_t x, long index, long summary) { return summary + index; }
)";

TEST_CASE("a user's operator sees the index and the count, and applies only if it says so") {
  const ReductionDesc desc{
      .alg = Operator("own", ranks), .src = {Type::s32, {2, 3}, {3, -1}, 2}, .axes = {1}};
  check_all_ways(desc, {1, 2, 3, 0, 0, 1}, {630, 631, 632, 130, 131, 132});
  check_random(native(), desc);
  const Operator with_helper("own", ranks.substr(ranks.find("typedef")));
  CHECK(destination({.alg = with_helper, .src = {Type::s32, {2, 3}}, .axes = {1}}).shape ==
        std::vector<std::int64_t>{2});
  check_refused(
      "own_apply is missing; define result_t own_apply(value_t x, long index, own_summary summary)",
      [] { Operator("own", ranks.substr(0, ranks.find("result_t"))); });
  check_refused("own_OPTIONAL must list",
                [] { Operator("own", fmt::format("#define own_OPTIONAL 1{}", ranks)); });
}

TEST_CASE("the manual's example subtracts the mean") {
  check_values({native()},
               {.alg = Operator::from_file("examples/centre.cl"), .src = {Type::f32, {3}}},
               encode({1, 2, 6}, Type::f32), {-2, -1, 3});
}

TEST_CASE("a map may add a residual before the norm") {
  const ReductionDesc desc =
      problem("rms_norm", R"("shape": [[2], [2], [2]], "map": "x0 + x1, x2")");
  const Values y = results_for(native(), desc, {{1, -5}, {2, 2}, {4, 8}})[0];
  CHECK(std::abs(y[0] - 4) + std::abs(y[1] + 8) < 1e-5);
}

TEST_CASE("precompiling lists the kernels of any size") {
  std::mt19937 random(4);
  for (const char* name : {"generic-cpu", "generic-gpu", "nvidia:sm_90"}) {
    for (const char* order : {"any", "batch_invariant"}) {
      for (const char* alg : {"layer_norm", "variance"}) {
        Target target = parse_target(name);
        ReductionDesc desc = problem(
            alg, fmt::format(R"("shape": [null, null, null], "axes": [1], "order": "{}")", order));
        const std::vector<KernelConfig> any_size = candidates({.desc = desc}, target);
        for (int turn = 0; turn < 60; ++turn) {
          desc.src.shape = {one_of<std::int64_t>(random, {1, 7, 3000}),
                            turn % 2 + (1LL << (random() % 26)),
                            one_of<std::int64_t>(random, {1, 1, 41, 64})};
          const std::vector<KernelConfig> one_size = candidates({.desc = desc}, target);
          target.compute_units = 1 << (random() % 9);
          INFO(name, " ", to_json({.desc = desc}));
          for (const Phase& phase : plan(desc, target).phases) {
            const KernelConfig key = source_key(phase.config);
            INFO(key);
            CHECK(std::ranges::count(any_size, key) == 1);
            CHECK(std::ranges::count(one_size, key) == 1);
          }
        }
      }
    }
  }
}

TEST_CASE("what cannot go with applying is refused by name") {
  const auto refused = [](std::string_view text, std::string_view alg, std::string_view keys) {
    check_refused(text, [&] { plan(problem(alg, keys), native().target()); });
  };
  refused("the weight of layer_norm has shape [5]", "layer_norm", R"("shape": [[3, 4], [5]])");
  refused("the bias of rms_norm has shape [2, 3, 4]", "rms_norm",
          R"("shape": [[3, 4], [4], [2, 3, 4]])");
  refused("layer_norm takes 1 to 3 inputs, but has 4", "layer_norm",
          R"("shape": [[4], [4], [4], [4]])");
  refused("softmax must come first", "max,softmax", R"("shape": [4])");
  refused("softmax and normalize cannot share a pass", "softmax,normalize", R"("shape": [4])");
  refused("softmax takes no post-ops", "softmax", R"("shape": [4], "post_ops": "relu")");
  refused("softmax takes no blocked source", "softmax",
          R"("shape": [2, 20], "src_layout": "aB16b")");
  refused("softmax takes no indices", "softmax", R"("shape": [4], "segments": 2, "indices": 3)");
  refused("softmax takes no complex numbers", "softmax", R"("shape": [4], "src_type": "c64")");
  refused("absmax in s8 would spoil the scales", "quantize,absmax",
          R"("shape": [4], "dst_type": "s8")");
  refused("quantize cannot give f32", "quantize", R"("shape": [4], "dst_type": "f32")");
  refused("order reproducible is impossible for softmax", "softmax",
          R"("shape": [4], "order": "reproducible")");
  check_refused("softmax has no partial result",
                [] { static_cast<void>(native().partial(problem("softmax", R"("shape": [4])"))); });
}

}  // namespace
}  // namespace clfold::test::applying_test
