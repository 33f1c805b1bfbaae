// The batch files of benchdnn's reduction driver. docs/onednn.md says which options count.
#pragma once

#include <clfold/problem.hpp>

namespace clfold::support {

/// Each problem has `overrides` in place of its own values. An error names the file and the line.
std::vector<Problem> read_benchdnn(const std::filesystem::path& path,
                                   const ProblemKeys& overrides = {});

}  // namespace clfold::support
