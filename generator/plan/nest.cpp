#include "plan/nest.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "refuse.hpp"
#include "tensors/descriptor.hpp"

namespace clfold {
namespace {

/// A test of whether `next` is `stride` times the extent of `inner`.
auto follows(const NestAxis& inner) {
  return [&](std::int64_t stride, std::int64_t next) {
    return static_cast<__int128_t>(stride) * inner.extent == next;
  };
}

/// Whether, in every operand, a step along `outer` leads to where `inner` ends.
bool continues(const NestAxis& inner, const NestAxis& outer) {
  return continues_in_inputs(inner, outer) &&
         std::ranges::equal(inner.dst_strides, outer.dst_strides, follows(inner)) &&
         follows(inner)(inner.index_stride, outer.index_stride);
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

/// `rows` is the source's first axis, and has the strides of the destinations' first axis.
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

bool continues_in_inputs(const NestAxis& inner, const NestAxis& outer) {
  return std::ranges::equal(inner.input_strides, outer.input_strides, follows(inner));
}

std::int64_t volume(const std::vector<NestAxis>& axes) {
  std::int64_t product = 1;
  for (const NestAxis& axis : axes) product *= axis.extent;
  return product;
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

Nest make_nest(const CheckedDesc& checked, const Window* window) {
  const ReductionDesc& desc = checked.desc;
  Nest nest = list_loops(checked, window);
  const bool ragged = is_ragged(desc);
  const NestAxis first = ragged ? nest.kept.back() : NestAxis();
  if (ragged) nest.kept.pop_back();
  simplify(nest.kept, nest);
  simplify(nest.reduced, nest);
  if (ragged) add_ragged_axes(nest, first, desc, checked.dsts.front().shape[0]);
  if (const std::size_t rank = std::max(nest.kept.size(), nest.reduced.size()); rank > max_rank)
    refuse("with their blocks, the inputs have {} kept or reduced axes; the limit is {}", rank,
           max_rank);
  return nest;
}

}  // namespace clfold
