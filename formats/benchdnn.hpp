// The batch files of benchdnn's reduction driver. docs/onednn.md says which options count.
#pragma once

#include <clfold/problem.hpp>

namespace clfold::formats {

/// Each problem has `overrides` in place of its own values. An error names the file and the line.
CLFOLD_API std::vector<Problem> read_benchdnn(const std::filesystem::path& path,
                                              const ProblemKeys& overrides = {});

}  // namespace clfold::formats
