// Checks the offsets, indices and keys of ragged data.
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
  if (shape.empty()) refuse("{} fold along the first axis, but the source has rank 0", name);
  if (has_blocks_along(desc, 0, shape.size()))
    refuse("ragged data cannot have blocks of its first axis");
  const std::vector<int> axes = desc.axes.list().value_or(std::vector{0});
  if (axes != std::vector{0} && axes != std::vector{-static_cast<int>(shape.size())})
    refuse("{} fold along the first axis, but axes is {}; leave it out", name, axes);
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

void check_list_type(std::string_view name, Type type) {
  if (!is_float(type) && size_of(type) >= 4) return;
  refuse("{} are {}; use s32, u32, s64 or u64", name, to_string(type));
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
  const std::int64_t rows = checked_count("the number of rows", shape[0]);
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
  }
  return lists;
}

}  // namespace clfold
