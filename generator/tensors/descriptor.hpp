// Checks a descriptor once, into a value that every later step trusts.
#pragma once

#include <algorithm>
#include <bitset>
#include <clfold/descriptor.hpp>
#include <string>

#include "tensors/layout.hpp"

namespace clfold {

/// A tensor that a call reads or writes.
struct CallTensor {
  TensorDesc desc;
  std::string role;  ///< what messages call it
  ByteRange range = byte_range(desc, role);
  bool is_dst = false;
  bool accumulates = false;  ///< a destination that is read too
};

/// A descriptor that has passed `check`, with all that the checks worked out.
struct CheckedDesc {
  ReductionDesc desc;
  std::vector<std::int64_t> shape{};  ///< to which all sources broadcast
  std::bitset<max_rank> reduced{};    ///< which axes of `shape`; none for ragged data
  std::vector<TensorDesc> dsts{};     ///< with their types, shapes and strides filled in
  std::vector<CallTensor> tensors{};  ///< call_inputs(), and then the destinations

  [[nodiscard]] std::size_t input_count() const { return tensors.size() - desc.output_count(); }
  [[nodiscard]] bool has_results() const { return std::ranges::count(dsts.front().shape, 0) == 0; }
};

CheckedDesc check(ReductionDesc desc);

// A descriptor holds its first input and output apart from the others. These reach any of them.

auto& input_of(auto& desc, std::size_t i) { return i == 0 ? desc.src : desc.more_inputs[i - 1]; }
auto& alg_of(auto& desc, std::size_t i) { return i == 0 ? desc.alg : desc.more_outputs[i - 1].alg; }
auto& dst_of(auto& desc, std::size_t i) { return i == 0 ? desc.dst : desc.more_outputs[i - 1].dst; }

/// What messages call an operand: "src" or "dst", with its number if there are several.
std::string role_of(std::string_view kind, std::size_t index, std::size_t count);

std::vector<Type> source_types(const ReductionDesc& desc);

/// Whether the destination has an axis for each of the source's.
bool keeps_rank(const ReductionDesc& desc);

// The rest also take a descriptor to precompile, whose shapes may hold `any_extent`.

std::vector<std::int64_t> broadcast_shape(const ReductionDesc& desc);

/// Which axes of the broadcast shape are reduced. Refuses an axis that is out of range or repeated.
std::bitset<max_rank> reduced_axes(const ReductionDesc& desc,
                                   const std::vector<std::int64_t>& shape);

std::vector<std::int64_t> result_shape(const ReductionDesc& desc);

/// With 1 in place of each `any_extent`.
ReductionDesc at_smallest_size(ReductionDesc desc);
bool has_any_extent(const ReductionDesc& desc);

}  // namespace clfold
