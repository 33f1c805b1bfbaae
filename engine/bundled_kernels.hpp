#pragma once

#include <clfold/bundle.hpp>

#include "device.hpp"
#include "log.hpp"

namespace clfold {

/// An engine's bundles. A kernel is looked up by its source, so one that another release would
/// write differently is never found.
class BundledKernels {
 public:
  /// `bundles` is as in EngineOptions. `log` must outlive this.
  BundledKernels(std::vector<Bundle> bundles, bool jit, const Log& log);

  [[nodiscard]] const std::vector<Bundle>& bundles() const { return bundles_; }

  /// Hands `take` each binary that suits the device, the quickest to load first, until it throws no
  /// Error. Returns why there was none, or else nothing.
  [[nodiscard]] std::string load(const cl::Context& context, const DeviceFacts& device,
                                 std::string_view source,
                                 const std::function<void(const cl::Program&)>& take) const;

 private:
  std::vector<Bundle> bundles_;
  const Log& log_;
};

}  // namespace clfold
