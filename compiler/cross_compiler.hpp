#pragma once

#include <clfold/key.hpp>

#include "files.hpp"
#include "subprocess.hpp"

namespace clfold {

/// As a BundleBinary, but with its own bytes.
struct Binary {
  std::string format;
  std::string built_for;
  std::string bytes;
};

/// What clang calls the machine that the target's kernels are for.
std::string_view clang_triple(const Target& target);

/// Compiles a source by clang, with no device. `config` is its kernel's key, or null for a user's
/// program. Threads may share one.
class CrossCompiler {
 public:
  /// Finds the programs and libraries that the target needs, or says which to install.
  CrossCompiler(const Target& target, std::string_view language);

  [[nodiscard]] std::vector<Binary> compile(std::string_view source,
                                            const KernelConfig* config) const;
  [[nodiscard]] std::string assembly(std::string_view source, const KernelConfig* config) const;

  /// Why there will be no cubins, for a target that could have them.
  [[nodiscard]] const std::string& caveat() const { return caveat_; }

 private:
  void set_up_nvidia();
  void set_up_amd();
  [[nodiscard]] std::string run_clang(std::string_view source, const KernelConfig* config,
                                      const Words& options) const;

  Target target_;
  Words clang_;
  Words second_step_;  ///< ptxas or llvm-spirv
  std::string architecture_;
  std::string caveat_;
};

}  // namespace clfold
