#include "tensors/result_map.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "arithmetic.hpp"
#include "operators/operator_file.hpp"
#include "operators/post_ops.hpp"
#include "refuse.hpp"
#include "tensors/blocks.hpp"
#include "tensors/layout.hpp"

namespace clfold {
namespace {

struct PlacedTensors {
  std::vector<TensorDesc> tensors;  ///< as views of the first value of each result
  std::vector<std::int64_t> value_strides{};
};

/// The destinations, and then the post-ops' tensors.
PlacedTensors placed_tensors(const CheckedDesc& checked) {
  const auto value_stride = [](const TensorDesc& whole, bool several) -> std::int64_t {
    return several && !whole.shape.empty() && whole.shape.back() > 1 ? strides_of(whole).back() : 0;
  };
  const auto has_values = [&](std::size_t i) {
    return OperatorFile::of(alg_of(checked.desc, i)).values > 0;
  };
  PlacedTensors placed{checked.dsts};
  for (std::size_t i = 0; i < checked.dsts.size(); ++i)
    placed.value_strides.push_back(value_stride(checked.whole_dst(i), has_values(i)));
  for (std::size_t i = 0; i < checked.dsts.size(); ++i) {
    for (const PostOp& post_op : dst_of(checked.desc, i).post_ops) {
      if (!post_op.tensor) continue;
      placed.tensors.push_back(has_values(i) ? first_values(*post_op.tensor) : *post_op.tensor);
      placed.value_strides.push_back(value_stride(*post_op.tensor, has_values(i)));
    }
  }
  return placed;
}

/// Adds an axis, or joins it to the axis before if neither counts towards padding.
void append(std::vector<ResultMap::Axis>& axes, const ResultMap::Axis& outer) {
  if (!axes.empty() && axes.back().weight == 0 && outer.weight == 0 &&
      std::ranges::equal(axes.back().strides, outer.strides,
                         [&](std::int64_t stride, std::int64_t next) {
                           return static_cast<__int128_t>(stride) * axes.back().extent == next;
                         })) {
    axes.back().extent *= outer.extent;
  } else if (outer.extent > 1 || outer.limit > 0) {
    axes.push_back(outer);
  }
}

/// Adds the map's axes for one axis of the destinations, and returns how many numbers they take.
std::int64_t add_dimension(ResultMap& map, const std::vector<TensorDesc>& tensors,
                           std::size_t outputs, std::size_t axis, std::int64_t reach,
                           std::int64_t first_step) {
  const std::vector<std::int64_t>& shape = tensors.front().shape;
  std::vector<AxisParts> all;
  std::array<std::int64_t, max_outputs> padded{};
  for (const TensorDesc& tensor : tensors) {
    AxisParts parts = parts_along(tensor, axis, shape.size());
    if (all.size() < outputs) {
      padded.at(all.size()) = parts.back().step * parts.back().extent;
    } else {
      std::erase_if(parts,
                    [&](const LayoutAxis& part) { return part.step >= tensor.shape[part.axis]; });
    }
    all.push_back(std::move(parts));
  }
  std::vector<std::int64_t> steps = common_steps(all, axis);
  std::erase_if(steps, [&](std::int64_t step) { return step < first_step; });
  const std::int64_t room = std::ranges::max(padded);
  const std::int64_t end = round_up(std::max(reach, room), steps.back());
  const bool has_padding = end > std::max(shape[axis], first_step);
  map.has_more_padding |= room > std::max(shape[axis], first_step);
  for (std::size_t s = 0; s < steps.size(); ++s) {
    const bool last = s + 1 == steps.size();
    ResultMap::Axis part{.extent = (last ? end : steps[s + 1]) / steps[s],
                         .weight = has_padding ? steps[s] : 0,
                         .limit = has_padding && last ? shape[axis] : 0,
                         .padded = padded};
    for (const AxisParts& parts : all) part.strides.push_back(stride_at(parts, steps[s]));
    append(map.axes, part);
  }
  return end / first_step;
}

}  // namespace

ResultMap::ResultMap(const CheckedDesc& checked, const std::vector<Source>& sources)
    : numbering(sources.size()) {
  const std::vector<TensorDesc>& dsts = checked.dsts;
  const auto [tensors, steps] = placed_tensors(checked);
  value_strides = steps;
  for (const TensorDesc& tensor : tensors) offsets.push_back(tensor.offset);
  // A result writes the rest of an innermost block that holds nothing else.
  const LayoutAxis innermost = is_blocked(dsts[0]) ? layout_axes(dsts[0]).back() : LayoutAxis();
  if (dsts.size() == 1 && innermost.extent > 1 && dsts[0].shape[innermost.axis] == 1)
    run = innermost.extent;

  // Numbers that follow the source let the nest's axes merge.
  std::vector<std::size_t> order(sources.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t axis) { return std::abs(sources[axis].stride); });
  for (const std::size_t axis : order) {
    numbering[axis] = numbers;
    const std::int64_t taken = add_dimension(*this, tensors, dsts.size(), axis, sources[axis].reach,
                                             axis == innermost.axis ? run : 1);
    if (__builtin_mul_overflow(numbers, taken, &numbers))
      refuse("dst shape {} is too large: its padded size overflows 63 bits", dsts[0].shape);
  }
  largest = numbers;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    const std::size_t span = byte_range(tensors[i], "dst").size() / size_of(tensors[i].type);
    largest = std::max(largest, static_cast<std::int64_t>(span) + most_values * std::abs(steps[i]));
  }
}

bool needs_result_map(const CheckedDesc& checked) {
  return source_blocks(checked.desc) > 0 || std::ranges::any_of(checked.dsts, is_blocked) ||
         !all_post_ops(checked.desc).empty() ||
         std::ranges::any_of(algs_of(checked.desc),
                             [](const Operator& op) { return OperatorFile::of(op).values > 0; });
}

int result_rank_of(const CheckedDesc& checked) {
  const std::size_t rank = checked.dsts.front().shape.size();
  std::set<std::pair<std::size_t, std::int64_t>> loops;
  for (const TensorDesc& tensor : placed_tensors(checked).tensors) {
    for (const LayoutAxis& part : layout_axes(tensor))
      loops.emplace(part.axis + rank - tensor.shape.size(), part.step);
  }
  constexpr std::size_t most = 16;
  if (loops.size() > most)
    refuse("the destination has {} axes with its blocks; the limit is {}", loops.size(), most);
  return loops.size() <= 4 ? 4 : (loops.size() <= 8 ? 8 : 16);
}

}  // namespace clfold
