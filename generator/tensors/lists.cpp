// Checks the offsets, indices and keys of ragged data.
#include "operators/operators.hpp"
#include "refuse.hpp"
#include "tensors/blocks.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

void check_choice(const ReductionDesc& desc, const std::vector<std::int64_t>& shape) {
  if (desc.keys && (desc.segments || desc.indices))
    refuse("keys do not go with {}; give one or the other", desc.segments ? "segments" : "indices");
  if (desc.indices && !desc.segments)
    refuse("indices need segments, which say which of them each result folds");
  const std::string_view name = desc.keys ? "keys" : "segments";
  if (shape.empty()) refuse("{} fold along an axis, but the source has rank 0", name);
  if (has_blocks_along(desc, ragged_axis(desc, shape.size()), shape.size()))
    refuse("ragged data cannot have blocks of the axis that it divides");
  if (!desc.indices || !desc.indices->weighted) return;
  if (desc.more_inputs.empty())
    refuse("weighted indices need their weights as a last input, for an operator such as dot");
  if (selects(desc.alg)) refuse("{} takes no weighted indices", desc.alg.name());
  if (const TensorDesc& weights = desc.more_inputs.back();
      weights.shape != std::vector{desc.indices->count} || !weights.layout.empty())
    refuse("the weights have shape {}, but there are {} indices; give one for each", weights.shape,
           desc.indices->count);
}

std::int64_t checked_count(std::string_view name, std::int64_t count) {
  constexpr std::int64_t most = std::int64_t{1} << 56;
  if (count == any_extent) refuse("{} is any, which is only for precompiling; give a count", name);
  if (count < 0 || count > most) refuse("{} is {}; use a count from 0 to 2^56", name, count);
  return count;
}

}  // namespace

Grouping grouping_of(const ReductionDesc& desc) {
  if (desc.keys) return Grouping::keys;
  if (desc.indices) return Grouping::gathers;
  return desc.segments ? Grouping::segments : Grouping::axes;
}

std::size_t ragged_axis(const ReductionDesc& desc, std::size_t rank) {
  const std::vector<int> axes = desc.axes.list().value_or(std::vector{0});
  const auto count = static_cast<int>(rank);
  if (axes.size() != 1 || axes[0] < -count || axes[0] >= count)
    refuse("{} fold along one of the source's {} axes, but axes is {}",
           desc.keys ? "keys" : "segments", rank, axes);
  return static_cast<std::size_t>((axes[0] + count) % count);
}

void check_list_type(std::string_view name, Type type) {
  const bool keys = name.ends_with("keys");
  if (!is_float(type) && (keys || size_of(type) >= 4)) return;
  refuse("{} are {}; use {}", name, to_string(type),
         keys ? "integers or bools" : "s32, u32, s64 or u64");
}

std::vector<CallTensor> lists_of(const ReductionDesc& desc,
                                 const std::vector<std::int64_t>& shape) {
  if (!is_ragged(desc)) return {};
  check_choice(desc, shape);
  std::vector<CallTensor> lists;
  const auto add = [&](std::string_view name, Type type, std::int64_t count) {
    check_list_type(name, type);
    lists.push_back({{type, {count}}, std::string(name)});
  };
  const std::int64_t rows =
      checked_count("the number of rows", shape[ragged_axis(desc, shape.size())]);
  if (desc.segments)
    add("segments", desc.segments->type, checked_count("segments", desc.segments->count) + 1);
  if (desc.indices) {
    add("indices", desc.indices->type, checked_count("indices", desc.indices->count));
    if (desc.indices->count > 0 && rows == 0)
      refuse("indices[0] is out of range: the source has no rows");
  }
  if (desc.keys) {
    add("keys", desc.keys->type, rows);
    if (checked_count("bins", desc.keys->bins) == 0 && rows > 0)
      refuse("keys[0] is out of range: bins is 0");
    const TypeRow& row = info(desc.keys->type);
    const int digits = std::min(8 * row.size - (row.kind == TypeRow::signed_integer ? 1 : 0), 63);
    const std::int64_t missing = desc.keys->missing.value_or(0);
    if (missing >> digits != 0 && (missing >> digits != -1 || row.kind != TypeRow::signed_integer))
      refuse("the missing key is {}, which keys of {} cannot be", missing, row.name);
  }
  return lists;
}

}  // namespace clfold
