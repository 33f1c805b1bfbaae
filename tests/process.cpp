#include "process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

namespace clfold::test {
namespace {

std::vector<char*> pointers(Words& words) {
  std::vector<char*> all(words.size() + 1);
  std::ranges::transform(words, all.begin(), [](std::string& word) { return word.data(); });
  return all;
}

Words changed_environment(const Words& changes) {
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

std::string built_file(const std::string& name) {
  return std::filesystem::canonical("/proc/self/exe").replace_filename(name);
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Outcome run_program(const std::string& name, Words words, const Words& environment) {
  const Scratch scratch;
  const auto out = scratch.path() / "out";
  const auto err = scratch.path() / "err";
  words.insert(words.begin(), built_file(name));
  Words variables = changed_environment(environment);
  posix_spawn_file_actions_t files{};
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 1, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, 2, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0].c_str(), &files, nullptr, pointers(words).data(),
                                pointers(variables).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), words[0]);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(out), read_text(err)};
}

}  // namespace clfold::test
