// Checks a descriptor, and works out its destinations.
#include "descriptor.hpp"

#include <algorithm>

#include "layout.hpp"
#include "lists.hpp"
#include "parameters.hpp"
#include "post_ops.hpp"
#include "refuse.hpp"
#include "tags.hpp"

namespace clfold {
namespace {

void check_counts(const ReductionDesc& desc) {
  const std::size_t inputs = desc.input_count();
  if (inputs > max_inputs) refuse("there are {} inputs; the limit is {}", inputs, max_inputs);
  if (desc.output_count() > max_outputs) {
    refuse("there are {} outputs; the limit is {}", desc.output_count(), max_outputs);
  }
  if (const std::size_t count = all_post_ops(desc).size(); count > max_post_ops)
    refuse("there are {} post-ops; the limit is {}", count, max_post_ops);
  const Operator* greediest = &desc.alg;
  for (const Output& output : desc.more_outputs) {
    if (output.alg.input_count() > greediest->input_count()) greediest = &output.alg;
  }
  const OperatorFile& file = OperatorFile::of(*greediest);
  if (file.inputs == inputs) return;
  refuse(
      "{} takes {} input{}, but has {}{}", file.name, file.inputs, file.inputs == 1 ? "" : "s",
      inputs,
      greediest->built_in() ? "" : "; for that it would define " + file.signature("map", inputs));
}

void check_has_elements(const ReductionDesc& desc, const Operator& alg,
                        const std::vector<std::int64_t>& shape) {
  if (is_ragged(desc) || !needs_an_element(alg)) return;
  const std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (reduced[axis] && shape[axis] == 0) {
      refuse("{} needs at least one element, but reduced axis {} of shape {} is empty", alg.name(),
             axis, shape);
    }
  }
}

/// The source's order of axes and its blocks, for a destination.
std::string layout_of_source(const ReductionDesc& desc, const std::vector<std::int64_t>& shape) {
  const TensorDesc* widest = &desc.src;
  for (const TensorDesc& input : desc.more_inputs)
    widest = input.shape.size() > widest->shape.size() ? &input : widest;
  Tag tag = Tag::of(*widest);
  if (keeps_rank(desc)) return tag.text();
  const std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (reduced[axis]) tag.remove(axis);
  }
  return tag.text();
}

std::string shown(const std::vector<std::int64_t>& shape) {
  std::vector<std::string> extents;
  extents.reserve(shape.size());
  for (const std::int64_t extent : shape)
    extents.push_back(extent == any_extent ? "null" : std::to_string(extent));
  return fmt::format("[{}]", fmt::join(extents, ", "));
}

TensorDesc checked_destination(const ReductionDesc& desc, std::size_t number,
                               const std::vector<std::int64_t>& shape, Type usual) {
  const OutputDesc& given = number == 0 ? desc.dst : desc.more_outputs[number - 1].dst;
  const std::string role = role_of("dst", number, desc.output_count());
  TensorDesc dst{
      .type = given.type.value_or(usual),
      .shape = result_shape(desc),
      .strides = given.strides,
      .offset = given.offset,
      .layout = is_any_layout(given.layout) ? layout_of_source(desc, shape) : given.layout};
  if (given.shape && *given.shape != dst.shape)
    refuse("{} shape is {}, but the result has {}", role, shown(*given.shape), shown(dst.shape));
  byte_range(dst, role);
  check_no_overlap(dst, role);
  if (!dst.layout.empty()) dst.layout = Tag::of(dst).text();
  if (!is_blocked(dst)) dst.strides = strides_of(dst);
  check_post_ops(given.post_ops, dst, role);
  return dst;
}

std::bitset<max_rank> axes_of_shape(const ReductionDesc& desc,
                                    const std::vector<std::int64_t>& shape) {
  const std::vector<std::int64_t>& wanted = *desc.dst.shape;
  if (desc.axes.list()) refuse("there are both axes and a dst shape; give one or the other");
  const auto fits = [](std::int64_t extent, std::int64_t source) {
    return extent == source || extent == 1;
  };
  if (!std::ranges::equal(wanted, shape, fits))
    refuse(
        "dst shape {} does not fit the source's, {}; each extent must be the same, or 1 to reduce",
        shown(wanted), shown(shape));
  std::bitset<max_rank> reduced;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    reduced[axis] = wanted[axis] != shape[axis];
  return reduced;
}

/// Calls visit(extent) for each that can be `any_extent`.
template <class Desc, class Visit>
void visit_extents(Desc& desc, Visit visit) {
  std::ranges::for_each(desc.src.shape, visit);
  for (auto& input : desc.more_inputs) std::ranges::for_each(input.shape, visit);
  const auto visit_output = [&](auto& dst) {
    if (dst.shape) std::ranges::for_each(*dst.shape, visit);
    for (auto& post_op : dst.post_ops) {
      if (post_op.tensor) std::ranges::for_each(post_op.tensor->shape, visit);
    }
  };
  visit_output(desc.dst);
  for (auto& output : desc.more_outputs) visit_output(output.dst);
  if (desc.segments) visit(desc.segments->count);
  if (desc.indices) visit(desc.indices->count);
  if (desc.keys) visit(desc.keys->bins);
}

}  // namespace

std::string role_of(std::string_view kind, std::size_t index, std::size_t count) {
  return count == 1 ? std::string(kind) : fmt::format("{} {}", kind, index);
}

std::vector<Type> source_types(const ReductionDesc& desc) {
  std::vector<Type> types{desc.src.type};
  for (const TensorDesc& input : desc.more_inputs) types.push_back(input.type);
  return types;
}

std::vector<std::int64_t> broadcast_shape(const ReductionDesc& desc) {
  std::vector<std::int64_t> shape = desc.src.shape;
  for (const TensorDesc& input : desc.more_inputs) {
    const std::vector<std::int64_t> before = shape;
    if (input.shape.size() > shape.size())
      shape.insert(shape.begin(), input.shape.size() - shape.size(), 1);
    auto extent = shape.end() - std::ssize(input.shape);
    for (const std::int64_t other : input.shape) {
      if (*extent == 1 || (*extent == any_extent && other != 1)) *extent = other;
      if (other != *extent && other != 1 && other != any_extent) {
        refuse(
            "the inputs' shapes {} and {} do not broadcast; counted from the last axis, extents "
            "must be equal or 1",
            before, input.shape);
      }
      ++extent;
    }
  }
  return shape;
}

bool keeps_rank(const ReductionDesc& desc) {
  return desc.keepdims || desc.dst.shape || is_ragged(desc);
}

std::bitset<max_rank> reduced_axes(const ReductionDesc& desc,
                                   const std::vector<std::int64_t>& shape) {
  if (desc.dst.shape) return axes_of_shape(desc, shape);
  const Axes& axes = desc.axes;
  std::bitset<max_rank> reduced;
  if (!axes.list()) return reduced.set();
  const auto rank = static_cast<int>(shape.size());
  for (const int axis : *axes.list()) {
    if (rank == 0) refuse("axis {} is out of range: a tensor of rank 0 has no axes", axis);
    if (axis < -rank || axis >= rank) {
      refuse("axis {} is out of range for shape {}; use {} to {}", axis, shape, -rank, rank - 1);
    }
    const auto index = static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
    if (reduced[index]) refuse("axes {} repeat axis {}; name each axis once", *axes.list(), index);
    reduced[index] = true;
  }
  return reduced;
}

std::vector<std::int64_t> result_shape(const ReductionDesc& desc) {
  std::vector<std::int64_t> shape = broadcast_shape(desc);
  if (is_ragged(desc)) {
    shape[0] = desc.keys ? desc.keys->bins : desc.segments->count;
    return shape;
  }
  const std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  std::size_t rank = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!reduced[axis] || keeps_rank(desc)) shape[rank++] = reduced[axis] ? 1 : shape[axis];
  }
  shape.resize(rank);
  return shape;
}

std::vector<TensorDesc> destinations(const ReductionDesc& desc) {
  check_counts(desc);
  for (std::size_t i = 0; i < desc.input_count(); ++i) {
    byte_range(desc.input(i), role_of("src", i, desc.input_count()));
  }
  Parameters(desc).check();
  const std::vector<std::int64_t> shape = broadcast_shape(desc);
  if (!desc.more_inputs.empty()) byte_range({Type::u8, shape}, "the broadcast");
  lists_of(desc, shape);
  const std::vector<Type> types = source_types(desc);

  std::vector<TensorDesc> all;
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    const Operator& alg = i == 0 ? desc.alg : desc.more_outputs[i - 1].alg;
    check_has_elements(desc, alg, shape);
    all.push_back(checked_destination(desc, i, shape, default_dst_type(alg, types)));
  }
  return all;
}

TensorDesc destination(const ReductionDesc& desc, std::size_t output) {
  if (output >= desc.output_count())
    refuse("there is no output {}; use 0 to {}", output, desc.output_count() - 1);
  return destinations(desc)[output];
}

std::vector<NamedTensor> named_inputs(const ReductionDesc& desc) {
  std::vector<NamedTensor> all;
  all.reserve(desc.input_count());
  for (std::size_t i = 0; i < desc.input_count(); ++i)
    all.push_back({role_of("src", i, desc.input_count()), desc.input(i)});
  if (is_ragged(desc))
    std::ranges::move(lists_of(desc, broadcast_shape(desc)), std::back_inserter(all));
  std::size_t number = 0;
  for (const PostOp& post_op : all_post_ops(desc)) {
    if (post_op.tensor)
      all.push_back({fmt::format("post-op {}'s tensor", number), *post_op.tensor});
    ++number;
  }
  return all;
}

std::vector<TensorDesc> call_inputs(const ReductionDesc& desc) {
  destinations(desc);
  std::vector<TensorDesc> all;
  for (NamedTensor& input : named_inputs(desc)) all.push_back(std::move(input.tensor));
  return all;
}

ReductionDesc at_smallest_size(ReductionDesc desc) {
  // A tensor that has a size could not broadcast to the smallest one.
  for (std::size_t i = 0; i < desc.output_count() && has_any_extent(desc); ++i) {
    for (PostOp& post_op : (i == 0 ? desc.dst : desc.more_outputs[i - 1].dst).post_ops) {
      if (post_op.tensor) std::ranges::fill(post_op.tensor->shape, 1);
    }
  }
  visit_extents(desc, [](std::int64_t& extent) { extent = extent == any_extent ? 1 : extent; });
  return desc;
}

bool has_any_extent(const ReductionDesc& desc) {
  bool found = false;
  visit_extents(desc, [&](std::int64_t extent) { found = found || extent == any_extent; });
  return found;
}

}  // namespace clfold
