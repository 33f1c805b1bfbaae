#pragma once

#include <atomic>

#include "disk_cache.hpp"
#include "kernel.hpp"
#include "log.hpp"
#include "memory_cache.hpp"

namespace clfold {

/// Where a kernel came from, quickest first.
enum class Origin { memory, disk, compiled };

/// Gets a key's kernel from memory, from disk, or from the compiler. Thread-safe. Trouble with the
/// disk costs one warning, and never fails a call.
class KernelStore {
 public:
  struct Found {
    std::shared_ptr<const Kernel> kernel;
    Origin origin;
  };

  /// The references must outlive the store.
  KernelStore(const cl::Context& context, const DeviceFacts& device, const Target& target,
              const Log& log, const EngineOptions& options);

  /// `launch_bytes` is the size of the kernel's launch_t.
  Found get(const KernelConfig& config, std::size_t launch_bytes);

  [[nodiscard]] EngineStats stats() const;

 private:
  Found make(const KernelConfig& config, std::size_t launch_bytes);
  std::shared_ptr<const Kernel> load(const std::string& source);
  std::shared_ptr<const Kernel> compile(const KernelConfig& config, const std::string& source);
  void store(const KernelConfig& config, const std::string& source, const Kernel& kernel,
             std::size_t launch_bytes);
  void give_up_storing(const std::exception& error);
  /// Says where the source went, or why it did not.
  std::string save_source(const std::filesystem::path& folder, const KernelConfig& config,
                          const std::string& source) const;

  const cl::Context& context_;
  const DeviceFacts& device_;
  const Target& target_;
  const Log& log_;
  std::string builder_;
  std::filesystem::path dump_dir_;
  std::filesystem::path cache_dir_;
  MemoryCache<KernelConfig, std::shared_ptr<const Kernel>> memory_;
  std::optional<DiskCache> disk_;
  std::atomic<bool> storing_ = true;
  std::atomic<std::uint64_t> disk_hits_ = 0;
  std::atomic<std::uint64_t> compiled_ = 0;
};

}  // namespace clfold
