// Compiling ahead of time. docs/precompiling.md says what each target needs.
#pragma once

#include <clfold/bundle.hpp>
#include <clfold/log.hpp>

namespace clfold {

struct PrecompileOptions {
  /// clang compiles for a target such as "nvidia:sm_90", with no device. The device's driver
  /// compiles for "local", which is its own target and the default, and for "local:TARGET".
  std::vector<std::string> targets{};
  std::string device{};  ///< as in EngineOptions
  int jobs = 0;          ///< processes at once; 0 for one per core
  /// Called with the kernels built so far and their total, by one thread at a time. What it throws
  /// ends the work, and reaches the caller.
  std::function<void(std::size_t, std::size_t)> progress{};
  LogSink log_sink{};  ///< as in EngineOptions
  /// The bundle gets its entries for the problems, and their kernels. If unset: the file that
  /// CLFOLD_TUNING names, if any.
  std::optional<Tuning> tuning{};
};

/// Builds every kernel that calls of the problems can use.
CLFOLD_API Bundle precompile(const std::vector<Problem>& problems,
                             const PrecompileOptions& options = {});

/// The PTX or AMD assembly that clang makes of a kernel. Needs no device.
CLFOLD_API std::string assembly(const KernelConfig& config, const Target& target);

}  // namespace clfold
