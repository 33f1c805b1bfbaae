#pragma once

#include <clfold/bundle.hpp>

#include "kernel.hpp"
#include "log.hpp"

namespace clfold {

/// An engine's bundles. A kernel is looked up by its source, so one that another release would
/// write differently is never found.
class BundledKernels {
 public:
  struct Found {
    std::shared_ptr<const Kernel> kernel{};
    std::string why_not{};  ///< if there is none
  };

  /// `bundles` is as in EngineOptions. `log` must outlive this.
  BundledKernels(std::vector<Bundle> bundles, bool jit, const Log& log);

  [[nodiscard]] const std::vector<Bundle>& bundles() const { return bundles_; }

  /// Tries each binary that suits the device, the quickest to load first.
  [[nodiscard]] Found load(const cl::Context& context, const DeviceFacts& device,
                           std::string_view source) const;

 private:
  std::vector<Bundle> bundles_;
  const Log& log_;
};

}  // namespace clfold
