#pragma once

#include <cstdlib>
#include <string>

namespace clfold {

/// The variable's value, or the `fallback` if the variable is unset or empty.
inline std::string environment(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace clfold
