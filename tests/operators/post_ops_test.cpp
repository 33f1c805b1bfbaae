// Post-ops, and workspaces that the caller owns.
#include <cmath>

#include "process.hpp"
#include "ragged_cases.hpp"
#include "spy_driver.hpp"

namespace clfold::test::post_ops_test {
namespace {

TEST_SUITE_BEGIN("post_ops");

ReductionDesc parsed(const std::string& keys) {
  return parse_problems("{" + keys + "}").front().desc;
}

Values run_on(const Engine& engine, const ReductionDesc& desc, const std::vector<Bytes>& inputs,
              std::size_t output = 0) {
  const Reduction reduction = engine.create(desc);
  return decode(checking::run_guarded(engine, reduction, inputs)[output], reduction.dst(output));
}

bool same(const Values& a, const Values& b) {
  return std::ranges::equal(a, b, [](Real x, Real y) {
    return x == y || (std::isnan(x) && std::isnan(y)) || std::abs(x - y) < 1e-6L * std::abs(y);
  });
}

TEST_CASE("each function gives its own values, and lets NaN through") {
  const Values x{-4, -0.5, 2.5, 4, NAN, -inf};
  const std::vector<std::pair<PostOp, Values>> cases{
      {{PostAlg::relu}, {0, 0, 2.5, 4, NAN, 0}},
      {{PostAlg::relu, 0.5}, {-2, -0.25, 2.5, 4, NAN, -inf}},
      {{PostAlg::clip, -1, 3}, {-1, -0.5, 2.5, 3, NAN, -1}},
      {{PostAlg::pow, 3, 2}, {48, 0.75, 18.75, 48, NAN, inf}},
      {{PostAlg::hardswish}, {0, -0.5L * 2.5L / 6, 2.5L * 5.5L / 6, 4, NAN, 0}},
      {{PostAlg::round}, {-4, 0, 2, 4, NAN, -inf}},
      {{PostAlg::sqrt}, {NAN, NAN, std::sqrt(2.5L), 2, NAN, NAN}},
      {{PostAlg::exp}, {std::exp(-4.0L), std::exp(-0.5L), std::exp(2.5L), std::exp(4.0L), NAN, 0}}};
  ReductionDesc desc{
      .src = {Type::f32, {6, 1}}, .axes = {1}, .dst = {.post_ops = {cases[0].first}}};
  for (std::size_t i = 1; i < cases.size(); ++i)
    desc.more_outputs.push_back({Alg::sum, {.post_ops = {cases[i].first}}});
  for (std::size_t i = 0; i < cases.size(); ++i) {
    INFO(to_string(cases[i].first.alg));
    CHECK(same(run_on(native(), desc, {encode(x, Type::f32)}, i), cases[i].second));
  }
}

TEST_CASE("post-ops come in order, before the one conversion") {
  const ReductionDesc desc = parsed(R"("alg": "sum", "src_type": "s8", "shape": [2, 3], "axes": [1],
      "dst_type": "s8", "post_ops": "sum:2+linear:0.25:1+sub:f16:1")");
  const std::vector<Bytes> inputs{encode({100, 100, 100, 1, 2, 3}, Type::s8),
                                  encode({0.5, -300}, Type::f16), encode({10, -8}, Type::s8)};
  CHECK(run_on(native(), desc, inputs) == Values{80, 127});  // 80.5 is a tie
}

TEST_CASE("long chains match the reference, with tensors that broadcast, and add no launch") {
  ReductionDesc desc =
      parsed(R"("alg": "mean", "shape": [6, 19, 5, 700], "dst_shape": [6, 19, 5, 1],
      "dst_layout": "aBx8b", "post_ops": ["mul:f32:per_oc+sum:0.5+abs+add:u8:per_tensor:aBx16b+log",
      {"alg": "max", "type": "bf16", "shape": [5, 1], "strides": [-2, 0], "offset": 9},
      "div:f32:per_dim_02+min:s8+clip:-2:9:3"])");
  for (const Engine& engine : engines()) {
    check_random(engine, desc);
    ReductionDesc bare = desc;
    bare.dst.post_ops.clear();
    CHECK(plan(desc, engine.target()).phases.size() == plan(bare, engine.target()).phases.size());
  }
  const Problem problem{"x", desc};
  CHECK(to_json(parse_problems(to_json(problem)).front()) == to_json(problem));
}

TEST_CASE("constants are launch values") {
  ReductionDesc desc{
      .src = {Type::f32, {9, 9}}, .axes = {1}, .dst = {.post_ops = {{PostAlg::linear, 2, 1}}}};
  const KernelConfig key = plan(desc, {}).phases[0].config;
  desc.dst.post_ops = {{PostAlg::linear, -3}};
  CHECK(plan(desc, {}).phases[0].config == key);
}

TEST_CASE("ragged data takes post-ops and layouts") {
  const ReductionDesc desc = parsed(R"("alg": "sum", "shape": [9000, 3], "segments": 30,
      "dst_layout": "Ab8a", "post_ops": "sum+mul:f32:1")");
  check_random(native(), desc);
  if (!full()) return;
  check_random(generic_gpu(), desc);
  for (const Engine& engine : engines())
    check_random(
        engine,
        parsed(R"("alg": "mean", "shape": [9000, 2], "bins": 30, "post_ops": "sum+mul:f32:1")"));
}

TEST_CASE("a post-op that makes no sense is refused, by name") {
  const auto refused = [](std::string_view text, const std::string& post_ops) {
    check_refused(text, [&] {
      parsed(R"("alg": "sum", "shape": [4, 5], "axes": [0], "post_ops": )" + post_ops);
    });
  };
  refused("post-op 'tanh' is unknown", R"("relu+tanh")");
  for (const char* chain : {R"("relu+[]")", R"x("()+relu")x", R"("relu+")", R"("relu++abs")"})
    refused("names no post-op", chain);
  CHECK(parsed(R"("alg": "sum", "shape": [4], "post_ops": "[]")").dst.post_ops.empty());
  refused("NAME:TYPE", R"("add")");
  refused("is no mask", R"("add:f32:per_moon")");
  refused("the destination's axes, which are 1", R"("add:f32:per_oc")");
  refused("sqrt takes no alpha", R"("sqrt:2")");
  refused("alpha must be at most beta", R"("clip:3:1")");
  refused("must be finite", R"("linear:inf")");
  refused("its own type", R"("sum:1:0:s8")");
  refused("does not broadcast", R"({"alg": "add", "shape": [4]})");
  refused("add needs a tensor", R"({"alg": "add"})");
  std::string chain = "abs";
  for (int i = 0; i < 32; ++i) chain += "+abs";
  refused("32", '"' + chain + '"');
}

TEST_CASE("run takes a post-op's tensor from a file, and adds to its output's") {
  const Scratch scratch;
  const std::string x = scratch.path() / "x.npy";
  const std::string out = scratch.path() / "out.npy";
  formats::write_npy(x, Type::f32, {2}, encode({1, 2}, Type::f32));
  const Words run{"run", x, "--alg", "sum", "--axes", "[]", "--post-ops", "sum+mul:" + x};
  check_failure(run, 2, "name its file with -o");
  check_refused("does not go with file", [&] {
    parsed(R"("alg": "sum", "shape": [2], "post_ops": {"alg": "add", "layout": "a", "file": ")" +
           x + "\"}");
  });
  formats::write_npy(out, Type::f64, {2}, encode({10, 20}, Type::f64));
  check_failure(run + Words{"-o", out}, 2, "say --dst-type f64");
  formats::write_npy(out, Type::f32, {2}, encode({10, 20}, Type::f32));
  REQUIRE(clfold(run + Words{"-o", out}).status == 0);
  const formats::NpyFile result = formats::read_npy(out);
  CHECK(decode({result.data.begin(), result.data.end()}, result.tensor) == Values{11, 44});
}

TEST_CASE("with the caller's workspace a call allocates nothing, and a Workspace is not cleared" *
          doctest::skip(through_cuda())) {
  const Engine& engine = native();
  const Reduction dense = engine.create({.src = {Type::f32, {1 << 20}}});
  const RaggedCase ragged = with_segments(dense.desc(), {0, 1 << 20});
  const Reduction segments = engine.create(ragged.desc);
  REQUIRE(dense.workspace_bytes() > 0);
  REQUIRE(segments.workspace_bytes() > 0);
  const checking::DeviceInputs inputs =
      checking::upload_all(engine, ragged.inputs({encode(Values(1 << 20, 1), Type::f32)}));
  const checking::GuardedDestination dst(engine, dense.dst());
  const cl::Buffer dirt =
      checking::cl_upload(engine, Bytes(8 + dense.workspace_bytes(), std::byte{0x77}));
  const Workspace clean = engine.workspace(dense.workspace_bytes() + segments.workspace_bytes());
  const auto clearings = [&](const Reduction& reduction,
                             const decltype(Arguments::workspace)& workspace) {
    Arguments arguments{
        .inputs = {inputs[0].memory}, .outputs = {dst.memory()}, .workspace = workspace};
    if (reduction.desc().segments) arguments.inputs.push_back(inputs[1].memory);
    SpyDriver spy;
    reduction.enqueue(engine.queue(), arguments);
    CHECK(spy.allocations.empty());
    CHECK(dst.element(0) == 1 << 20);
    return spy.fills;
  };
  CHECK(clearings(dense, Memory(dirt(), 8)) == 1);
  CHECK(clearings(dense, clean) == 0);
  CHECK(clearings(dense, clean) == 0);
  CHECK(clearings(segments, clean) == 0);
  CHECK(clearings(dense, clean) == 1);  // segments leave states behind
  CHECK(clearings(dense, clean) == 0);
  check_refused("the workspace has 4 bytes", [&] { clearings(dense, engine.workspace(4)); });
  check_refused("the workspace buffer has", [&] { clearings(dense, Memory(dirt(), 16)); });
  check_refused("a multiple of 8", [&] { clearings(dense, Memory(dirt(), 4)); });
  check_refused("src and workspace overlap", [&] { clearings(dense, Memory(inputs[0].memory)); });
}

}  // namespace
}  // namespace clfold::test::post_ops_test
