// Runs the tool, which sits beside the test program, as a process.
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
Outcome clfold(Words words, const Words& environment = {});

Words operator+(Words first, const Words& second);

}  // namespace clfold::test
