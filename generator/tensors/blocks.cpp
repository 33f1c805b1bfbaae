#include "tensors/blocks.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "refuse.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/inputs.hpp"

namespace clfold {
namespace {

/// Drops the loops whose second step is padding already, and joins loops that lie end to end.
AxisParts simplified(const AxisParts& parts, std::int64_t extent) {
  AxisParts fewer;
  for (const LayoutAxis& part : parts) {
    if (part.step >= extent) break;
    if (!fewer.empty() && fewer.back().stride * fewer.back().extent == part.stride) {
      fewer.back().extent *= part.extent;
    } else {
      fewer.push_back(part);
    }
  }
  return fewer;
}

}  // namespace

AxisParts parts_along(const TensorDesc& tensor, std::size_t axis, std::size_t rank) {
  AxisParts parts;
  for (const LayoutAxis& part : layout_axes(tensor)) {
    if (part.axis + rank == axis + tensor.shape.size()) parts.insert(parts.begin(), part);
  }
  return parts;
}

std::vector<std::int64_t> common_steps(std::span<const AxisParts> tensors, std::size_t axis) {
  std::vector<std::int64_t> steps{1};
  for (const AxisParts& parts : tensors) {
    for (const LayoutAxis& part : parts) steps.push_back(part.step);
  }
  std::ranges::sort(steps);
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
  for (std::size_t i = 1; i < steps.size(); ++i) {
    if (steps[i] % steps[i - 1] == 0) continue;
    refuse("axis {} has blocks of {} in one layout and of {} in another; one must divide the other",
           axis, steps[i - 1], steps[i]);
  }
  return steps;
}

std::int64_t stride_at(const AxisParts& parts, std::int64_t step) {
  std::int64_t stride = 0;
  for (const LayoutAxis& part : parts) {
    if (part.step <= step)
      stride = step < part.step * part.extent ? part.stride * (step / part.step) : 0;
  }
  return stride;
}

std::vector<SourceLoop> loops_along(const ReductionDesc& desc,
                                    const std::vector<std::int64_t>& shape, std::size_t axis,
                                    bool kept) {
  const std::int64_t extent = shape[axis];
  std::vector<AxisParts> inputs;
  std::int64_t room = INT64_MAX;  // the padded extent that all inputs have
  for (const TensorDesc& input : inputs_of(desc)) {
    const AxisParts parts = parts_along(input, axis, shape.size());
    inputs.push_back(parts.empty() ? parts : simplified(parts, input.shape[parts[0].axis]));
    if (!inputs.back().empty())
      room = std::min(room, inputs.back().back().step * inputs.back().back().extent);
  }
  const std::vector<std::int64_t> steps = common_steps(inputs, axis);
  std::vector<SourceLoop> loops;
  for (std::size_t s = 0; s < steps.size(); ++s) {
    NestAxis loop{.extent = ceil_div(s + 1 < steps.size() ? steps[s + 1] : extent, steps[s])};
    for (std::size_t i = 0; i < inputs.size(); ++i)
      input_stride(loop, i) = stride_at(inputs[i], steps[s]);
    loops.push_back({steps[s], loop});
  }
  // A contiguous kept axis runs on through its padding, so that it can be read by whole vectors.
  NestAxis& innermost = loops.front().axis;
  if (kept && loops.size() == 1 && extent > 1 && innermost.input_strides[0] == 1)
    innermost.extent = room;
  if (reach_of(loops) > room) {
    refuse("axis {} is padded to {} in one input, but to {} in another; give them the same blocks",
           axis, reach_of(loops), room);
  }
  return loops;
}

std::int64_t reach_of(const std::vector<SourceLoop>& loops) {
  return loops.back().step * loops.back().axis.extent;
}

PaddingFields PaddingFields::wide(int count, bool uses_index) {
  const int width = uses_index ? std::min(30 / count, 24) : 62 / count;
  return {count, width, 62 - count * width};
}

std::uint64_t PaddingFields::bits() const {
  std::uint64_t all = 0;
  for (int field = 0; field < count; ++field)
    all |= static_cast<std::uint64_t>(unit(field) * most());
  return all;
}

bool has_blocks_along(const ReductionDesc& desc, std::size_t axis, std::size_t rank) {
  return std::ranges::any_of(inputs_of(desc), [&](const TensorDesc& input) {
    const std::size_t own_axis = axis + input.shape.size() - rank;
    return !input.layout.empty() &&
           std::ranges::count(Tag::of(input).blocks, own_axis, &Tag::Block::axis) > 0;
  });
}

std::size_t source_blocks(const ReductionDesc& desc) {
  std::size_t blocks = 0;
  for (const TensorDesc& input : inputs_of(desc))
    blocks += input.layout.empty() ? 0 : Tag::of(input).blocks.size();
  return blocks;
}

}  // namespace clfold
