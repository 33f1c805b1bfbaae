// The header's promises beyond its conformance suite.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "header_cases.hpp"
#include "process.hpp"

namespace clfold::test::header_test {
namespace {

TEST_SUITE_BEGIN("header");

std::size_t count_of(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++count;
  return count;
}

std::string cross_compiled(const Problem& problem, const std::string& target) {
  return std::string(
      precompile({problem}, {.targets = {target}}).kernels().at(0).binaries.at(0).bytes);
}

ProgramDesc users_kernels() {
  ProgramDesc desc = ProgramDesc::from_file("tests/header/kernels.cl");
  if (lesser_device()) desc.defines["NO_64_BIT_ATOMICS"] = "1";
  return desc;
}

bool lacks_clang() { return access(CLANG, X_OK) != 0; }

TEST_CASE("1 ... 10 sum to 55 in groups of 1, 5 and 33, beside another reduction" *
          doctest::skip(lesser_device())) {
  for (const Lanes& lanes : real_lanes()) {
    const cl::Program program = lanes.build(users_kernels());
    for (const std::size_t size : {1U, 5U, 33U}) {
      INFO(lanes.name, " in groups of ", size);
      const cl::Buffer sum = to_device({0}, Type::s32);
      const cl::Buffer max = to_device({-1}, Type::s64);
      launch(program, "sum_and_max", std::max<std::size_t>(size, 15), size,
             to_device(ramp(10, 1), Type::s32), 10, sum, max);
      CHECK(to_host(sum, Type::s32)[0] == 55);
      CHECK(to_host(max, Type::s64)[0] == 10);
    }
  }
}

TEST_CASE("an atomic sum counts subnormals, and ends on NaN") {
  for (const Lanes& lanes : real_lanes()) {
    const cl::Program program = lanes.build(users_kernels());
    const auto add = [&](const Values& x) {
      const cl::Buffer total = to_device({0x1p-149L}, Type::f32);
      launch(program, "add_each", x.size(), 1, to_device(x, Type::f32), total);
      return to_host(total, Type::f32)[0];
    };
    if (!lesser_device()) CHECK(add({0x1p-149L, 0, 0x1p-140L, 0}) == 0x1p-140L + 0x1p-148L);
    CHECK(std::isnan(add({1, NAN, 0x1p-140L, 2})));
  }
}

TEST_CASE("the sub-groups of a divergent program make different calls") {
  ProgramDesc desc = users_kernels();
  desc.header.divergent = true;
  for (const Engine& engine : engines()) {
    const Program program = engine.build(desc);
    const int lanes = program.subgroup_size();
    CHECK(lanes == (engine.target().independent_subgroups ? engine.target().subgroup_size : 1));
    const cl::Buffer out = to_device(Values(128), Type::u32);
    launch(cl::Program(program.get(), true), "diverge", 128, 128, out);
    Values expected;
    for (int i = 0; i < 128; ++i) {
      const int turns = i / lanes + 1;
      expected.push_back(static_cast<Real>(lanes * turns * (turns + 1)) / 2);
    }
    CHECK(to_host(out, Type::u32) == expected);
  }
}

TEST_CASE("all lanes get the same bits from an operator whose order shows") {
  const ProgramDesc desc{.source = R"(
CLFOLD_KERNEL void same(global float *x) {
  local uint scratch[CLFOLD_SCRATCH_WORDS(4, clfold_state_variance_f32)];
  const clfold_params_variance_f32 p = {0};
  const clfold_state_variance_f32 s = clfold_map_variance_f32(x[get_local_id(0)], 0, p);
  const uint width = min(CLFOLD_SUBGROUP_SIZE, 4);
  x[get_local_id(0)] = clfold_subgroup_all_reduce_variance_f32(s, width, scratch, p).pivot;
})",
                         .header = {{{Alg::variance}}}};
  const cl::Buffer x = to_device(ramp(4), Type::f32);
  launch(real_lanes().back().build(desc), "same", 4, 4, x);
  const Values pivots = to_host(x, Type::f32);
  CHECK(pivots == Values(4, pivots[0]));
}

TEST_CASE("a fixed group takes no barrier for one sub-group, and one barrier and slot for two" *
          doctest::skip(lacks_clang())) {
  const auto ptx = [](int size) {
    return cross_compiled({.program = ProgramDesc{.source = R"(
CLFOLD_KERNEL void fixed(global int *x) {
  local uint slots[CLFOLD_SLOT_WORDS(SIZE, int)];
  x[get_local_id(0)] = clfold_fixed_group_reduce_sum_s32(x[get_local_id(0)], true, SIZE, slots, 0);
})",
                                                  .defines = {{"SIZE", std::to_string(size)}}}},
                          "nvidia:sm_80");
  };
  const std::string one = ptx(32);
  CHECK(count_of(one, "bar.sync") + count_of(one, ".shared") == 0);
  CHECK(count_of(one, "redux.sync.add.s32") == 1);
  const std::string two = ptx(64);
  CHECK(count_of(two, "bar.sync") == 1);
  CHECK(count_of(two, "st.shared") == 1);
  CHECK(count_of(two, "ld.shared") == 1);
}

TEST_CASE("AMD's code objects hold DPP, and no scratch memory" * doctest::skip(lacks_clang())) {
  std::vector<HeaderCase> cases = header_cases();
  std::erase_if(cases, [](const HeaderCase& each) {
    return each.name != "sum_f32" && each.name != "argmax_f32";
  });
  const Problem rows{.desc = {.alg = Alg::variance, .src = {Type::f32, {4096, 4096}}, .axes = {1}},
                     .pins = {.group_size = 256, .global_acc = GlobalAcc::none}};
  for (const Problem& problem : {Problem{.program = levels_program(cases)}, rows}) {
    for (const std::string gfx : {"gfx90a", "gfx1030"}) {
      INFO(gfx);
      const Scratch scratch;
      const std::string file = scratch.write("a.hsaco", cross_compiled(problem, "amd:" + gfx));
      const std::string code = run_program({"llvm-objdump-15", "-d", "--mcpu=" + gfx, file}).out;
      for (const char* move :
           {"quad_perm:[1,0,3,2]", "quad_perm:[2,3,0,1]", "row_shr:4", "row_shr:8"})
        CHECK(count_of(code, move) > 0);
      for (const char* move : {"row_bcast:15", "row_bcast:31"})
        CHECK((count_of(code, move) > 0) == (gfx == "gfx90a"));
      CHECK((count_of(code, "v_permlanex16") > 0) == (gfx == "gfx1030"));
      const std::string notes = run_program({"llvm-readelf-15", "--notes", file}).out;
      CHECK(count_of(notes, ".private_segment_fixed_size: 0\n") == count_of(notes, ".symbol:"));
      CHECK(count_of(notes, ".symbol:") > 0);
    }
  }
}

TEST_CASE("the header compiles for a device with no f64 and no 64-bit atomics" *
          doctest::skip(lacks_clang())) {
  const Scratch scratch;
  const Outcome outcome =
      run_program({CLANG, "-target", "spir64", "-fsyntax-only", "-Werror", "-Xclang",
                   "-cl-ext=-cl_khr_fp64,-cl_khr_int64_base_atomics,-cl_khr_int64_extended_atomics",
                   scratch.write("a.cl", header(Target()))});
  CHECK_MESSAGE(outcome.status == 0, outcome.err);
}

TEST_CASE("the tool prints the header of C++, with no device") {
  const Words no_device{"OCL_ICD_VENDORS=/nonexistent", "OCL_ICD_FILENAMES"};
  const Operator range = Operator::from_file("examples/range.cl");
  CHECK((clfold({"header", "--target", "intel:simd8"}, no_device).out ==
         header(parse_target("intel:simd8"))));
  CHECK((clfold({"header", "--target", "generic-gpu", "--divergent", "--operator",
                 "examples/range.cl", "--src-type", "f32,s8"})
             .out == header(Target(), {{{range}, {range, Type::s8}}, true})));
  check_failure({"header", "--target", "intel:simd12"}, 2, "intel:simd4 to intel:simd128");
  check_failure({"header", "--target", "amd:gfx700"}, 2, "from gfx800 on");
}

TEST_CASE("no two operators share a name in the header") {
  CHECK(header(Target(), {{{Alg::sum}, {Alg::argmin}, {Alg::argmin}}}) ==
        header(Target(), {{{Alg::argmin}}}));
  check_refused("has a sum_f32 already", [] {
    header(Target(), {{{Alg::sum, Type::f32, Type::f64}}});
  });
  check_refused("would be mean_f32", [] {
    header(Target(), {{{Alg::mean}, {Alg::mean, Type::f32, Type::f64}}});
  });
}

TEST_CASE("a target that the device cannot run is refused") {
  check_error(ErrorCode::unsupported, "amd:gfx90a does not run", [] {
    const Engine engine(native().context(), native().device().id, {.target = "amd:gfx90a"});
  });
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::header_test
