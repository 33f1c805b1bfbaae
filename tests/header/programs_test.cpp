// Users' programs through the engine's caches and bundles.
#include "header_cases.hpp"
#include "process.hpp"

namespace clfold::test::programs_test {
namespace {

TEST_SUITE_BEGIN("programs");

const std::string text = R"(#include <clfold.h>
CLFOLD_KERNEL void spread(global float *x) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(8, clfold_state_range_f32)];
  const clfold_state_range_f32 mine = clfold_map_range_f32(x[get_local_id(0)], 0);
  const clfold_state_range_f32 all = clfold_group_all_reduce_range_f32(mine, true, scratch);
  x[get_local_id(0)] = SCALE * clfold_finish_range_f32(all, 8);
}
)";

ProgramDesc spread(const std::string& scale = "2") {
  return {text, "spread.cl", {{{Operator::from_file("examples/range.cl")}}}, {{"SCALE", scale}}};
}

Engine engine_with(const EngineOptions& options) {
  return {native().context(), native().device().id, options};
}

Real run_spread(const Program& program) {
  const cl::Buffer x = to_device(ramp(8), Type::f32);
  launch(cl::Program(program.get(), true), "spread", 8, 8, x);
  return to_host(x, Type::f32)[7];
}

TEST_CASE("a program is compiled once, and then comes from memory or the disk") {
  const Scratch scratch;
  const Engine first = engine_with({.cache = {scratch.path(), 1 << 30}});
  CHECK(run_spread(first.build(spread())) == 14);
  ProgramDesc moved = spread();
  moved.file = "elsewhere/spread.cl";
  CHECK(first.build(moved).get() == first.build(spread()).get());
  CHECK(run_spread(first.build(spread("3"))) == 21);
  CHECK(first.stats().compiled == 2);

  // A program outlives its engine.
  const Program stored =
      engine_with({.cache = {scratch.path(), 1 << 30}, .jit = false}).build(spread());
  CHECK(run_spread(stored) == 14);
}

TEST_CASE("a program is precompiled beside problems, and built again from its bundle") {
  const Scratch scratch;
  static_cast<void>(scratch.write("spread.cl", text));
  static_cast<void>(scratch.write("range.cl", read_text("examples/range.cl")));
  const std::string list =
      scratch.write("all.json", R"([{"alg": "sum", "shape": [0, 3], "axes": [1]},
      {"program": "spread.cl", "operator": "range.cl", "defines": {"SCALE": 2}}])");
  const std::string old = scratch.path() / "old.bundle";
  const std::string again = scratch.path() / "again.bundle";
  REQUIRE(clfold({"precompile", list, "-o", old}).status == 0);
  CHECK(clfold({"plan", list}).status == 0);
  std::filesystem::remove(scratch.path() / "spread.cl");
  REQUIRE(clfold({"precompile", old, "-o", again}).status == 0);

  const Engine engine =
      engine_with({.cache = {.max_bytes = 0}, .bundles = {Bundle(again)}, .jit = false});
  engine.preload();
  CHECK(engine.stats().bundle_hits == 1);
  CHECK(run_spread(engine.build(spread())) == 14);
  CHECK(engine.stats().memory_hits == 1);
  check_error(ErrorCode::not_precompiled, "the program spread.cl",
              [&] { static_cast<void>(engine.build(spread("3"))); });
}

TEST_CASE("a program comes back from JSON as it was") {
  ProgramDesc desc = spread("(1, 2)");
  desc.header.operators.push_back({Alg::argmax, Type::u8, Type::s32});
  desc.header.divergent = true;
  CHECK(parse_problems(to_json({.program = desc})).at(0).program == desc);
  const std::string start = R"({"program": {"name": "a.cl", "source": ""}, )";
  CHECK(parse_problems(start + R"("defines": ["A", "B=x=y"]})").at(0).program->defines ==
        std::map<std::string, std::string>{{"A", "1"}, {"B", "x=y"}});
  check_refused("shape does not apply to a program",
                [&] { parse_problems(start + R"("shape": 4})"); });
  check_refused("divergent applies only to a program",
                [] { parse_problems(R"({"alg": "sum", "shape": 4, "divergent": true})"); });
}

TEST_CASE("a program saved on Windows is the same program") {
  ProgramDesc saved = spread();
  saved.source = "\xef\xbb\xbf";
  for (const char c : text) saved.source += c == '\n' ? "\r\n" : std::string(1, c);
  CHECK((generate(saved, Target()) == generate(spread(), Target())));
}

TEST_CASE("a program's mistakes are named, with the file and line") {
  const auto build = [](const ProgramDesc& desc) {
    return [=] { static_cast<void>(native().build(desc)); };
  };
  const ProgramDesc wrong{"\nkernel void k(void) { nothing = 1; }", "my code/a.cl"};
  check_refused("my code/a.cl:2:", build(wrong));
  check_refused("my code/a.cl:2:", [&] { precompile({{.program = wrong}}); });
  check_refused("program.cl:2: a program is one text", build({"\n # include \"other.h\""}));
  check_refused("declared with CLFOLD_KERNEL", build({"kernel void k(void) { clfold_lane(); }"}));
  check_refused("the limit is 4 MiB", build({std::string((4 << 20) + 1, ' ')}));
  check_refused("cannot be named 'A B'", build({.defines = {{"A B", "1"}}}));
  for (const char* value : {"1\nint x;", "1 \\", "1 /*"})
    check_refused("must end within its line", build({.defines = {{"A", value}}}));
}

TEST_CASE("a file's name stays text") {
  CHECK(generate({.file = "a\"\nb\\.cl"}, Target()).ends_with("#line 1 \"a__b_.cl\"\n\n"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::programs_test
