// The disk cache of compiled kernels. docs/cache.md describes it.
#pragma once

#include <chrono>
#include <clfold/export.hpp>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clfold {

struct CacheOptions {
  /// If empty: CLFOLD_CACHE_DIR, or else clfold/ in the XDG cache folder.
  std::filesystem::path dir{};
  /// If unset: CLFOLD_CACHE_MAX_SIZE, or else 1 GiB. 0 turns the disk cache off.
  std::optional<std::uint64_t> max_bytes{};
};

struct CacheEntry {
  std::filesystem::path path{};
  std::uint64_t bytes = 0;
  std::chrono::system_clock::time_point last_used{};
  bool intact = false;  ///< its checksum holds
  std::string label{};  ///< the device and the key, if it is intact
};

/// Looks into a disk cache, and tidies it. It needs no device, and other processes may be using the
/// cache meanwhile. Files that are not clfold's own are never touched.
class CLFOLD_API CacheFolder {
 public:
  explicit CacheFolder(const CacheOptions& options = {});

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint64_t max_bytes() const { return max_bytes_; }

  /// Where engines look for a tuning file by default.
  [[nodiscard]] std::filesystem::path tuning_file() const { return path_ / "tuning.json"; }

  /// Most recently used first.
  [[nodiscard]] std::vector<CacheEntry> entries() const;

  /// Removes damaged entries, and the least recently used beyond max_bytes(). Returns how many.
  std::size_t prune();
  std::size_t clear();

 private:
  std::filesystem::path path_;
  std::uint64_t max_bytes_;
};

}  // namespace clfold
