#pragma once

#include <clfold/bundle.hpp>

#include "handles.hpp"
#include "log.hpp"

namespace clfold {

/// An engine's bundles. A kernel is looked up by its source, so one that another release would
/// write differently is never found.
class BundledKernels {
 public:
  /// `bundles` is as in EngineOptions. `log` must outlive this.
  BundledKernels(std::vector<Bundle> bundles, bool jit, Log& log);

  [[nodiscard]] const std::vector<Bundle>& bundles() const { return bundles_; }

  /// Hands `take` each binary that suits the device, the quickest to load first, until it throws no
  /// Error. Returns why there was none, or else nothing.
  [[nodiscard]] std::string load(runtime::Device& device, std::string_view source,
                                 const std::function<void(const Shared<Module>&)>& take) const;

 private:
  std::vector<Bundle> bundles_;
  std::string path_;  ///< of the bundle that CLFOLD_BUNDLE names, if that is the one in use
  Log& log_;
};

}  // namespace clfold
