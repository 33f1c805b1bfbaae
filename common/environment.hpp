#pragma once

#include <cstdlib>
#include <string>

#include "refuse.hpp"
#include "strings.hpp"

namespace clfold {

/// The variable's value, or the `fallback` if the variable is unset or empty.
inline std::string environment(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

/// The `option` if it is set, or else what the variable says, or else true.
inline bool is_on(std::optional<bool> option, const char* variable) {
  if (option) return *option;
  const std::string text = lower_case(environment(variable));
  if (text.empty() || text == "1" || text == "true" || text == "on") return true;
  if (text == "0" || text == "false" || text == "off") return false;
  refuse("{} is '{}'; write 0 or 1", variable, text);
}

}  // namespace clfold
