#include <charconv>

#include "disk_cache.hpp"
#include "environment.hpp"
#include "refuse.hpp"
#include "strings.hpp"

namespace clfold {
namespace {

namespace fs = std::filesystem;

std::uint64_t max_bytes_from_environment() {
  const std::string text = environment("CLFOLD_CACHE_MAX_SIZE");
  if (text.empty()) return 1 << 30;
  double size = -1;
  std::string unit = lower_case(std::from_chars(text.data(), text.data() + text.size(), size).ptr);
  std::erase(unit, ' ');
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool named = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (named && size >= 0 && size < 0x1p63) return static_cast<std::uint64_t>(size);
    size *= 1024;
  }
  refuse("CLFOLD_CACHE_MAX_SIZE is '{}'; write bytes, or a size such as 500M or 2G", text);
}

fs::path folder_from_environment() {
  if (fs::path named = environment("CLFOLD_CACHE_DIR"); !named.empty()) return named;
  // The XDG specification says to ignore a relative path.
  if (const fs::path xdg = environment("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "clfold";
  if (const fs::path home = environment("HOME"); !home.empty()) return home / ".cache" / "clfold";
  return {};
}

template <class Action>
auto on_disk(const fs::path& folder, Action action) {
  try {
    return action();
  } catch (const std::system_error& error) {
    fail(ErrorCode::file_system, "{}: {}", folder.string(), error.what());
  }
}

}  // namespace

CacheFolder::CacheFolder(const CacheOptions& options)
    : path_(options.dir.empty() ? folder_from_environment() : options.dir),
      max_bytes_(options.max_bytes ? *options.max_bytes : max_bytes_from_environment()) {
  if (path_.empty()) {
    if (max_bytes_ == 0) return;
    fail(ErrorCode::file_system, "there is no cache folder: set HOME or CLFOLD_CACHE_DIR");
  }
  path_ = on_disk(path_, [&] { return fs::absolute(path_).lexically_normal(); });
  if (!path_.has_filename()) path_ = path_.parent_path();
}

std::vector<CacheEntry> CacheFolder::entries() const {
  return on_disk(path_, [&] { return DiskCache(path_, max_bytes_).entries(); });
}

std::size_t CacheFolder::prune() {
  return on_disk(path_, [&] {
    const DiskCache disk(path_, max_bytes_);
    std::size_t removed = 0;
    for (const CacheEntry& entry : disk.entries()) {
      if (!entry.intact && fs::remove(entry.path)) ++removed;
    }
    return removed + disk.shrink(max_bytes_);
  });
}

std::size_t CacheFolder::clear() {
  return on_disk(path_, [&] { return DiskCache(path_, max_bytes_).shrink(0); });
}

}  // namespace clfold
