#pragma once

#include <atomic>
#include <clfold/engine.hpp>

#include "bundled_kernels.hpp"
#include "disk_cache.hpp"
#include "kernel.hpp"
#include "log.hpp"
#include "memory_cache.hpp"

namespace clfold {

/// Where a kernel came from, quickest first.
enum class Origin { memory, bundle, disk, compiled };

/// The stem of the files that hold a kernel.
std::string kernel_file_name(const KernelConfig& config, const std::string& source);

/// Gets a key's kernel from memory, a bundle, the disk, or the compiler. Thread-safe. Trouble with
/// the disk costs one warning, and never fails a call.
class KernelStore {
 public:
  struct Found {
    std::shared_ptr<const Kernel> kernel;
    Origin origin;
  };

  /// The references must outlive the store.
  KernelStore(const cl::Context& context, const DeviceFacts& device, const Target& target,
              const Log& log, const EngineOptions& options);

  Found get(const KernelConfig& config);
  /// Also readies the kernel for its first launch, and keeps it for good.
  std::shared_ptr<const Kernel> preload(const KernelConfig& config);

  [[nodiscard]] const std::vector<Bundle>& bundles() const { return bundled_.bundles(); }
  [[nodiscard]] EngineStats stats() const;

 private:
  Found make(const KernelConfig& config);
  std::shared_ptr<const Kernel> load(const std::string& source);
  std::shared_ptr<const Kernel> compile(const KernelConfig& config, const std::string& source);
  void store(const KernelConfig& config, const std::string& source, const Kernel& kernel);
  void give_up_storing(const std::exception& error);
  /// Says where the source went, or why it did not.
  std::string save_source(const std::filesystem::path& folder, const KernelConfig& config,
                          const std::string& source) const;

  const cl::Context& context_;
  const DeviceFacts& device_;
  const Target& target_;
  const Log& log_;
  std::string builder_;
  bool jit_;
  BundledKernels bundled_;
  std::filesystem::path dump_dir_;
  std::filesystem::path cache_dir_;
  MemoryCache<KernelConfig, std::shared_ptr<const Kernel>> memory_;
  std::optional<DiskCache> disk_;
  std::atomic<bool> storing_ = true;
  std::atomic<std::uint64_t> bundle_hits_ = 0;
  std::atomic<std::uint64_t> disk_hits_ = 0;
  std::atomic<std::uint64_t> compiled_ = 0;
};

}  // namespace clfold
