#include "subprocess.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "environment.hpp"
#include "files.hpp"
#include "leftovers.hpp"
#include "refuse.hpp"
#include "strings.hpp"

namespace clfold {
namespace {

std::vector<char*> pointers(Words& words) {
  std::vector<char*> all(words.size() + 1);
  std::ranges::transform(words, all.begin(), [](std::string& word) { return word.data(); });
  return all;
}

// The Khronos loader cuts this list at its first colon as it reads it, in the environment itself.
const std::string icd_files = environment("OCL_ICD_FILENAMES");

Words changed_environment(Words changes) {
  if (icd_files.starts_with(environment("OCL_ICD_FILENAMES") + ':')) {
    changes.insert(changes.begin(), "OCL_ICD_FILENAMES=" + icd_files);
  }
  Words all;
  for (char** variable = environ; *variable != nullptr; ++variable) all.emplace_back(*variable);
  for (const std::string& change : changes) {
    const std::string name = change.substr(0, change.find('='));
    std::erase_if(all, [&](const std::string& old) { return old.starts_with(name + '='); });
    if (change != name) all.push_back(change);
  }
  return all;
}

}  // namespace

Outcome run_program(Words words, const Words& environment) {
  const Scratch scratch;
  const auto out = scratch.path() / "out";
  const auto err = scratch.path() / "err";
  Words variables = changed_environment(environment);
  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, err.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawnattr_t attributes{};  // with an empty mask, since the caller may block signals
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  std::unique_lock lock(leftovers().mutex);
  int error = posix_spawnp(&child, words[0].c_str(), &files, &attributes, pointers(words).data(),
                           pointers(variables).data());
  if (error == 0) leftovers().children.insert(child);
  lock.unlock();
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  int status = 0;
  while (error == 0 && waitpid(child, &status, 0) < 0) error = errno == EINTR ? 0 : errno;
  lock.lock();
  leftovers().children.erase(child);
  lock.unlock();
  if (error != 0) {
    fail(ErrorCode::file_system, "cannot run {}: {}", words[0],
         error == ECHILD ? "this process ignores SIGCHLD" : std::strerror(error));
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(out), read_text(err)};
}

std::filesystem::path find_program(const std::string& name) {
  for (const std::string& folder : split(environment("PATH"), ':')) {
    std::filesystem::path path = std::filesystem::path(folder) / name;
    if (!folder.empty() && access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace clfold
