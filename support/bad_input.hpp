#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <clfold/error.hpp>

namespace clfold::support {

template <class... Args>
[[noreturn]] void bad_input(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(ErrorCode::invalid_argument, fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `action`, and puts `where` before the message of any Error that does not start so.
template <class Action>
auto within(std::string_view where, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(fmt::format("{} '", where))) throw;
    throw Error(error.code(), fmt::format("{}: {}", where, error.what()));
  }
}

}  // namespace clfold::support
