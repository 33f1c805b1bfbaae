// A Nest has the first inputs' strides and offsets in one array, and the others' in a second. These
// reach them all.
#pragma once

#include <clfold/plan.hpp>

namespace clfold {

auto& input_stride(auto& axis, std::size_t i) {
  return i < max_inputs ? axis.input_strides.at(i) : axis.more_input_strides.at(i - max_inputs);
}

auto& input_offset(auto& nest, std::size_t i) {
  return i < max_inputs ? nest.input_offsets.at(i) : nest.more_input_offsets.at(i - max_inputs);
}

inline auto all_input_strides(const NestAxis& axis) {
  std::array<std::int64_t, max_sources + 1> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = input_stride(axis, i);
  return all;
}

}  // namespace clfold
