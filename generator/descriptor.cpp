// Checks a descriptor, and works out its destinations.
#include "descriptor.hpp"

#include <algorithm>

#include "layout.hpp"
#include "lists.hpp"
#include "parameters.hpp"
#include "refuse.hpp"

namespace clfold {
namespace {

void check_counts(const ReductionDesc& desc) {
  const std::size_t inputs = desc.input_count();
  if (inputs > max_inputs) refuse("there are {} inputs; the limit is {}", inputs, max_inputs);
  if (desc.output_count() > max_outputs) {
    refuse("there are {} outputs; the limit is {}", desc.output_count(), max_outputs);
  }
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

std::vector<std::int64_t> result_shape(const ReductionDesc& desc, const Operator& alg,
                                       std::vector<std::int64_t> shape) {
  if (is_ragged(desc)) {
    shape[0] = desc.keys ? desc.keys->bins : desc.segments->count;
    return shape;
  }
  const std::bitset<max_rank> reduced = reduced_axes(desc.axes, shape);
  std::vector<std::int64_t> kept;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!reduced[axis] || desc.keepdims) kept.push_back(reduced[axis] ? 1 : shape[axis]);
    if (reduced[axis] && shape[axis] == 0 && needs_an_element(alg)) {
      refuse("{} needs at least one element, but reduced axis {} of shape {} is empty", alg.name(),
             axis, shape);
    }
  }
  return kept;
}

/// Calls visit(extent) for each that can be `any_extent`.
template <class Desc, class Visit>
void visit_extents(Desc& desc, Visit visit) {
  std::ranges::for_each(desc.src.shape, visit);
  for (auto& input : desc.more_inputs) std::ranges::for_each(input.shape, visit);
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

std::bitset<max_rank> reduced_axes(const Axes& axes, const std::vector<std::int64_t>& shape) {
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
    const Output output = desc.output(i);
    TensorDesc dst{.type = output.dst.type.value_or(default_dst_type(output.alg, types)),
                   .shape = result_shape(desc, output.alg, shape),
                   .strides = output.dst.strides,
                   .offset = output.dst.offset};
    const std::string role = role_of("dst", i, desc.output_count());
    byte_range(dst, role);
    check_no_overlap(dst, role);
    dst.strides = strides_of(dst);
    all.push_back(std::move(dst));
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
  for (std::size_t i = 0; i < desc.input_count(); ++i)
    all.push_back({role_of("src", i, desc.input_count()), desc.input(i)});
  if (!is_ragged(desc)) return all;
  for (NamedTensor& list : lists_of(desc, broadcast_shape(desc))) all.push_back(std::move(list));
  return all;
}

std::vector<TensorDesc> call_inputs(const ReductionDesc& desc) {
  destinations(desc);
  std::vector<TensorDesc> all;
  for (NamedTensor& input : named_inputs(desc)) all.push_back(std::move(input.tensor));
  return all;
}

ReductionDesc at_smallest_size(ReductionDesc desc) {
  visit_extents(desc, [](std::int64_t& extent) { extent = extent == any_extent ? 1 : extent; });
  return desc;
}

bool has_any_extent(const ReductionDesc& desc) {
  bool found = false;
  visit_extents(desc, [&](std::int64_t extent) { found = found || extent == any_extent; });
  return found;
}

}  // namespace clfold
