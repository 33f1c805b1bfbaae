#pragma once

#include <optional>
#include <string>

namespace clfold {

/// As find_mistakes, in this process, which it expects to end soon.
std::optional<std::string> diagnose(const std::string& source, const std::string& triple);

}  // namespace clfold
