#include "tensors/descriptor.hpp"

#include "operators/parameters.hpp"
#include "operators/post_ops.hpp"
#include "refuse.hpp"
#include "tensors/types.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

/// What messages call an operand: "src" or "dst", with its number if there are several.
std::string role_of(std::string_view kind, std::size_t index, std::size_t count) {
  return count == 1 ? std::string(kind) : fmt::format("{} {}", kind, index);
}

void check_counts(const ReductionDesc& desc) {
  const std::size_t inputs = 1 + desc.more_inputs.size();
  if (inputs > max_sources) refuse("there are {} inputs; the limit is {}", inputs, max_sources);
  if (desc.output_count() > max_outputs) {
    refuse("there are {} outputs; the limit is {}", desc.output_count(), max_outputs);
  }
  if (const std::size_t count = all_post_ops(desc).size(); count > max_post_ops)
    refuse("there are {} post-ops; the limit is {}", count, max_post_ops);
  const auto taken = [&](const Operator& op) {
    return op.map().empty() && OperatorFile::of(op).takes(inputs) ? inputs : op.input_count();
  };
  const Operator greediest = std::ranges::max(algs_of(desc), {}, taken);
  const OperatorFile& file = OperatorFile::of(greediest);
  if (taken(greediest) == inputs) return;
  if (!greediest.map().empty() && greediest.input_count() < inputs)
    refuse("there are {} inputs, but the map '{}' never names x{}", inputs, greediest.map(),
           inputs - 1);
  if (!greediest.map().empty()) {
    refuse("the map '{}' takes the inputs up to x{}, but there {}", greediest.map(),
           greediest.input_count() - 1, inputs == 1 ? "is only x0" : fmt::format("are {}", inputs));
  }
  const std::string wanted = file.signature(file.applies ? "apply" : "map", inputs);
  refuse("{} takes {}, but has {}{}", file.name, file.inputs_text(), inputs,
         greediest.built_in() ? "" : "; for that it would define " + wanted);
}

void check_has_elements(const CheckedDesc& checked, const Operator& alg) {
  for (std::size_t axis = 0; needs_an_element(alg) && axis < checked.shape.size(); ++axis) {
    if (checked.reduced[axis] && checked.shape[axis] == 0) {
      refuse("{} needs at least one element, but reduced axis {} of shape {} is empty{}",
             alg.name(), axis, checked.shape,
             initial_fold(alg).empty() ? "" : "; give it an initial value");
    }
  }
}

/// The source's order of axes and its blocks, for a destination.
std::string layout_of_source(const CheckedDesc& checked, const Operator& alg) {
  const ReductionDesc& desc = checked.desc;
  const auto rank = [](const TensorDesc& input) { return input.shape.size(); };
  Tag tag = Tag::of(std::ranges::max(inputs_of(desc), {}, rank));
  if (keeps_rank(desc) || alg.applies()) return tag.text();
  for (std::size_t axis = checked.shape.size(); axis-- > 0;) {
    if (checked.reduced[axis]) tag.remove(axis);
  }
  return tag.text();
}

/// Refuses a destination that does not suit what the operator makes of these sources.
void check_result_type(const ReductionDesc& desc, std::size_t number, const TensorDesc& dst,
                       std::string_view role) {
  const Operator& alg = alg_of(desc, number);
  const std::vector<Type> sources = source_types(desc);
  static_cast<void>(feeds_of(alg, sources, dst.type));
  if (alg.built_in() && gives_complex(alg, sources) != is_complex(dst.type)) {
    refuse("{} is {}, but this {} is {}", role, to_string(dst.type), alg.name(),
           is_complex(dst.type) ? "a real number" : "a complex number; use c64 or c128");
  }
  if (dst_of(desc, number).initial && (initial_fold(alg).empty() || is_complex(dst.type))) {
    refuse(
        "{} takes no initial value here; sum, mul, dot, min, max and absmax take one if their "
        "result is real",
        alg.name());
  }
  if (is_blocked(dst) && (is_complex(dst.type) || OperatorFile::of(alg).values > 0))
    refuse("{} cannot have a blocked layout, since each result is several numbers", role);
}

CallTensor checked_destination(const CheckedDesc& checked, std::size_t number) {
  const ReductionDesc& desc = checked.desc;
  const OutputDesc& given = dst_of(desc, number);
  const std::string role = role_of("dst", number, desc.output_count());
  const bool adds_axis = OperatorFile::of(alg_of(desc, number)).values > 0 || added_axis(desc);
  // Such a quantile has the type that a maximum would.
  const Operator& alg = alg_of(desc, number);
  const Operator like =
      !picks_an_element(desc)
          ? alg
          : (alg.map().empty() ? Operator(Alg::max) : Operator(Alg::max).over(alg.map()));
  TensorDesc dst{.type = given.type.value_or(default_dst_type(like, source_types(desc))),
                 .shape = result_shape(desc, number),
                 .strides = given.strides,
                 .offset = given.offset,
                 .layout = given.layout};
  if (is_any_layout(given.layout)) dst.layout = adds_axis ? "" : layout_of_source(checked, alg);
  if (given.shape &&
      *given.shape != std::vector(dst.shape.begin(), dst.shape.end() - (adds_axis ? 1 : 0)))
    refuse("{} shape is {}, but the result has {}", role, shape_text(*given.shape),
           shape_text(dst.shape));
  const ByteRange range = byte_range(dst, role);
  check_no_overlap(dst, role);
  check_result_type(desc, number, dst, role);
  if (!dst.layout.empty()) dst.layout = Tag::of(dst).text();
  if (!is_blocked(dst)) dst.strides = strides_of(dst);
  for (std::size_t i = 0; i < given.post_ops.size(); ++i)
    within(fmt::format("{} post-op {}", role, i), [&] { check_post_op(given.post_ops[i], dst); });
  return {dst, role, range, true,
          std::ranges::count(given.post_ops, PostAlg::sum, &PostOp::alg) > 0};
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
        shape_text(wanted), shape_text(shape));
  std::bitset<max_rank> reduced;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    reduced[axis] = wanted[axis] != shape[axis];
  return reduced;
}

/// Calls visit(extent) for each extent that can be `any_extent`.
template <class Desc, class Visit>
void visit_extents(Desc& desc, Visit visit) {
  std::ranges::for_each(desc.src.shape, visit);
  for (auto& input : desc.more_inputs) std::ranges::for_each(input.shape, visit);
  if (desc.where) std::ranges::for_each(desc.where->shape, visit);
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

std::string shape_text(const std::vector<std::int64_t>& shape) {
  const auto text = [](std::int64_t n) { return n == any_extent ? "null" : std::to_string(n); };
  return fmt::format("[{}]", fmt::join(transformed(shape, text), ", "));
}

std::vector<Type> source_types(const ReductionDesc& desc) {
  return transformed(inputs_of(desc), &TensorDesc::type);
}

std::vector<std::int64_t> broadcast_shape(const ReductionDesc& desc) {
  std::vector<std::int64_t> shape = desc.src.shape;
  for (std::size_t i = 1; i <= desc.more_inputs.size() && !is_weights(desc, i); ++i) {
    const TensorDesc& input = desc.input(i);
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

void check_mask(const ReductionDesc& desc, const std::vector<std::int64_t>& shape) {
  if (!desc.where) return;
  if (desc.where->type != Type::boolean)
    refuse("where is {}; it must be bool", to_string(desc.where->type));
  if (broadcasts_to(desc.where->shape, shape)) return;
  refuse(
      "where has shape {}, which does not broadcast to the source's, {}; counted from the last "
      "axis, extents must be equal or 1",
      desc.where->shape, shape);
}

TensorDesc first_values(const TensorDesc& tensor) {
  if (tensor.shape.empty()) return tensor;
  if (is_blocked(tensor))
    refuse("a post-op of a result with several values takes no blocked tensor");
  TensorDesc view{tensor.type, tensor.shape, strides_of(tensor), tensor.offset};
  view.shape.pop_back();
  view.strides.pop_back();
  return view;
}

std::optional<std::int64_t> added_axis(const ReductionDesc& desc) {
  if (is_histogram(desc)) return desc.histogram_bins;
  if (desc.q && desc.q->is_list()) return std::ssize(desc.q->values());
  return desc.k;
}

bool keeps_rank(const ReductionDesc& desc) {
  return desc.keepdims || desc.dst.shape || is_ragged(desc);
}

ReductionDesc with_listed_axes(const CheckedDesc& checked) {
  ReductionDesc desc = checked.desc;
  std::vector<int> axes;
  for (std::size_t axis = 0; axis < checked.shape.size(); ++axis) {
    if (checked.reduced[axis]) axes.push_back(static_cast<int>(axis));
  }
  if (!is_ragged(desc)) desc.axes = Axes(axes);
  desc.keepdims = keeps_rank(checked.desc);
  return desc;
}

std::bitset<max_rank> reduced_axes(const ReductionDesc& desc,
                                   const std::vector<std::int64_t>& shape) {
  if (is_ragged(desc)) return {};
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

std::vector<std::int64_t> result_shape(const ReductionDesc& desc, std::size_t output) {
  std::vector<std::int64_t> shape = broadcast_shape(desc);
  if (alg_of(desc, output).applies()) return shape;
  const std::bitset<max_rank> reduced = reduced_axes(desc, shape);
  std::size_t rank = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!reduced[axis] || keeps_rank(desc)) shape[rank++] = reduced[axis] ? 1 : shape[axis];
  }
  shape.resize(rank);
  if (is_ragged(desc))
    shape[ragged_axis(desc, rank)] = desc.keys ? desc.keys->bins : desc.segments->count;
  if (const int values = OperatorFile::of(alg_of(desc, output)).values) shape.push_back(values);
  if (const std::optional<std::int64_t> added = added_axis(desc)) shape.push_back(*added);
  return shape;
}

CheckedDesc check(ReductionDesc desc) {
  check_counts(desc);
  CheckedDesc checked{std::move(desc)};
  const ReductionDesc& given = checked.desc;
  std::vector<CallTensor>& tensors = checked.tensors;
  for (std::size_t i = 0, sources = 1 + given.more_inputs.size(); i < given.input_count(); ++i)
    tensors.push_back({given.input(i), i < sources ? role_of("src", i, sources) : "where"});
  check_histogram(given);
  check_selection(given);
  check_applying(given);
  Parameters(given).check();
  checked.shape = broadcast_shape(given);
  if (!given.more_inputs.empty()) byte_range({Type::u8, checked.shape}, "the broadcast");
  check_mask(given, checked.shape);
  std::ranges::move(lists_of(given, checked.shape), std::back_inserter(tensors));
  checked.reduced = reduced_axes(given, checked.shape);
  check_k(checked);

  std::vector<CallTensor> dsts;
  for (std::size_t i = 0; i < given.output_count(); ++i) {
    if (!dst_of(given, i).initial) check_has_elements(checked, alg_of(given, i));
    const TensorDesc& dst = dsts.emplace_back(checked_destination(checked, i)).desc;
    checked.dsts.push_back(OperatorFile::of(alg_of(given, i)).values > 0 ? first_values(dst) : dst);
  }
  const std::vector<PostOp> post_ops = all_post_ops(given);
  for (std::size_t i = 0; i < post_ops.size(); ++i) {
    if (post_ops[i].tensor)
      tensors.push_back({*post_ops[i].tensor, fmt::format("post-op {}'s tensor", i)});
  }
  std::ranges::move(dsts, std::back_inserter(tensors));
  return checked;
}

void check_output_number(const ReductionDesc& desc, std::size_t output) {
  if (output >= desc.output_count())
    refuse("there is no output {}; use 0 to {}", output, desc.output_count() - 1);
}

TensorDesc destination(const ReductionDesc& desc, std::size_t output) {
  check_output_number(desc, output);
  return check(desc).whole_dst(output);
}

std::vector<TensorDesc> call_inputs(const ReductionDesc& desc) {
  const CheckedDesc checked = check(desc);
  return transformed(std::span(checked.tensors).first(checked.input_count()), &CallTensor::desc);
}

ReductionDesc at_smallest_size(ReductionDesc desc) {
  // A mask or a post-op's tensor with fixed extents would not broadcast to the smallest shape.
  if (desc.where && has_any_extent(desc)) {
    const std::vector<std::int64_t> shape = broadcast_shape(desc);
    auto wanted = shape.rbegin();
    for (auto extent = desc.where->shape.rbegin();
         extent != desc.where->shape.rend() && wanted != shape.rend(); ++extent)
      *extent = *wanted++ == any_extent ? any_extent : *extent;
  }
  for (std::size_t i = 0; i < desc.output_count() && has_any_extent(desc); ++i) {
    for (PostOp& post_op : dst_of(desc, i).post_ops) {
      if (post_op.tensor) std::ranges::fill(post_op.tensor->shape, 1);
    }
  }
  const std::int64_t least = std::max<std::int64_t>(desc.k.value_or(1), 1);
  visit_extents(desc,
                [&](std::int64_t& extent) { extent = extent == any_extent ? least : extent; });
  for (std::size_t i = 0; i < desc.input_count(); ++i) {
    if (TensorDesc& input = input_of(desc, i);
        has_open_strides(input) && input.strides.size() == input.shape.size())
      input.strides.clear();
  }
  return desc;
}

bool has_any_extent(const ReductionDesc& desc) {
  bool found = std::ranges::any_of(inputs_of(desc), has_open_strides);
  visit_extents(desc, [&](std::int64_t extent) { found = found || extent == any_extent; });
  return found;
}

}  // namespace clfold
