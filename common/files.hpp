#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>
#include <string>

namespace clfold {

/// A file in memory, with no copy.
class MappedFile {
 public:
  using Append = std::function<void(std::span<const std::byte>)>;

  explicit MappedFile(const std::filesystem::path& path);
  /// A file with no name in the temporary folder, of all that `fill` appends.
  static MappedFile spooled(const std::function<void(const Append&)>& fill);

  [[nodiscard]] std::span<std::byte> bytes() const { return {data_.get(), size_}; }
  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(data_.get()), size_};
  }

  /// Frees the pages that have been read. The file stays readable.
  void release() const;
  /// Hands over a part of the file in blocks, and keeps little of it in memory.
  void in_blocks(std::span<const std::byte> part, const Append& take) const;

 private:
  std::shared_ptr<std::byte> data_;
  std::size_t size_ = 0;
};

using FileParts = std::initializer_list<std::span<const std::byte>>;

/// The file that writing to `path` would change, which is behind any links.
std::filesystem::path file_behind(const std::filesystem::path& path);

/// Files that appear whole, and all or none of them. A file that is replaced keeps its mode.
class NewFiles {
 public:
  NewFiles() = default;
  ~NewFiles();
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;

  /// Writes under a temporary name beside `path`.
  void add(const std::filesystem::path& path, FileParts parts);
  /// Gives each file its real name.
  void commit();

 private:
  std::map<std::filesystem::path, std::filesystem::path> targets_;  ///< by temporary name
};

/// Writes a file that appears whole or not at all.
void write_whole(const std::filesystem::path& path, FileParts parts);

inline void write_whole(const std::filesystem::path& path, std::string_view text) {
  write_whole(path, {std::as_bytes(std::span(text))});
}

/// Empty if the file cannot be read.
std::string read_text(const std::filesystem::path& path);

/// A private temporary folder, which is removed with its contents.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path write(const std::string& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace clfold
