#pragma once

#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>

namespace clfold::support {

/// A file in memory, with no copy. Writes to it stay in this process.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);

  [[nodiscard]] std::span<std::byte> bytes() const { return {data_.get(), size_}; }

 private:
  std::shared_ptr<std::byte> data_;
  std::size_t size_ = 0;
};

/// Writes a file that appears whole or not at all.
void write_whole(const std::filesystem::path& path,
                 std::initializer_list<std::span<const std::byte>> parts);

}  // namespace clfold::support
