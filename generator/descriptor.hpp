#pragma once

#include <bitset>
#include <clfold/descriptor.hpp>

namespace clfold {

struct NamedTensor {
  std::string role;  ///< for messages
  TensorDesc tensor;
};

/// call_inputs(desc), for a descriptor that is checked already.
std::vector<NamedTensor> named_inputs(const ReductionDesc& desc);

/// What messages call an operand: "src" or "dst", with its number if there are several.
std::string role_of(std::string_view kind, std::size_t index, std::size_t count);

std::vector<Type> source_types(const ReductionDesc& desc);

/// The shape to which all inputs broadcast. It may hold `any_extent`.
std::vector<std::int64_t> broadcast_shape(const ReductionDesc& desc);

/// Which axes of that shape are reduced. Refuses one that is out of range or repeated.
std::bitset<max_rank> reduced_axes(const ReductionDesc& desc,
                                   const std::vector<std::int64_t>& shape);

/// Whether the destination has an axis for each of the source's.
bool keeps_rank(const ReductionDesc& desc);

/// The destinations' shape. It may hold `any_extent`.
std::vector<std::int64_t> result_shape(const ReductionDesc& desc);

/// Checks the descriptor, and gives each `destination`.
std::vector<TensorDesc> destinations(const ReductionDesc& desc);

/// With 1 in place of each `any_extent`.
ReductionDesc at_smallest_size(ReductionDesc desc);

bool has_any_extent(const ReductionDesc& desc);

}  // namespace clfold
