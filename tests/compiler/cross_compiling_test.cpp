// Bundles that clang builds, with no device. One that the device here can take is run too.

#include "plan/launch.hpp"
#include "process.hpp"

namespace clfold::test::cross_compiling_test {
namespace {

TEST_SUITE_BEGIN("cross_compiling");

// NVIDIA's driver refuses an argument of another size, but PoCL does not.
TEST_CASE("the host packs as many bytes as a kernel's launch_t has") {
  const Scratch scratch;
  const Target target = parse_target("generic-gpu");
  for (const std::string keys :
       {R"("alg": "norm_lp_sum,max,argmin", "axes": [0])",
        R"("alg": "max,variance,min", "dst_type": "f64", "post_ops": "relu+add:s8")",
        R"("alg": "sum", "segments": 3, "dst_layout": "Ab4a", "set": {"index_bits": 64})"}) {
    const Problem problem = parse_problems(R"({"shape": [9, 20], )" + keys + "}").front();
    const KernelConfig key = plan(problem.desc, target, problem.pins).phases.front().config;
    const std::string source = generate(key, target) + "typedef char same[sizeof(launch_t) == " +
                               std::to_string(Signature(key, target).sizes.back()) +
                               " ? 1 : -1];\n";
    const Outcome outcome = run_program(
        {CLANG, "-target", "spir64", "-fsyntax-only", scratch.write("kernel.cl", source)});
    CHECK_MESSAGE(outcome.status == 0, outcome.err);
  }
}

const Words no_device{"OCL_ICD_VENDORS=/nonexistent", "OCL_ICD_FILENAMES"};
const Words variance{"--alg", "variance", "--src-type", "f16", "--shape", "3x40000", "--axes", "1"};

bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

TEST_CASE("one bundle holds PTX, AMD code objects and SPIR-V") {
  const Scratch scratch;
  const std::string path = scratch.path() / "all.bundle";
  const Words pins{"--set", "global_acc=ordered", "--set", "vect_size=1",
                   "--set", "group_size=128"};
  const Outcome outcome =
      clfold(Words{"precompile", "-o", path, "--target", "nvidia:sm_120,amd:gfx90a", "--target",
                   "AMD:gfx1030", "--target", "intel"} +
                 variance + pins,
             no_device);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const Bundle bundle(path);
  CHECK(bundle.targets() == Words{"nvidia:sm_120", "amd:gfx90a", "amd:gfx1030", "intel"});
  REQUIRE(bundle.kernels().size() == 4);

  const std::vector<BundleBinary>& nvidia = bundle.kernels()[0].binaries;
  CHECK(has(nvidia.at(0).bytes, ".target " + std::string(nvidia.at(0).built_for)));
  CHECK(has(nvidia.at(0).bytes, ".reqntid 128, 1, 1"));
  CHECK(nvidia.size() == (has(outcome.err, "no ptxas") ? 1 : 2));
  for (const std::size_t amd : {1U, 2U}) {
    const BundleBinary& binary = bundle.kernels()[amd].binaries.at(0);
    CHECK(binary.bytes.starts_with("\177ELF"));
    CHECK(has(binary.bytes, "amdgcn-amd-amdhsa--" + std::string(binary.built_for)));
  }
  CHECK(bundle.kernels()[3].binaries.at(0).bytes.starts_with("\x03\x02\x23\x07"));
}

TEST_CASE("a bundle for the device's target runs if the device takes its format, or says why not") {
  const Problem problem{.desc = {.alg = Alg::argmax, .src = {Type::f16, {3, 400000}}, .axes = {1}}};
  const Engine engine(
      {.bundles = {precompile({problem}, {.targets = {native().target().name}})}, .jit = false});
  const std::string extensions =
      cl::Device(engine.device().id, true).getInfo<CL_DEVICE_EXTENSIONS>();
  if (engine.device().kind == "gpu" || has(extensions, "cl_khr_il_program")) {
    check_random(engine, problem.desc);
  } else {
    check_error(ErrorCode::not_precompiled, "spirv binary is not for this device",
                [&] { static_cast<void>(engine.create(problem.desc)); });
  }
}

TEST_CASE("--emit asm prints assembly that keeps every state in registers") {
  const auto emit = [](const std::string& target) {
    return clfold(Words{"source", "--emit", "asm", "--target", target} + variance, no_device).out;
  };
  const std::string ptx = emit("nvidia:sm_90");
  const Words sum{"source", "--emit", "asm", "--target", "nvidia:sm_90", "--alg", "sum"};
  const std::string plain = clfold(sum + Words{"--shape", "40000"}, no_device).out;
  CHECK(has(plain, "ld.global.nc.v4"));
  CHECK(has(plain, ".minnctapersm 6"));
  // clang reads 16 bytes of f16 as two halves, which costs no time; it must go no narrower.
  CHECK((has(ptx, "ld.global.nc.v4") || has(ptx, "ld.global.nc.u64")));
  CHECK_FALSE(has(ptx, ".local"));
  CHECK(has(emit("amd:gfx90a"), ".private_segment_fixed_size: 0"));
  check_failure(Words{"source", "--emit", "asm", "--target", "intel"} + variance, 2, "no assembly");
}

TEST_CASE("a missing compiler is named, and only cross-compiling needs one") {
  const Words words = Words{"source", "--target", "nvidia:sm_90"} + variance;
  CHECK(clfold(words, {"CLFOLD_CLANG=/nonexistent"}).status == 0);
  const Words emit = words + Words{"--emit", "asm"};
  check_failure(emit, 1, "needs $(clang); install it", {"CLFOLD_CLANG=$(clang)"});
  check_failure(emit, 1, "install libclc", {"CLFOLD_LIBCLC=/nonexistent"});
  CHECK_FALSE(has(run_program({"ldd", built_file("clfold")}).out, "LLVM"));
}

TEST_CASE("libclang gives a mistake's file, line, column and caret") {
  const Scratch scratch;
  const std::string source =
      scratch.write("a.cl", "#line 7 \"mine.cl\"\nint f(void) {\n\treturn nothing;\n}");
  const Outcome outcome = run_program({WORKERS_PATH "/clfold-checker", source, "spir64", "CL1.2"});
  CHECK(outcome.status == 0);
  CHECK(outcome.out ==
        "mine.cl:8:9: error: use of undeclared identifier 'nothing'\n\treturn nothing;\n\t       "
        "^\n");
}

TEST_SUITE_END();

}  // namespace
}  // namespace clfold::test::cross_compiling_test
