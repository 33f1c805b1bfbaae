#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>

namespace clfold {

/// A file in memory, with no copy. Writes to it stay in this process.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);

  [[nodiscard]] std::span<std::byte> bytes() const { return {data_.get(), size_}; }
  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(data_.get()), size_};
  }

  /// Frees the pages that have been read, and undoes any writes. The file stays readable.
  void release() const;

 private:
  std::shared_ptr<std::byte> data_;
  std::size_t size_ = 0;
};

/// Writes a file that appears whole or not at all.
void write_whole(const std::filesystem::path& path,
                 std::initializer_list<std::span<const std::byte>> parts);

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
