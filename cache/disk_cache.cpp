#include "disk_cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "files.hpp"
#include "record.hpp"

namespace clfold {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view magic = "clfold cache entry 1\n";
constexpr std::string_view entry_suffix = ".clfold-kernel";
constexpr std::string_view partial_suffix = ".clfold-partial";
enum Part { label_part, builder_part, source_part, binary_part, part_count };

[[noreturn]] void fail(const std::string& what, int code = errno) {
  throw std::system_error(code, std::generic_category(), what);
}

/// Empty for a damaged entry.
std::vector<std::string_view> parts_of(std::string_view bytes) {
  auto parts = unpack_record(magic, bytes);
  return parts && parts->size() == part_count ? *parts : std::vector<std::string_view>();
}

/// Our own files of one kind, most recently used first. Other processes may remove them meanwhile.
std::vector<CacheEntry> find_files(const fs::path& folder, std::string_view suffix) {
  std::vector<CacheEntry> found;
  if (!fs::exists(folder)) return found;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    struct stat status {};
    if (name.find_first_not_of("0123456789abcdef") != digest_length ||
        name.substr(digest_length) != suffix || lstat(file.path().c_str(), &status) != 0 ||
        !S_ISREG(status.st_mode)) {
      continue;
    }
    found.push_back({.path = file.path(),
                     .bytes = static_cast<std::uint64_t>(status.st_size),
                     .last_used = std::chrono::system_clock::from_time_t(status.st_mtime) +
                                  std::chrono::microseconds(status.st_mtim.tv_nsec / 1000)});
  }
  std::ranges::sort(found, std::greater(), &CacheEntry::last_used);
  return found;
}

}  // namespace

void DiskCache::open() const {
  if (!fs::exists(folder_)) {
    fs::create_directories(folder_.parent_path());
    if (mkdir(folder_.c_str(), S_IRWXU) != 0 && errno != EEXIST) fail("cannot create the folder");
  }
  struct stat status {};
  if (stat(folder_.c_str(), &status) != 0) fail("cannot inspect the folder");
  if (!S_ISDIR(status.st_mode)) fail("this is no folder", ENOTDIR);
  if ((status.st_mode & S_IWOTH) != 0) fail("anyone can write to it, and binaries are code", EPERM);
  if (status.st_uid != geteuid() && status.st_uid != 0) {
    fail("it belongs to another user, and binaries are code", EPERM);
  }
}

fs::path DiskCache::path_of(Key key) const {
  return folder_ / digest(pack_record(magic, {key.builder, key.source})).append(entry_suffix);
}

std::optional<std::string> DiskCache::load(Key key) const {
  open();
  const fs::path path = path_of(key);
  if (!fs::is_regular_file(path)) return {};
  const std::string bytes = read_text(path);
  const std::vector<std::string_view> parts = parts_of(bytes);
  if (parts.empty() || parts[builder_part] != key.builder || parts[source_part] != key.source) {
    return {};
  }
  std::error_code read_only;  // a cache that cannot be written still serves
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  return std::string(parts[binary_part]);
}

void DiskCache::store(Key key, std::string_view label, std::string_view binary) const {
  open();
  std::random_device random;
  const fs::path partial =
      folder_ / digest(fmt::format("{} {}", random(), random())).append(partial_suffix);
  std::ofstream out(partial, std::ios::binary);
  if (!out) fail("cannot write an entry");
  std::error_code error;
  // Others may be able to enter the folder, so they must not write the entry, whatever the umask.
  fs::permissions(partial, fs::perms::group_write | fs::perms::others_write,
                  fs::perm_options::remove, error);
  out << pack_record(magic, {label, key.builder, key.source, binary});
  out.close();
  if (!out) error.assign(errno, std::generic_category());
  if (!error) fs::rename(partial, path_of(key), error);
  if (error) {
    unlink(partial.c_str());
    throw std::system_error(error, "cannot write an entry");
  }
  static_cast<void>(shrink(max_bytes_));
}

std::vector<CacheEntry> DiskCache::entries() const {
  std::vector<CacheEntry> all = find_files(folder_, entry_suffix);
  for (CacheEntry& entry : all) {
    const std::string bytes = read_text(entry.path);
    const std::vector<std::string_view> parts = parts_of(bytes);
    entry.intact = !parts.empty();
    if (entry.intact) entry.label = parts[label_part];
  }
  return all;
}

std::size_t DiskCache::shrink(std::uint64_t bytes) const {
  const auto abandoned = std::chrono::system_clock::now() - std::chrono::hours(1);
  for (const CacheEntry& partial : find_files(folder_, partial_suffix)) {
    if (partial.last_used < abandoned) fs::remove(partial.path);
  }
  std::uint64_t total = 0;
  std::size_t removed = 0;
  for (const CacheEntry& entry : find_files(folder_, entry_suffix)) {
    const std::uint64_t size = std::max<std::uint64_t>(entry.bytes, 1);
    if (size <= bytes) total += size;  // an entry that can never fit must not push others out
    if ((size > bytes || total > bytes) && fs::remove(entry.path)) ++removed;
  }
  return removed;
}

}  // namespace clfold
