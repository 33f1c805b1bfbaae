// Precompiled kernels. docs/precompiling.md describes bundles and their format.
#pragma once

#include <clfold/tuning.hpp>
#include <memory>
#include <span>

namespace clfold {

struct BundleBinary {
  std::string_view format{};     ///< "driver", "cubin", "ptx", "hsaco" or "spirv"
  std::string_view built_for{};  ///< the driver and device, or the architecture
  std::string_view bytes{};
};

struct BundleKernel {
  std::string_view target{};  ///< one of Bundle::targets()
  std::string_view name{};    ///< unique for the target, and fit for a file's
  std::string_view key{};
  std::string_view source{};
  std::vector<BundleBinary> binaries{};
};

namespace detail {
struct BundleState;
}

/// The contents of a bundle file. It is immutable and cheap to copy, and its views last as long as
/// any copy does. Binaries are code: load only bundles that you trust.
class CLFOLD_API Bundle {
 public:
  explicit Bundle(const std::filesystem::path& path);
  /// Copies the bytes.
  explicit Bundle(std::span<const std::byte> bytes);

  [[nodiscard]] std::span<const std::byte> bytes() const;
  /// Writes a file that appears whole or not at all.
  void save(const std::filesystem::path& path) const;

  [[nodiscard]] std::string_view release() const;  ///< the version of clfold that made it
  /// With problems() and tuning(), what `precompile` takes to build the bundle again.
  [[nodiscard]] std::vector<std::string> targets() const;
  [[nodiscard]] std::vector<Problem> problems() const;
  [[nodiscard]] Tuning tuning() const;
  [[nodiscard]] const std::vector<BundleKernel>& kernels() const;

 private:
  std::shared_ptr<const detail::BundleState> state_;
};

}  // namespace clfold
