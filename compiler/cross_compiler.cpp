#include "cross_compiler.hpp"

#include "cuda.hpp"
#include "environment.hpp"
#include "files.hpp"
#include "refuse.hpp"
#include "targets/back_ends.hpp"

namespace clfold {
namespace {

namespace fs = std::filesystem;

/// Drivers inline every function into the kernel, and keep no other copy. Otherwise clang leaves
/// states and launch values in memory.
constexpr std::string_view inline_all = R"(
#pragma clang attribute a.push(__attribute__((always_inline)), apply_to = function)
#pragma clang attribute b.push(__attribute__((internal_linkage)), apply_to = function)
#define kernel _Pragma("clang attribute a.pop") _Pragma("clang attribute b.pop") __kernel
#line 1 "source.cl"
)";

/// OpenCL C has no way to give NVIDIA's bounds, so they join the module as NVVM IR's annotations.
std::string annotations(const LaunchBounds& bounds) {
  if (bounds.group_size == 0) return "";
  std::string pairs = fmt::format(R"(!"reqntidx", i32 {})", bounds.group_size);
  if (bounds.resident_groups > 0)
    pairs += fmt::format(R"(, !"minctasm", i32 {})", bounds.resident_groups);
  constexpr int unused_node = 1 << 24;
  return fmt::format("!nvvm.annotations = !{{!{0}}}\n!{0} = !{{ptr @{1}, {2}}}\n", unused_node,
                     bounds.kernel, pairs);
}

/// Runs a program on a file that holds `input`, and returns the file that it writes.
std::string transform(const Words& command, const std::string& name, std::string_view input) {
  const Scratch scratch;
  const fs::path output = scratch.path() / "output";
  const Outcome outcome = run_program(command + Words{scratch.write(name, input), "-o", output});
  if (outcome.status != 0) {
    fail(ErrorCode::build_failed, "{} did not compile a kernel:\n{}", command.front(), outcome.err);
  }
  return read_text(output);
}

std::vector<Binary> by_nvrtc(std::string_view source, int architecture) {
  const runtime::CudaCode code = runtime::compile_cuda(std::string(source), architecture);
  const std::string built_for = fmt::format("sm_{}", code.architecture);
  std::vector<Binary> binaries{{"ptx", built_for, code.ptx}};
  if (!code.cubin.empty()) binaries.push_back({"cubin", built_for, code.cubin});
  return binaries;
}

/// Checks that a program is on PATH or, if it is given by its path, exists.
std::string needed(const std::string& program, const Target& target, std::string_view remedy) {
  const bool is_path = program.find('/') != std::string::npos;
  if (is_path ? fs::exists(program) : !find_program(program).empty()) return program;
  unsupported("target {} needs {}; {}", target.name, program, remedy);
}

}  // namespace

CrossCompiler::CrossCompiler(const Target& target, int architecture) : target_(target) {
  if (architecture > 0) target_.architecture = architecture;
  if (target.dialect == Dialect::cuda) return;
  const std::string triple(back_end_of(target).triple);
  const std::string clang = needed(environment("CLFOLD_CLANG", CLFOLD_CLANG), target,
                                   "install it, or name a clang of 15 or later in CLFOLD_CLANG");
  clang_ = {clang, "-target", triple, fmt::format("-cl-std={}", language_of(target)), "-w", "-O3"};
  clang_.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
  if (target.back_end == BackEnd::nvidia) set_up_nvidia();
  if (target.back_end == BackEnd::amd) set_up_amd();
  if (triple != "spir64") return;
  // llvm-spirv reads the bitcode of its own version only.
  const std::string version = run_program({clang, "-dumpversion"}).out;
  const std::string spirv =
      needed("llvm-spirv-" + version.substr(0, version.find('.')), target, "install it");
  // Khronos's shuffles start with SPIR-V 1.3.
  second_step_ = {
      spirv, "--spirv-ext=+SPV_INTEL_subgroups",
      target.back_end == BackEnd::khronos ? "--spirv-max-version=1.3" : "--spirv-max-version=1.2"};
}

void CrossCompiler::set_up_nvidia() {
  const std::string known = run_program(clang_ + Words{"--print-supported-cpus"}).err;
  int nearest = target_.architecture;
  while (nearest > 70 && known.find(fmt::format("sm_{}\n", nearest)) == std::string::npos)
    --nearest;
  architecture_ = fmt::format("sm_{}", nearest);

  const fs::path libclc =
      fs::path(environment("CLFOLD_LIBCLC", CLFOLD_LIBCLC)) / "nvptx64--nvidiacl.bc";
  if (!fs::exists(libclc)) {
    unsupported("target {} needs {}; install libclc, or name its folder in CLFOLD_LIBCLC",
                target_.name, libclc.string());
  }
  clang_ = clang_ +
           Words{"-march=" + architecture_, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", libclc};

  const fs::path ptxas = find_program("ptxas");
  const std::string wanted = fmt::format("sm_{}", target_.architecture);
  if (!ptxas.empty() &&
      run_program({ptxas, "--help"}).out.find('\'' + wanted + '\'') != std::string::npos) {
    second_step_ = {ptxas, "-arch=" + wanted};
  } else {
    caveat_ = fmt::format(
        "no ptxas on PATH knows {}, so the bundle has PTX alone, which loads more slowly", wanted);
  }
}

void CrossCompiler::set_up_amd() {
  architecture_ = target_.name.substr(target_.name.find(':') + 1);
  clang_.push_back("-mcpu=" + architecture_);
  // clang finds the device libraries of a ROCm installation by itself.
  if (environment("ROCM_PATH").empty() && !std::string_view(CLFOLD_ROCM_BITCODE).empty())
    clang_.emplace_back("--rocm-device-lib-path=" CLFOLD_ROCM_BITCODE);
}

std::string CrossCompiler::run_clang(std::string_view source, const LaunchBounds& bounds,
                                     const Words& options) const {
  return transform(
      clang_ + options, "source.cl",
      fmt::format("{}{}{}", intel_declarations, bounds.kernel.empty() ? "" : inline_all, source));
}

std::string CrossCompiler::assembly(std::string_view source, const LaunchBounds& bounds) const {
  if (target_.dialect == Dialect::cuda) return compile(source, bounds).front().bytes;
  if (target_.back_end != BackEnd::nvidia) return run_clang(source, bounds, {"-S"});
  // Inlining comes first, as a step of its own. Otherwise loops over arrays of states are unrolled
  // before their lengths are known, and the states stay in memory.
  const std::string inlined =
      run_clang(source, bounds, {"-S", "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone"});
  std::string text = transform(clang_ + Words{"-S"}, "source.ll", inlined + annotations(bounds));
  if (const std::size_t at = text.find("\n.extern "); at != std::string::npos) {
    const std::size_t end = text.find('\n', at + 1);
    fail(ErrorCode::build_failed, "a kernel calls a function that libclc lacks:{}",
         text.substr(at, end - at));
  }
  return text;
}

std::vector<Binary> CrossCompiler::compile(std::string_view source,
                                           const LaunchBounds& bounds) const {
  if (target_.dialect == Dialect::cuda) return by_nvrtc(source, target_.architecture);
  if (target_.back_end == BackEnd::amd)
    return {{"hsaco", architecture_, run_clang(source, bounds, {})}};
  if (target_.back_end != BackEnd::nvidia) {
    // The driver optimises; llvm-spirv cannot translate all that clang's passes make.
    const std::string bitcode =
        run_clang(source, bounds, {"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"});
    return {{"spirv", "any", transform(second_step_, "source.bc", bitcode)}};
  }
  std::vector<Binary> binaries{{"ptx", architecture_, assembly(source, bounds)}};
  if (!second_step_.empty()) {
    binaries.push_back({"cubin", fmt::format("sm_{}", target_.architecture),
                        transform(second_step_, "source.ptx", binaries.front().bytes)});
  }
  return binaries;
}

}  // namespace clfold
