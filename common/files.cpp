#include "files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "environment.hpp"
#include "refuse.hpp"

namespace clfold {

namespace fs = std::filesystem;

MappedFile::MappedFile(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) refuse("{}", error.message());
  if (!fs::is_regular_file(status)) {
    refuse("this is {}; give a regular file",
           fs::is_directory(status) ? "a folder" : "a pipe or a device");
  }
  size_ = fs::file_size(path);
  if (size_ == 0) return;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) refuse("{}", std::strerror(errno));
  void* start = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0);
  const int failure = errno;
  close(file);
  if (start == MAP_FAILED) fail(ErrorCode::file_system, "{}", std::strerror(failure));
  data_.reset(static_cast<std::byte*>(start), [size = size_](std::byte* at) { munmap(at, size); });
}

void MappedFile::release() const { madvise(data_.get(), size_, MADV_DONTNEED); }

void write_whole(const fs::path& path, std::initializer_list<std::span<const std::byte>> parts) {
  // The rename would replace a link or a device, where the user meant what is behind it.
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) refuse("{}: cannot be written: {}", path.string(), error.message());
  if (fs::exists(target) && !fs::is_regular_file(target)) {
    refuse("{}: this is not a regular file, so it cannot be replaced", path.string());
  }
  const fs::path temporary =
      target.parent_path() / fmt::format(".clfold-{:08x}.tmp", std::random_device()());
  std::ofstream out(temporary, std::ios::binary);
  if (!out) refuse("{}: cannot be written: {}", path.string(), std::strerror(errno));
  for (const std::span<const std::byte> part : parts) {
    out.write(reinterpret_cast<const char*>(part.data()),
              static_cast<std::streamsize>(part.size()));
  }
  out.close();
  error.assign(out ? 0 : errno, std::generic_category());
  if (out) fs::rename(temporary, target, error);
  if (out && !error) return;
  fs::remove(temporary);
  fail(ErrorCode::file_system, "{}: {}", path.string(), error.message());
}

std::string read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

Scratch::Scratch() {
  const fs::path parent = fs::absolute(environment("TMPDIR", "/tmp"));
  std::string name = parent / "clfold-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    fail(ErrorCode::file_system, "cannot make a folder in {}: {}; set TMPDIR", parent.string(),
         std::strerror(errno));
  }
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const std::string& name, std::string_view text) const {
  write_whole(path_ / name, text);
  return path_ / name;
}

}  // namespace clfold
