#include "files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>

#include "bad_input.hpp"

namespace clfold::support {

namespace fs = std::filesystem;

MappedFile::MappedFile(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) bad_input("{}", error.message());
  if (!fs::is_regular_file(status)) {
    bad_input("this is {}; give a regular file",
              fs::is_directory(status) ? "a folder" : "a pipe or a device");
  }
  size_ = fs::file_size(path);
  if (size_ == 0) return;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) bad_input("{}", std::strerror(errno));
  void* start = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
  const int failure = errno;
  close(file);
  if (start == MAP_FAILED) throw std::system_error(failure, std::generic_category(), path.string());
  data_.reset(static_cast<std::byte*>(start), [size = size_](std::byte* at) { munmap(at, size); });
}

void write_whole(const fs::path& path, std::initializer_list<std::span<const std::byte>> parts) {
  // The rename would replace a link or a device, where the user meant what is behind it.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  if (fs::exists(target) && !fs::is_regular_file(target)) {
    bad_input("{}: this is not a regular file, so it cannot be replaced", path.string());
  }
  const fs::path temporary =
      target.parent_path() / fmt::format(".clfold-{:08x}.tmp", std::random_device()());
  std::ofstream out(temporary, std::ios::binary);
  if (!out) bad_input("{}: cannot be written: {}", path.string(), std::strerror(errno));
  for (const std::span<const std::byte> part : parts) {
    out.write(reinterpret_cast<const char*>(part.data()),
              static_cast<std::streamsize>(part.size()));
  }
  out.close();
  std::error_code error(out ? 0 : errno, std::generic_category());
  if (out) fs::rename(temporary, target, error);
  if (out && !error) return;
  fs::remove(temporary);
  throw std::system_error(error, path.string());
}

}  // namespace clfold::support
