// Checks a descriptor once, into a value that every later step trusts.
#pragma once

#include <algorithm>
#include <bitset>
#include <clfold/key.hpp>
#include <ranges>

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
  /// With their types, shapes and strides filled in. Where a result has several values, this is the
  /// view of its first, so that all have one shape.
  std::vector<TensorDesc> dsts{};
  std::vector<CallTensor> tensors{};  ///< call_inputs(), and then the destinations

  [[nodiscard]] std::size_t input_count() const { return tensors.size() - desc.output_count(); }
  [[nodiscard]] const TensorDesc& whole_dst(std::size_t i) const {
    return tensors[input_count() + i].desc;
  }
  [[nodiscard]] bool has_results() const {
    return std::ranges::any_of(
        dsts, [](const TensorDesc& dst) { return std::ranges::count(dst.shape, 0) == 0; });
  }
};

CheckedDesc check(ReductionDesc desc);

/// Refuses a number that is none of the descriptor's outputs.
void check_output_number(const ReductionDesc& desc, std::size_t output);

// A descriptor holds its first input and output apart from the others. These reach any by number.

auto& input_of(auto& desc, std::size_t i) {
  if (i > desc.more_inputs.size()) return *desc.where;
  return i == 0 ? desc.src : desc.more_inputs[i - 1];
}
auto& alg_of(auto& desc, std::size_t i) { return i == 0 ? desc.alg : desc.more_outputs[i - 1].alg; }
auto& dst_of(auto& desc, std::size_t i) { return i == 0 ? desc.dst : desc.more_outputs[i - 1].dst; }

/// The sources and a mask.
inline constexpr std::size_t most_inputs = max_sources + 1;

/// `src`, `more_inputs`, and then `where`.
inline auto inputs_of(const ReductionDesc& desc) {
  return std::views::iota(std::size_t{0}, desc.input_count()) |
         std::views::transform(std::bind_front(&ReductionDesc::input, &desc));
}

/// The operator of each output.
inline auto algs_of(const ReductionDesc& desc) {
  return std::views::iota(std::size_t{0}, desc.output_count()) |
         std::views::transform([&](std::size_t i) -> const Operator& { return alg_of(desc, i); });
}

std::vector<Type> source_types(const ReductionDesc& desc);

/// Refuses a mask that is not of bools, or does not broadcast to the sources' `shape`.
void check_mask(const ReductionDesc& desc, const std::vector<std::int64_t>& shape);

bool is_histogram(const ReductionDesc& desc);
/// Refuses a histogram whose bins or range are wrong, and a range for anything else.
void check_histogram(const ReductionDesc& desc);
/// The value of a field of histogram_params.
double histogram_parameter(const ReductionDesc& desc, std::string_view name);

/// Refuses a q, method or k that is wrong, missing, or given to an operator that takes none.
void check_selection(const ReductionDesc& desc);
/// Refuses a k above the number of elements that an output has, and a type too narrow for its
/// indices.
void check_k(const CheckedDesc& checked);
/// Whether a quantile is always one of the elements.
bool picks_an_element(const ReductionDesc& desc);

/// Refuses what cannot go with an operator that applies its result to each element.
void check_applying(const ReductionDesc& desc);

/// The extent of the last axis that the descriptor adds to every destination: a histogram's bins, a
/// list of quantiles, or k. A nest walks it as its slowest kept axis.
std::optional<std::int64_t> added_axis(const ReductionDesc& desc);

/// The view of the first values in a tensor whose last axis runs along a result's values.
TensorDesc first_values(const TensorDesc& tensor);

/// Whether the destination has an axis for each of the source's.
bool keeps_rank(const ReductionDesc& desc);

/// The descriptor with `axes` and `keepdims` spelled out, so that a destination's shape may be
/// dropped.
ReductionDesc with_listed_axes(const CheckedDesc& checked);

// Ragged data, whose lists are its offsets, indices and keys.

/// In the order of a Status's words.
inline constexpr std::array<std::string_view, 3> list_names{"segments", "indices", "keys"};
inline constexpr std::size_t max_lists = 2;

Grouping grouping_of(const ReductionDesc& desc);
inline bool is_ragged(const ReductionDesc& desc) { return grouping_of(desc) != Grouping::axes; }

/// The axis of the broadcast shape, of that rank, whose rows the lists divide.
std::size_t ragged_axis(const ReductionDesc& desc, std::size_t rank);

/// Whether that input is the weights of a gather, which do not broadcast with the others.
inline bool is_weights(const ReductionDesc& desc, std::size_t input) {
  return desc.indices && desc.indices->weighted && input > 0 && input == desc.more_inputs.size();
}

/// Refuses a type that no such list can have.
void check_list_type(std::string_view name, Type type);

/// Checks the lists against the inputs' broadcast `shape`, and gives them in a call's order.
std::vector<CallTensor> lists_of(const ReductionDesc& desc, const std::vector<std::int64_t>& shape);

// The functions below also take a descriptor to precompile, whose shapes may hold `any_extent`.

/// Such as "[3, null]".
std::string shape_text(const std::vector<std::int64_t>& shape);

std::vector<std::int64_t> broadcast_shape(const ReductionDesc& desc);

/// Which axes of the broadcast shape are reduced. Refuses an axis that is out of range or repeated.
std::bitset<max_rank> reduced_axes(const ReductionDesc& desc,
                                   const std::vector<std::int64_t>& shape);

std::vector<std::int64_t> result_shape(const ReductionDesc& desc, std::size_t output);

inline bool has_open_strides(const TensorDesc& tensor) {
  return std::ranges::count(tensor.strides, any_extent) > 0;
}

/// With 1, or any k, in place of each extent that is `any_extent`, and dense strides in place of
/// open ones.
ReductionDesc at_smallest_size(ReductionDesc desc);
bool has_any_extent(const ReductionDesc& desc);

}  // namespace clfold
