#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace clfold {

inline std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }

inline std::int64_t round_up(std::int64_t value, std::int64_t unit) {
  return ceil_div(value, unit) * unit;
}

/// The largest power of two that is at most `value`, kept between 1 and `most`.
inline int power_of_two(std::int64_t value, int most) {
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp<std::int64_t>(value, 1, most))));
}

}  // namespace clfold
