// The offsets, indices and keys of ragged data.
#pragma once

#include <array>
#include <clfold/key.hpp>

#include "tensors/descriptor.hpp"

namespace clfold {

/// In the order of a Status's words.
inline constexpr std::array<std::string_view, 3> list_names{"segments", "indices", "keys"};
inline constexpr std::size_t max_lists = 2;

Grouping grouping_of(const ReductionDesc& desc);
inline bool is_ragged(const ReductionDesc& desc) { return grouping_of(desc) != Grouping::axes; }

/// Refuses a type that no list can have.
void check_list_type(std::string_view name, Type type);

/// Checks the lists against the inputs' broadcast `shape`, and gives them in a call's order.
std::vector<CallTensor> lists_of(const ReductionDesc& desc, const std::vector<std::int64_t>& shape);

}  // namespace clfold
