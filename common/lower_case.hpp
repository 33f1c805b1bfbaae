#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace clfold {

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

}  // namespace clfold
