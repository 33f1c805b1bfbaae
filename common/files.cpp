#include "files.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "environment.hpp"
#include "leftovers.hpp"
#include "refuse.hpp"

namespace clfold {

namespace fs = std::filesystem;

namespace {

void remove_leftover(const fs::path& path) {
  const std::scoped_lock lock(leftovers().mutex);
  std::error_code ignored;
  fs::remove_all(path, ignored);
  leftovers().paths.erase(path);
}

}  // namespace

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

MappedFile MappedFile::spooled(const std::function<void(const Append&)>& fill) {
  const fs::path folder = fs::temp_directory_path();
  std::string name = folder / "clfold-XXXXXX";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      fdopen(mkostemp(name.data(), O_CLOEXEC), "w"), std::fclose);
  const auto require = [&](bool done) {
    if (done) return;
    fail(ErrorCode::file_system,
         "its copy in {} cannot be written: {}; TMPDIR can name another folder", folder.string(),
         std::strerror(errno));
  };
  require(file && unlink(name.c_str()) == 0);
  fill([&](std::span<const std::byte> part) {
    require(std::fwrite(part.data(), 1, part.size(), file.get()) == part.size());
  });
  require(std::fflush(file.get()) == 0);
  return MappedFile(fmt::format("/proc/self/fd/{}", fileno(file.get())));
}

void MappedFile::in_blocks(std::span<const std::byte> part, const Append& take) const {
  constexpr std::size_t block_bytes = 16 << 20;
  for (std::size_t at = 0; at < part.size(); at += block_bytes) {
    take(part.subspan(at, std::min(block_bytes, part.size() - at)));
    release();
  }
}

void MappedFile::release() const { madvise(data_.get(), size_, MADV_DONTNEED); }

fs::path file_behind(const fs::path& path) {
  std::error_code error;
  fs::path file = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error)
    fail(ErrorCode::file_system, "{}: cannot be written: {}", path.string(), error.message());
  // That leaves a link to a file which does not exist yet.
  return fs::is_symlink(file) ? file_behind(file.parent_path() / fs::read_symlink(file)) : file;
}

NewFiles::~NewFiles() {
  for (const auto& [temporary, target] : targets_) remove_leftover(temporary);
}

void NewFiles::add(const fs::path& path, FileParts parts) {
  const fs::path target = file_behind(path);
  const fs::file_status earlier = fs::status(target);
  if (fs::exists(earlier) && !fs::is_regular_file(earlier))
    refuse("{}: this is not a regular file, so it cannot be replaced", path.string());
  const fs::path temporary =
      target.parent_path() / fmt::format(".clfold-{:08x}.tmp", std::random_device()());
  std::ofstream out;
  {
    const std::scoped_lock lock(leftovers().mutex);
    leftovers().paths.insert(temporary);
    targets_[temporary] = target;
    out.open(temporary, std::ios::binary);
  }
  std::error_code has_no_modes;
  if (out && fs::exists(earlier)) fs::permissions(temporary, earlier.permissions(), has_no_modes);
  for (const std::span<const std::byte> part : parts)
    out.write(reinterpret_cast<const char*>(part.data()), std::ssize(part));
  if (out) out.close();
  if (!out)
    fail(ErrorCode::file_system, "{}: cannot be written: {}", path.string(), std::strerror(errno));
}

void NewFiles::commit() {
  const std::scoped_lock lock(leftovers().mutex);  // so that no interrupt comes between two files
  for (const auto& [temporary, target] : targets_) {
    std::error_code error;
    fs::rename(temporary, target, error);
    if (error) fail(ErrorCode::file_system, "{}: {}", target.string(), error.message());
  }
}

void write_whole(const fs::path& path, FileParts parts) {
  NewFiles file;
  file.add(path, parts);
  file.commit();
}

std::string read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(text).str();
}

Scratch::Scratch() {
  const fs::path parent = fs::absolute(environment("TMPDIR", "/tmp"));
  std::string name = parent / "clfold-XXXXXX";
  const std::scoped_lock lock(leftovers().mutex);
  if (mkdtemp(name.data()) == nullptr) {
    fail(ErrorCode::file_system, "cannot make a folder in {}: {}; set TMPDIR", parent.string(),
         std::strerror(errno));
  }
  path_ = name;
  leftovers().paths.insert(path_);
}

Scratch::~Scratch() { remove_leftover(path_); }

fs::path Scratch::write(const std::string& name, std::string_view text) const {
  write_whole(path_ / name, text);
  return path_ / name;
}

}  // namespace clfold
