#include "nest.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "descriptor.hpp"
#include "layout.hpp"
#include "lists.hpp"
#include "operators.hpp"

namespace clfold {
namespace {

/// Whether `outer` takes up, in every operand, where `inner` ends.
bool continues(const NestAxis& inner, const NestAxis& outer) {
  const auto follows = [&](std::int64_t stride, std::int64_t next) {
    return static_cast<__int128_t>(stride) * inner.extent == next;
  };
  return std::ranges::equal(inner.input_strides, outer.input_strides, follows) &&
         std::ranges::equal(inner.dst_strides, outer.dst_strides, follows) &&
         follows(inner.index_stride, outer.index_stride);
}

void flip(NestAxis& axis, Nest& nest) {
  const auto turn = [&](std::int64_t& stride, std::int64_t& offset) {
    offset += (axis.extent - 1) * stride;
    stride = -stride;
  };
  for (std::size_t i = 0; i < max_inputs; ++i) turn(axis.input_strides[i], nest.input_offsets[i]);
  for (std::size_t i = 0; i < max_outputs; ++i) turn(axis.dst_strides[i], nest.dst_offsets[i]);
  turn(axis.index_stride, nest.index_offset);
}

/// An input's strides along the last `rank` axes of the broadcast shape.
std::vector<std::int64_t> broadcast_strides(const TensorDesc& input, std::size_t rank) {
  std::vector<std::int64_t> strides = strides_of(input);
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (input.shape[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), rank - strides.size(), 0);
  return strides;
}

std::size_t leading_input(const ReductionDesc& desc) {
  std::size_t lead = 0;
  std::size_t most = 0;
  for (std::size_t i = 0; i < desc.input_count(); ++i) {
    const TensorDesc& input = desc.input(i);
    std::size_t bytes = size_of(input.type);
    for (std::size_t axis = 0; axis < input.shape.size(); ++axis) {
      if (input.strides.empty() || input.strides[axis] != 0)
        bytes *= static_cast<std::size_t>(input.shape[axis]);
    }
    if (bytes > most) lead = i;
    most = std::max(most, bytes);
  }
  return lead;
}

void simplify(std::vector<NestAxis>& axes, Nest& nest) {
  std::erase_if(axes, [](const NestAxis& axis) { return axis.extent == 1; });
  for (NestAxis& axis : axes) {
    if (axis.input_strides[nest.lead] < 0) flip(axis, nest);
    axis.src_stride = axis.input_strides[nest.lead];
  }
  std::ranges::stable_sort(axes, faster);
  for (std::size_t i = axes.size(); i-- > 1;) {
    if (!continues(axes[i - 1], axes[i])) continue;
    axes[i - 1].extent *= axes[i].extent;
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (axes.empty()) axes.emplace_back();
}

/// `rows` is the source's first axis, with the destinations' strides along theirs.
void add_ragged_axes(Nest& nest, NestAxis rows, const ReductionDesc& desc, std::int64_t results) {
  if (nest.kept.front().extent == 1) nest.kept.clear();
  nest.kept.push_back({.extent = results, .dst_strides = std::exchange(rows.dst_strides, {})});
  nest.source_rows = rows.extent;
  if (desc.indices) rows.extent = desc.indices->count;
  rows.src_stride = rows.input_strides[nest.lead];
  rows.index_stride = 1;
  nest.reduced = {rows};
}

}  // namespace

bool faster(const NestAxis& a, const NestAxis& b) {
  return a.src_stride != 0 && (b.src_stride == 0 || a.src_stride < b.src_stride);
}

std::int64_t volume(const std::vector<NestAxis>& axes) {
  std::int64_t product = 1;
  for (const NestAxis& axis : axes) product *= axis.extent;
  return product;
}

int power_of_two(std::int64_t value, int most) {
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp<std::int64_t>(value, 1, most))));
}

bool keep_aligned(const std::vector<NestAxis>& axes, std::size_t first, int vect_size) {
  return std::ranges::all_of(std::span(axes).subspan(first), [&](const NestAxis& axis) {
    return axis.src_stride % vect_size == 0;
  });
}

bool moves_together(const NestAxis& axis, std::size_t inputs) {
  return std::ranges::count(std::span(axis.input_strides).first(inputs), axis.src_stride) ==
         static_cast<std::ptrdiff_t>(inputs);
}

Nest make_nest(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts) {
  const std::vector<std::int64_t> shape = broadcast_shape(desc);
  const bool ragged = is_ragged(desc);
  const std::bitset<max_rank> reduced = ragged ? 0 : reduced_axes(desc.axes, shape);
  const bool empty = std::ranges::count(shape, 0) > 0;
  Nest nest{.lead = leading_input(desc)};
  std::array<std::vector<std::int64_t>, max_inputs> strides;
  for (std::size_t i = 0; i < desc.input_count() && !empty; ++i) {
    strides[i] = broadcast_strides(desc.input(i), shape.size());
    nest.input_offsets[i] = desc.input(i).offset;
  }
  std::int64_t index_stride = 0;
  for (std::size_t i = 0; i < dsts.size(); ++i) {
    nest.dst_offsets[i] = dsts[i].offset;
    if (OperatorFile::of(desc.output(i).alg).uses_index) index_stride = 1;
  }
  std::size_t dst_axis = dsts.front().shape.size();
  for (std::size_t a = shape.size(); a-- > 0;) {
    NestAxis axis{.extent = shape[a]};
    for (std::size_t i = 0; i < desc.input_count() && !empty; ++i)
      axis.input_strides[i] = strides[i][a];
    if (!reduced[a] || desc.keepdims) --dst_axis;
    if (reduced[a]) {
      axis.index_stride = std::exchange(index_stride, index_stride * axis.extent);
    } else {
      for (std::size_t i = 0; i < dsts.size(); ++i) axis.dst_strides[i] = dsts[i].strides[dst_axis];
    }
    (reduced[a] ? nest.reduced : nest.kept).push_back(axis);
  }
  const NestAxis first = ragged ? nest.kept.back() : NestAxis();
  if (ragged) nest.kept.pop_back();
  simplify(nest.kept, nest);
  simplify(nest.reduced, nest);
  if (ragged) add_ragged_axes(nest, first, desc, dsts.front().shape[0]);
  return nest;
}

}  // namespace clfold
