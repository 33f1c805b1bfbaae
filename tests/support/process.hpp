// Runs programs that sit beside the test program, such as the tool.
#pragma once

#include "fixture.hpp"
#include "subprocess.hpp"

namespace clfold::test {

/// A file that the build put beside the test program.
inline std::string built_file(const std::string& name) {
  return std::filesystem::canonical("/proc/self/exe").replace_filename(name);
}

inline Outcome clfold(const Words& words, const Words& environment = {}) {
  return run_program(Words{built_file("clfold")} + words, environment);
}

/// The variables that make a process meet one of the troubles of trouble.cpp.
inline Words trouble(const std::string& kind) {
  return {"LD_PRELOAD=" + built_file("libclfold_trouble.so"), "CLFOLD_TEST_TROUBLE=" + kind};
}

/// Checks that the tool prints nothing but an error with `text` in it.
inline void check_failure(const Words& words, int status, std::string_view text,
                          const Words& environment = {}) {
  const Outcome outcome = clfold(words, environment);
  INFO(outcome.err);
  CHECK(outcome.status == status);
  CHECK(outcome.out.empty());
  CHECK(outcome.err.find(text) != std::string::npos);
}

}  // namespace clfold::test
