#pragma once

#include <clfold/cache.hpp>

namespace clfold {

/// A folder of binaries that processes share. It takes no lock: an entry appears whole, by a
/// rename, or not at all. Each function throws std::system_error if the folder cannot be used.
class DiskCache {
 public:
  /// All that decides a binary.
  struct Key {
    std::string_view builder;  ///< the compiler and its options
    std::string_view source;
  };

  DiskCache(std::filesystem::path folder, std::uint64_t max_bytes)
      : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  /// Creates the folder, private, if there is none. Refuses a folder that others can change.
  void open() const;

  /// Nothing if the entry is absent or damaged. A hit counts as a use.
  [[nodiscard]] std::optional<std::string> load(Key key) const;
  void store(Key key, std::string_view label, std::string_view binary) const;

  /// Most recently used first. Reads and checks each.
  [[nodiscard]] std::vector<CacheEntry> entries() const;

  /// Removes entries, least recently used first, until at most `bytes` are left, and returns how
  /// many. It also removes the unfinished files of writers that died.
  [[nodiscard]] std::size_t shrink(std::uint64_t bytes) const;

 private:
  [[nodiscard]] std::filesystem::path path_of(Key key) const;

  std::filesystem::path folder_;
  std::uint64_t max_bytes_;
};

}  // namespace clfold
