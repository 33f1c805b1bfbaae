#include "bundles/bundled_kernels.hpp"

#include <algorithm>
#include <clfold/engine.hpp>

#include "environment.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

/// As one word of a shell's command.
std::string shell_word(std::string text) {
  for (std::size_t at = 0; (at = text.find('\'', at)) != std::string::npos; at += 4)
    text.replace(at, 1, R"('\'')");
  return "'" + text + "'";
}

/// `path` is that of the only bundle, if it is known.
std::string why_absent(const std::vector<Bundle>& bundles, const std::string& path) {
  if (bundles.empty()) return "there is no bundle (CLFOLD_BUNDLE)";
  std::vector<std::string> each;
  std::string remedy;
  for (const Bundle& bundle : bundles) {
    each.push_back(fmt::format("{}", fmt::join(bundle.targets(), ", ")));
    if (bundle.release() == version()) continue;
    remedy = fmt::format(
        ". It was made by clfold {}, whose kernels differ from those of this clfold, {}. Rebuild "
        "it with `clfold precompile {} -o new.bundle`",
        bundle.release(), version(), path.empty() ? "old.bundle" : shell_word(path));
  }
  return fmt::format("the bundle (made for {}) lacks a kernel{}", fmt::join(each, "; and for "),
                     remedy);
}

}  // namespace

BundledKernels::BundledKernels(std::vector<Bundle> bundles, bool jit, Log& log)
    : bundles_(std::move(bundles)), log_(log) {
  const std::filesystem::path named = environment("CLFOLD_BUNDLE");
  if (!bundles_.empty() || named.empty()) return;
  try {
    bundles_.push_back(within("CLFOLD_BUNDLE", [&] { return Bundle(named); }));
    path_ = std::filesystem::absolute(named);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported || !jit) throw;
    log_.warn(error.what());
  }
}

std::string BundledKernels::load(runtime::Device& device, std::string_view source,
                                 const std::function<void(const Shared<Module>&)>& take) const {
  std::vector<BundleBinary> binaries;
  for (const Bundle& bundle : bundles_) {
    for (const BundleKernel& kernel : bundle.kernels()) {
      if (kernel.source != source) continue;
      binaries.insert(binaries.end(), kernel.binaries.begin(), kernel.binaries.end());
    }
  }
  if (binaries.empty()) return why_absent(bundles_, path_);
  const auto rank = [&](const BundleBinary& binary) {
    return suitability(device.facts, binary.format, binary.built_for);
  };
  std::ranges::stable_sort(binaries, std::greater(), rank);
  std::string why_not = fmt::format("the bundle's {} binary is not for this device and driver",
                                    binaries.front().format);
  for (const BundleBinary& binary : binaries) {
    if (rank(binary) == 0) break;
    try {
      take(device.load(binary.format, binary.bytes));
      return "";
    } catch (const Error& error) {
      why_not = fmt::format("the bundle's {} binary was refused ({})", binary.format, error.what());
      log_.debug(why_not);
    }
  }
  return why_not;
}

}  // namespace clfold
