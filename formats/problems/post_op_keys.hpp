// The key "post_ops".
#pragma once

#include <clfold/problem.hpp>

#include "values.hpp"

namespace clfold {

/// For a problem that is complete and checked but for these. A file's path counts from `folder`.
void read_post_ops(Problem& problem, const json& value, const std::filesystem::path& folder);

}  // namespace clfold
