// The reasons for which a sweep may leave a case out. Each sweep names those that it expects.
#pragma once

#include <algorithm>
#include <clfold/error.hpp>
#include <functional>
#include <initializer_list>
#include <string_view>

namespace clfold::test {

struct Refusal {
  std::string_view text;  ///< part of the message
  ErrorCode code = ErrorCode::invalid_argument;
};

namespace refusal {

inline constexpr Refusal needs_short_rows{"it needs contiguous rows of"};
inline constexpr Refusal needs_short_columns{"it needs several outputs, of at most"};
inline constexpr Refusal shares_no_output{"whose groups share no output"};
inline constexpr Refusal no_plain_merge{"this state merges by no plain operation"};
inline constexpr Refusal no_64_bit_atomics{"the device has no 64-bit atomics"};
inline constexpr Refusal too_long_for_one_group{"one group cannot fold"};
inline constexpr Refusal workspace_too_large{"MiB that a workspace may have"};
inline constexpr Refusal before_the_buffer{"reach before the buffer"};
inline constexpr Refusal overlapping_results{"overlap"};
inline constexpr Refusal too_many_turns{"the driver stops a work-item after"};
inline constexpr Refusal no_f64{"needs cl_khr_fp64", ErrorCode::unsupported};
inline constexpr Refusal nothing_to_select{"needs at least one"};
inline constexpr Refusal no_reproducible_form{"it rounds, and has no form that does not"};
inline constexpr Refusal past_the_table{"is no value of its enum"};

}  // namespace refusal

/// Runs `action`, and returns whether it was refused for one of the `reasons`. Any other error
/// passes through, and so fails the test.
inline bool refused_for(std::initializer_list<Refusal> reasons,
                        const std::function<void()>& action) {
  try {
    action();
    return false;
  } catch (const Error& error) {
    const auto is_this = [&](const Refusal& reason) {
      return reason.code == error.code() &&
             std::string_view(error.what()).find(reason.text) != std::string_view::npos;
    };
    if (std::ranges::none_of(reasons, is_this)) throw;
    return true;
  }
}

}  // namespace clfold::test
