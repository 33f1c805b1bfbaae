#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clfold {

using Words = std::vector<std::string>;

struct Outcome {
  int status = -1;  ///< -1 if a signal ended it
  std::string out;
  std::string err;
};

/// Runs the program that the first word names, with no shell, and waits. `environment` has
/// NAME=VALUE to set, or NAME alone to unset. Threads may call this at once.
Outcome run_program(Words words, const Words& environment = {});

/// The first program of this name on PATH, or an empty path.
std::filesystem::path find_program(const std::string& name);

Words operator+(Words first, const Words& second);

}  // namespace clfold
