#pragma once

#include <atomic>
#include <clfold/engine.hpp>

#include "bundles/bundled_kernels.hpp"
#include "disk_cache.hpp"

namespace clfold {

/// Where a program came from, quickest first.
enum class Origin { memory, bundle, disk, compiled };

/// The stem of the files that hold a source.
std::string file_stem(std::string_view name, const std::string& source);

/// How to come by one program.
struct Recipe {
  std::string name;   ///< fit for a file's
  std::string label;  ///< for people: the key, or the user's file
  std::function<std::string(const Target&)> write;
  /// Takes a program that was loaded or compiled. An Error refuses a loaded one.
  std::function<void(const Shared<Module>&)> take;
  /// Gets the driver's log, and throws if the user's text is the cause.
  std::function<void(std::string_view)> blame;
  std::function<void()> before_storing = [] {};
};

/// Gets a source's program from a bundle, the disk, or the compiler. Thread-safe. Trouble with the
/// disk costs one warning, and never fails a call.
class BinaryStore {
 public:
  /// The references must outlive the store.
  BinaryStore(runtime::Device& device, const Target& target, Log& log,
              const EngineOptions& options);

  Origin fetch(const Recipe& recipe);

  [[nodiscard]] runtime::Device& device() const { return device_; }
  [[nodiscard]] const Target& target() const { return target_; }
  [[nodiscard]] const std::vector<Bundle>& bundles() const { return bundled_.bundles(); }
  [[nodiscard]] bool jit() const { return jit_; }
  [[nodiscard]] EngineStats stats() const;

 private:
  bool load(const Recipe& recipe, const std::string& source);
  Shared<Module> compile(const Recipe& recipe, const std::string& source);
  void store(const Recipe& recipe, const std::string& source, Module module);
  void give_up_storing(const std::exception& error);
  /// Says where the source went, or why it did not.
  [[nodiscard]] std::string save_source(const std::filesystem::path& folder, const Recipe& recipe,
                                        const std::string& source) const;

  runtime::Device& device_;
  const Target& target_;
  Log& log_;
  std::string builder_;
  bool jit_;
  BundledKernels bundled_;
  std::filesystem::path dump_dir_;
  std::filesystem::path cache_dir_;
  std::optional<DiskCache> disk_;
  std::atomic<bool> storing_ = true;
  std::atomic<std::uint64_t> bundle_hits_ = 0;
  std::atomic<std::uint64_t> disk_hits_ = 0;
  std::atomic<std::uint64_t> compiled_ = 0;
};

}  // namespace clfold
