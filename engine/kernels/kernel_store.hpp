#pragma once

#include "kernels/binary_store.hpp"
#include "memory_cache.hpp"

template <>
struct std::hash<clfold::ProgramDesc> {
  std::size_t operator()(const clfold::ProgramDesc& desc) const noexcept {
    return std::hash<std::string>()(desc.source);
  }
};

namespace clfold {

/// Keeps kernels and users' programs in memory, and gets new ones from a BinaryStore. Thread-safe.
class KernelStore {
 public:
  struct Found {
    std::shared_ptr<const Kernel> kernel;
    Origin origin;
  };

  /// `binaries` must outlive this.
  KernelStore(BinaryStore& binaries, std::size_t capacity)
      : binaries_(binaries), kernels_(capacity), programs_(capacity) {}

  Found get(const KernelConfig& config);
  Shared<Module> get(const ProgramDesc& desc);
  /// These keep the kernel or program for good. A kernel is readied for its first launch too.
  std::shared_ptr<const Kernel> preload(const KernelConfig& config);
  void preload(const ProgramDesc& desc);

  [[nodiscard]] EngineStats stats() const;

 private:
  /// If kernels cannot require a sub-group size, the driver may choose another than the target's.
  void check_subgroup_size(Module module) const;

  BinaryStore& binaries_;
  MemoryCache<KernelConfig, std::shared_ptr<const Kernel>> kernels_;
  MemoryCache<ProgramDesc, Shared<Module>> programs_;
  std::array<std::atomic<std::uint64_t>, 4> fetches_{};  ///< by Origin
};

}  // namespace clfold
