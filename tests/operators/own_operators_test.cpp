// Users' operators: what they compute.
#include <cmath>
#include <regex>

#include "fixture.hpp"
#include "host/reference.hpp"

namespace clfold::test::own_operators_test {
namespace {

TEST_SUITE_BEGIN("own_operators");

/// An operator whose state is one `type`.
Operator simple(const std::string& name, const std::string& type, const std::string& before,
                const std::string& inputs, const std::string& term,
                const std::string& params = "") {
  const std::string last = params.empty() ? "" : ", NAME_params q";
  std::string text =
      before + (params.empty() ? "" : "\ntypedef struct {" + params + "} NAME_params;");
  text += "\ntypedef " + type + " NAME_state;\nNAME_state NAME_identity(void) { return 0; }\n";
  text += "NAME_state NAME_map(" + inputs + ", long index" + last + ") { return " + term + "; }\n";
  text += "NAME_state NAME_combine(NAME_state a, NAME_state b" + last + ") { return a + b; }\n";
  text += "result_t NAME_finish(NAME_state s, long count" + last + ") { return s; }\n";
  return {name, std::regex_replace(text, std::regex("NAME"), name)};
}

TEST_CASE("a built-in operator's text is a user's too, with its hooks, on every schedule") {
  const Operator mine("argmax", Operator(Alg::argmax).source());
  CHECK(mine != Alg::argmax);
  for (const Way& way : ways(problem_for_all(Type::f32, Alg::argmax), 3)) {
    ReductionDesc desc = problem_for(*way.pins.schedule, Type::f32);
    desc.alg = mine;
    desc.dst.type = Type::s64;
    const Reduction reduction = way.engine.create(desc, way.pins);
    INFO(context(reduction));
    const std::vector<Bytes> inputs = checking::random_inputs(desc, 1);
    const Bytes result = checking::run_guarded(way.engine, reduction, inputs).at(0);
    desc.alg = Alg::argmax;
    CHECK(checking::find_mismatch(desc, {inputs[0]}, {result}) == "");
  }
}

TEST_CASE("the index counts in the view, and dst_type is what finish returns") {
  const Operator moment = simple("moment", "long", "", "value_t x", "x * index");
  const ReductionDesc transposed{
      .alg = moment, .src = {Type::u8, {2, 3}, {1, 2}}, .dst = {Type::s32}};
  check_values({native()}, transposed, encode({10, 40, 20, 50, 30, 60}, Type::u8), {700});
  const Operator late = simple("late", "long", "", "value_t x", "index > 1 ? x : 0");
  check_values({native()}, {.alg = late, .src = {Type::u8, {4}}}, encode({1, 2, 4, 8}, Type::u8),
               {12});
  const ReductionDesc unused{.alg = simple("total", "long", "", "value_t x", "x"),
                             .src = transposed.src};
  CHECK(plan(unused, {}).phases[0].nest.reduced.size() == 1);
  CHECK(destination(unused).type == Type::u8);
}

TEST_CASE("NAME_MERGE allows atomics, whatever the fields' type") {
  const Operator above = simple("above", "uint", "#define above_MERGE sum", "value_t x", "x > 2");
  const ReductionDesc desc{
      .alg = above, .src = {Type::f32, {3, 300000}, {1, 0}}, .axes = {1}, .dst = {Type::s64}};
  CHECK(plan(desc, parse_target("nvidia:sm_90")).phases[0].config.global_acc == GlobalAcc::atomic);
  for (const Engine& engine : engines()) {
    check_values({engine, {.global_acc = GlobalAcc::atomic}}, desc, encode({3, 2, inf}, Type::f32),
                 {300000, 0, 300000});
  }
}

TEST_CASE("a sum with no hooks is as accurate as the built-in one") {
  const ReductionDesc desc{.alg = Operator::from_file("bench/plain_sum.cl"),
                           .src = {Type::f32, {1 << 25}, {0}}};
  check_values({native()}, desc, encode({0.1F}, Type::f32), {0x1p25L * Real{0.1F}}, 100 * 0x1p-23L);
}

TEST_CASE("four inputs of four types, with parameters of any scalar type that cause no recompile" *
          doctest::skip(lesser_device())) {
  const Operator mix =
      simple("mix", "double",
             "#define REAL double\n#define x0 1\ntypedef struct one one;\nstruct one { int i; };",
             "value0_t a, value1_t b, value2_t c, value3_t d",
             "d ? q.tiny * a + q.scale * b + (q.wide >> 60) * c + q.eps : 0",
             "signed char tiny; REAL const scale; unsigned long int wide; acc_t eps;");
  const Engine engine = beside_native();
  ReductionDesc desc{.alg = mix,
                     .src = {Type::s8, {2, 1}},
                     .dst = {Type::f64},
                     .eps = 0.25,
                     .more_inputs = {{Type::f32, {2, 2}}, {Type::u16, {}}, {Type::boolean, {2}}},
                     .more_outputs = {{Alg::sum}, {mix, {Type::f32}}},
                     .params = {{"tiny", -2}, {"wide", UINT64_MAX}}};
  const std::array<std::int8_t, 2> a{1, 2};
  const std::array<float, 4> b{100, 10, 100, 20};
  const std::array<std::uint16_t, 1> c{1000};
  const std::array<bool, 2> d{false, true};
  const auto result = [&](const Params& params) {
    std::array<double, 1> wide{};
    std::array<std::int64_t, 1> sum{};
    std::array<float, 1> narrow{};
    engine.create(desc).run({a, b, c, d}, {wide, sum, narrow}, params);
    CHECK(std::pair(sum[0], double{narrow[0]}) == std::pair(6L, wide[0]));
    return wide[0];
  };
  CHECK(result({{"scale", 0.5}}) == -6 + 15 + 30000 + 0.5);
  desc.params["scale"] = 1;
  CHECK(result({}) == -6 + 30 + 30000 + 0.5);
  CHECK(result({{"tiny", 0}, {"eps", 1}}) == 30 + 30000 + 2);
  CHECK(engine.stats().compiled == 1);

  check_refused("tiny is 128, which the s8 field cannot hold", [&] { result({{"tiny", 128}}); });
  check_refused("tiny is 0.5", [&] { result({{"tiny", 0.5}}); });
  check_refused("'scael' is unknown; there are: tiny, scale", [&] { result({{"scael", 1}}); });
  desc.params.erase("wide");
  check_refused("mix needs a value for its parameter 'wide'", [&] { result({}); });
}

TEST_CASE("a call can change a norm's eps, and its p within the key's kind") {
  const Reduction norm = native().create({.alg = Alg::norm_lp_sum, .src = {Type::f32, {3}}});
  const std::array<float, 3> x{3, 0, 0};
  std::array<float, 1> result{};
  norm.run({x}, {result}, {{"eps", 16}});
  CHECK(result[0] == 5);
  check_refused("created for a p that is two", [&] { norm.run({x}, {result}, {{"p", 3}}); });
  check_refused("eps is -1", [&] { norm.run({x}, {result}, {{"eps", -1}}); });
}

TEST_CASE("an operator may use any name, even one that kernels use themselves") {
  const Operator op = simple("op", "float",
                             "#define count n\nenum { LEVELS = 3 };\n/* acc_t */ float "
                             "locate(float v) { return LEVELS * v; }",
                             "value_t x", "locate(x)");
  const ReductionDesc desc{.alg = op, .src = {Type::f32, {4}}};
  const Way way{native(), {.global_acc = GlobalAcc::two_pass}};
  check_values(way, desc, encode(ramp(4), Type::f32), {18});
  if (through_cuda()) return;
  // Both phases in one file.
  const cl::Program program(cl::Context(native().context(), true),
                            native().create(desc, way.pins).source());
  REQUIRE(program.build("-cl-std=CL1.2 -w") == CL_SUCCESS);
  CHECK(cl::Kernel(program, "second_clfold_reduce")() != nullptr);
}

TEST_CASE("a state of 128 bytes, or of a type that the host cannot read, fits a GPU's groups") {
  const std::string functions = R"(
    bins_state bins_identity(void) { return (bins_state){0}; }
    bins_state bins_map(value_t x, long index) { return (bins_state){-((long16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) == (long)x)}; }
    bins_state bins_combine(bins_state a, bins_state b) { return (bins_state){a.n + b.n}; }
    result_t bins_finish(bins_state s, long count) { return s.n.s3 * 1000000 + s.n.sf; })";
  Values values = ramp(6000);
  for (Real& value : values) value = std::fmod(value, 16);
  const Bytes src = encode(values, Type::u8);
  ReductionDesc desc{
      .alg = Operator("bins", "typedef struct { long16 n; } bins_state;" + functions),
      .src = {Type::u8, {3000, 2}},
      .axes = {0},
      .dst = {Type::s64}};
  check_values({generic_gpu(), {.global_acc = GlobalAcc::ordered}}, desc, src, {0, 375000375});
  desc.alg = Operator("bins", "typedef union { long16 n; } bins_state;" + functions);
  check_values({native()}, desc, src, {0, 375000375});
}

TEST_CASE("kernels are cached and bundled by an operator's text, wherever its file is") {
  const Problem problem{.desc = {.alg = Operator::from_file("examples/range.cl"),
                                 .src = {Type::f32, {5}},
                                 .skip_nan = true},
                        .pins = {.vect_size = 1, .global_acc = GlobalAcc::none}};
  const Bundle bundle = precompile({problem});
  CHECK(bundle.problems().at(0).desc.alg == problem.desc.alg);
  const Engine engine({.bundles = {bundle}, .jit = false});
  ReductionDesc desc = problem.desc;
  const std::string text = read_text("examples/range.cl");
  desc.alg = Operator("range", text);
  check_values({engine, problem.pins}, desc, encode({3, NAN, -1, 8, 2}, Type::f32), {9});
  desc.alg = Operator("range", text + "// changed");
  check_error(ErrorCode::not_precompiled, "// changed",
              [&] { static_cast<void>(engine.create(desc, problem.pins)); });
}

TEST_CASE("verify finds an operator that depends on the order") {
  std::string text = read_text("bench/plain_sum.cl");
  const ReductionDesc desc{
      .alg = Operator("plain_sum", text.replace(text.find("a + b"), 5, "a / 2 + b")),
      .src = {Type::f32, {999}}};
  CHECK(checking::verify(native(), native().create(desc), 1).find("must be associative") !=
        std::string::npos);
}

TEST_CASE("every built-in operator's file works as a user's operator") {
  const std::vector<Alg> algs = folding_algs();
  for (std::size_t first = 0; first < algs.size(); first += max_outputs) {
    ReductionDesc theirs{.src = {Type::f32, {3, 37}}, .axes = {1}, .p = 3, .eps = 0.5};
    ReductionDesc ours = theirs;
    for (std::size_t i = first; i < std::min(first + max_outputs, algs.size()); ++i) {
      const Operator alg = algs[i];
      const OutputDesc dst{.type = Type::f32};
      ours.more_outputs.push_back({alg, dst});
      theirs.more_outputs.push_back({Operator(alg.name(), alg.source()), dst});
      if (alg.input_count() > 1) ours.more_inputs = theirs.more_inputs = {ours.src};
    }
    for (ReductionDesc* desc : {&ours, &theirs}) {
      desc->alg = desc->more_outputs.back().alg;
      desc->dst = desc->more_outputs.back().dst;
      desc->more_outputs.pop_back();
    }
    const std::vector<Bytes> inputs = checking::random_inputs(ours, 3);
    const std::vector<Bytes> results =
        checking::run_guarded(native(), native().create(theirs), inputs);
    for (std::size_t i = 0; i < results.size(); ++i)
      CHECK(checking::find_mismatch(ours, {inputs.begin(), inputs.end()}, {results[i]}, i) == "");
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::own_operators_test
