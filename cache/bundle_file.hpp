// A bundle's bytes. docs/precompiling.md gives the layout.
#pragma once

#include <clfold/bundle.hpp>

namespace clfold {

struct BundleContents {
  std::string_view release;
  std::string_view problems;  ///< a problem file
  std::string_view tuning;    ///< a tuning file
  std::vector<std::string_view> targets;
  std::vector<BundleKernel> kernels;
};

std::string pack_bundle(const BundleContents& contents);

/// Views into `bytes`. Refuses damage; a later version of the format is `unsupported`.
BundleContents unpack_bundle(std::string_view bytes);

}  // namespace clfold
