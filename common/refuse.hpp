// Throwing errors.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <clfold/error.hpp>

namespace clfold {

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  fail(ErrorCode::invalid_argument, format, std::forward<Args>(args)...);
}

template <class... Args>
[[noreturn]] void unsupported(fmt::format_string<Args...> format, Args&&... args) {
  fail(ErrorCode::unsupported, format, std::forward<Args>(args)...);
}

/// Says that one way to compute a problem cannot work. Another way may.
struct Impossible : Error {
  explicit Impossible(const std::string& message) : Error(ErrorCode::invalid_argument, message) {}
};

template <class... Args>
[[noreturn]] void impossible(fmt::format_string<Args...> format, Args&&... args) {
  throw Impossible(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `action`, and returns false if it threw Impossible. Every other error passes through.
template <class Action>
bool if_possible(Action action) {
  try {
    action();
    return true;
  } catch (const Impossible&) {
    return false;
  }
}

/// Runs `action`, and puts `where` before the message of any Error that does not name it already.
template <class Action>
auto within(std::string_view where, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(fmt::format("{} '", where))) throw;
    fail(error.code(), "{}: {}", where, error.what());
  }
}

}  // namespace clfold
