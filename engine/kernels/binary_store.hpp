#pragma once

#include <atomic>

#include "disk_cache.hpp"
#include "handles.hpp"
#include "kernels/recipe.hpp"
#include "log.hpp"

namespace clfold {

/// Where a program came from, quickest first.
enum Origin { from_memory, from_bundle, from_disk, from_compiler };

inline std::string_view to_string(Origin origin) {
  return std::array{"memory", "bundle", "disk", "compiled"}.at(origin);
}

/// Gets a source's program from a bundle, the disk, or the compiler. A program is looked up by its
/// source, so one that another release would write differently is never found. Thread-safe. Trouble
/// with the disk costs one warning, and never fails a call.
class BinaryStore {
 public:
  /// Takes a program that was loaded or compiled. It refuses a loaded program by throwing an Error.
  using Take = std::function<void(const Shared<Module>&)>;

  /// The references must outlive the store.
  BinaryStore(runtime::Device& its_device, const Target& its_target, Log& log,
              const EngineOptions& options);

  Origin fetch(const Recipe& recipe, const Take& take,
               const std::function<void()>& before_storing = {});

  /// The disk cache's answer to a question about this driver. If it has none, it finds out.
  std::string remembered(const std::string& question, const std::function<std::string()>& find_out);

  [[nodiscard]] const std::vector<Bundle>& bundles() const { return bundles_; }

  /// Hold the result while compiling.
  [[nodiscard]] std::shared_ptr<void> compiling() const {
    return while_compiling_ ? while_compiling_() : nullptr;
  }

  runtime::Device& device;
  const Target& target;
  const bool jit;

 private:
  /// Returns why no binary of the bundles served, or else an empty string.
  std::string load_from_bundles(std::string_view source, const Take& take);
  bool load_from_disk(const std::string& source, const Take& take);
  Shared<Module> compile(const Recipe& recipe, const std::string& source);
  void give_up_storing(const std::exception& error);
  /// Says where the source went, or why it was not saved.
  std::string save_source(const std::filesystem::path& folder, const Recipe& recipe,
                          const std::string& source);

  std::string_view jit_switch_;  ///< what turned compiling off, for messages
  Log& log_;
  std::function<std::shared_ptr<void>()> while_compiling_;
  std::string builder_ = builder_of(device.facts);
  std::vector<Bundle> bundles_;
  std::string bundle_path_;  ///< if the only bundle is the one that CLFOLD_BUNDLE names
  std::filesystem::path dump_dir_;
  std::filesystem::path cache_dir_;
  std::optional<DiskCache> disk_;
  std::atomic<bool> storing_ = true;
};

}  // namespace clfold
