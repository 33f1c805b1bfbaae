#include "cross_compiler.hpp"

#include "environment.hpp"
#include "libclang.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view nvidia_triple = "nvptx64-nvidia-nvcl";
constexpr std::string_view amd_triple = "amdgcn-amd-amdhsa";
constexpr std::string_view spir_triple = "spir64";

/// Drivers inline every function into the kernel, and drop it. Without that, clang leaves states
/// and launch values in memory.
constexpr std::string_view inline_all = R"(
#pragma clang attribute a.push(__attribute__((always_inline)), apply_to = function)
#pragma clang attribute b.push(__attribute__((internal_linkage)), apply_to = function)
#define kernel _Pragma("clang attribute a.pop") _Pragma("clang attribute b.pop") __kernel
#line 1 "source.cl"
)";

/// What clang leaves out of PTX, and what ptxas then rations registers by. Told of no occupancy, it
/// may save registers by waiting for each load: on an H200, sums of rows of 64 f32 take 74 us so,
/// and 68 us when it aims at 1024 resident work-items or more. Light kernels gain from 1536 (the
/// min of long rows takes 64 us for 67). But wider states spill (a bf16 argmax takes 92 us for 71),
/// and short rows do best unbounded (76 us for 82 on rows of 49 f16).
std::string launch_bounds(const KernelConfig& config) {
  if (config.schedule == Schedule::short_rows && config.group_size <= 256) return "";
  std::string bounds = fmt::format("\n.reqntid {}, 1, 1", config.group_size);
  const bool few_states = config.schedule == Schedule::rows || config.vect_size < 16;
  if (config.secondary_alg != SecondaryAlg::none && few_states && config.group_size >= 64) {
    const bool light =
        config.schedule == Schedule::rows && config.vect_size <= 4 && config.src_types.size() == 1;
    bounds += fmt::format("\n.minnctapersm {}",
                          (light && config.group_size <= 256 ? 1536 : 1024) / config.group_size);
  }
  return bounds;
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

/// A clang, and if asked the llvm-spirv of the same version, since that reads no other's. Later
/// ones come last: with Debian 12's libraries, clang 22 refuses AMD's, and gives up NVIDIA's
/// read-only loads.
std::pair<std::string, std::string> find_clang(const Target& target, bool with_spirv) {
  Words names{environment("CLFOLD_CLANG")};
  if (names.front().empty()) {
    names = {"clang-17", "clang-16", "clang-15"};
    for (int version = 18; version < 40; ++version)
      names.push_back(fmt::format("clang-{}", version));
    names.emplace_back("clang");
    std::erase_if(names, [](const std::string& name) { return find_program(name).empty(); });
  }
  for (const std::string& clang : names) {
    const auto version = static_cast<int>(
        std::strtol(run_program({clang, "-dumpversion"}).out.c_str(), nullptr, 10));
    fs::path spirv = find_program(fmt::format("llvm-spirv-{}", version));
    if (spirv.empty() && clang == names.back()) spirv = find_program("llvm-spirv");
    if (version >= 15 && (!with_spirv || !spirv.empty())) return {clang, spirv};
  }
  unsupported("target {} needs clang 15 or later, on PATH or in CLFOLD_CLANG{}", target.name,
              with_spirv ? ", and the llvm-spirv of its version on PATH" : "");
}

}  // namespace

std::string_view clang_triple(const Target& target) {
  if (target.back_end == BackEnd::nvidia) return nvidia_triple;
  return target.back_end == BackEnd::amd ? amd_triple : spir_triple;
}

CrossCompiler::CrossCompiler(const Target& target, std::string_view language) : target_(target) {
  const std::string triple(clang_triple(target));
  const auto [clang, spirv] = find_clang(target, triple == spir_triple);
  clang_ = {clang, "-target", triple, fmt::format("-cl-std={}", language), "-w", "-O3"};
  clang_.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
  if (triple == nvidia_triple) set_up_nvidia();
  if (triple == amd_triple) set_up_amd();
  if (triple != spir_triple) return;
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

  const std::string named = environment("CLFOLD_LIBCLC");
  const fs::path libclc = fs::path(named.empty() ? "/usr/lib/clc" : named) / "nvptx64--nvidiacl.bc";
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
  // clang finds the device libraries of a ROCm installation by itself, but not Debian's.
  const std::string debian = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";
  if (environment("ROCM_PATH").empty() && fs::exists(debian)) {
    clang_.push_back("--rocm-device-lib-path=" + debian);
  }
}

std::string CrossCompiler::run_clang(std::string_view source, const KernelConfig* config,
                                     const Words& options) const {
  return transform(
      clang_ + options, "source.cl",
      fmt::format("{}{}{}", intel_declarations, config != nullptr ? inline_all : "", source));
}

std::string CrossCompiler::assembly(std::string_view source, const KernelConfig* config) const {
  if (clang_triple(target_) != nvidia_triple) return run_clang(source, config, {"-S"});
  // Inlining comes first, as a step of its own. Otherwise loops over arrays of states are unrolled
  // before their lengths are known, and the states stay in memory.
  const std::string inlined =
      run_clang(source, config, {"-c", "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone"});
  std::string text = transform(clang_ + Words{"-S"}, "source.bc", inlined);
  if (const std::size_t at = text.find("\n.extern "); at != std::string::npos) {
    const std::size_t end = text.find('\n', at + 1);
    fail(ErrorCode::build_failed, "a kernel calls a function that libclc lacks:{}",
         text.substr(at, end - at));
  }
  if (config != nullptr && text.find("ntid ") == std::string::npos) {
    text.insert(text.find("\n{", text.find(".entry")), launch_bounds(*config));
  }
  return text;
}

std::vector<Binary> CrossCompiler::compile(std::string_view source,
                                           const KernelConfig* config) const {
  if (clang_triple(target_) == amd_triple)
    return {{"hsaco", architecture_, run_clang(source, config, {})}};
  if (clang_triple(target_) == spir_triple) {
    // The driver optimises; llvm-spirv cannot translate all that clang's passes make.
    const std::string bitcode =
        run_clang(source, config, {"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"});
    return {{"spirv", "any", transform(second_step_, "source.bc", bitcode)}};
  }
  std::vector<Binary> binaries{{"ptx", architecture_, assembly(source, config)}};
  if (!second_step_.empty()) {
    binaries.push_back({"cubin", fmt::format("sm_{}", target_.architecture),
                        transform(second_step_, "source.ptx", binaries.front().bytes)});
  }
  return binaries;
}

}  // namespace clfold
