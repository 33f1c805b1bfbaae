#pragma once

#include <clfold/target.hpp>

#include "subprocess.hpp"

namespace clfold {

/// clang declares no Intel function by itself. This goes before a source.
inline constexpr std::string_view intel_declarations =
    "uint __attribute__((overloadable, convergent)) intel_sub_group_shuffle(uint, uint);\n"
    "#line 1 \"source.cl\"\n";

/// As a BundleBinary, but with its own bytes.
struct Binary {
  std::string format;
  std::string built_for;
  std::string bytes;
};

/// NVIDIA's assembler rations a kernel's registers by these bounds. Without them, it may save
/// registers by waiting for each load.
struct LaunchBounds {
  std::string_view kernel{};  ///< its name; empty for a user's program
  int group_size = 0;         ///< 0 to leave it unsaid
  int resident_groups = 0;    ///< on one compute unit; 0 to leave it unsaid
};

/// Compiles a source by clang, or for CUDA by NVRTC, with no device. Threads may share one.
class CrossCompiler {
 public:
  /// Finds the programs and libraries that the target needs, or says which to install. An NVIDIA
  /// `architecture` takes the place of the target's.
  explicit CrossCompiler(const Target& target, int architecture = 0);

  [[nodiscard]] std::vector<Binary> compile(std::string_view source,
                                            const LaunchBounds& bounds) const;
  [[nodiscard]] std::string assembly(std::string_view source, const LaunchBounds& bounds) const;

  /// Why there will be no cubins, for a target that could have them.
  [[nodiscard]] const std::string& caveat() const { return caveat_; }

 private:
  void set_up_nvidia();
  void set_up_amd();
  [[nodiscard]] std::string run_clang(std::string_view source, const LaunchBounds& bounds,
                                      const Words& options) const;

  Target target_;
  Words clang_;
  Words second_step_;  ///< ptxas or llvm-spirv
  std::string architecture_;
  std::string caveat_;
};

}  // namespace clfold
