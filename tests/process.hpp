// Runs programs that sit beside the test program, such as the tool.
#pragma once

#include "fixture.hpp"

namespace clfold::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status = -1;  ///< -1 if a signal ended it
  std::string out;
  std::string err;
};

/// A file that the build put beside the test program.
std::string built_file(const std::string& name);

/// `environment` has NAME=VALUE to set, or NAME alone to unset. Threads may call this at once.
Outcome run_program(const std::string& name, Words words, const Words& environment);

inline Outcome clfold(Words words, const Words& environment = {}) {
  return run_program("clfold", std::move(words), environment);
}

Words operator+(Words first, const Words& second);

}  // namespace clfold::test
