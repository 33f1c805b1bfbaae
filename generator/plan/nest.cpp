#include "plan/nest.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "operators/operators.hpp"
#include "refuse.hpp"
#include "tensors/blocks.hpp"
#include "tensors/result_map.hpp"

namespace clfold {
namespace {

/// An input's strides along the last `rank` axes of the broadcast shape.
std::vector<std::int64_t> broadcast_strides(const TensorDesc& input, std::size_t rank) {
  std::vector<std::int64_t> strides = strides_of(input);
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    if (input.shape[axis] == 1) strides[axis] = 0;
  }
  strides.insert(strides.begin(), rank - strides.size(), 0);
  return strides;
}

/// The first of the inputs with the most distinct bytes, unless sizes may have no say.
std::size_t leading_input(const ReductionDesc& desc) {
  if (desc.order == Order::batch_invariant) return 0;
  const auto distinct_bytes = [](const TensorDesc& input) {
    std::size_t bytes = size_of(input.type);
    for (std::size_t axis = 0; axis < input.shape.size(); ++axis) {
      if (input.strides.empty() || input.strides[axis] != 0)
        bytes *= static_cast<std::size_t>(input.shape[axis]);
    }
    return bytes;
  };
  const auto inputs = inputs_of(desc) | std::views::take(is_weights(desc, desc.more_inputs.size())
                                                             ? desc.more_inputs.size()
                                                             : most_inputs);
  return *std::ranges::max_element(inputs, {}, distinct_bytes).base();
}

/// Lists a problem's loops in logical order, innermost first. Ragged rows are the last kept axis.
class Loops {
 public:
  Loops(const CheckedDesc& checked, const Window* window) : checked_(checked), window_(window) {}

  Nest list() && {
    const bool empty = std::ranges::count(shape_, 0) > 0;
    for (std::size_t i = 0; i < desc_.input_count() && !empty; ++i) {
      strides_[i] = broadcast_strides(desc_.input(i), shape_.size());
      if (is_weights(desc_, i)) std::swap(strides_[i].back(), strides_[i][*rows_]);
      input_offset(nest_, i) = desc_.input(i).offset;
    }
    for (std::size_t i = 0; i < dsts_.size(); ++i) {
      uses_index_ |= OperatorFile::of(alg_of(desc_, i)).uses_index;
      nest_.dst_offsets[i] = dsts_[i].offset;
    }
    if (!empty && source_blocks(desc_) > 0) cut_at_blocks();
    if (window_ != nullptr || needs_result_map(checked_)) map_results();
    std::size_t dst_axis = dsts_.back().shape.size() - (added_axis(desc_) ? 1 : 0);
    for (std::size_t axis = shape_.size(); axis-- > 0;) {
      if (!reduced_[axis] || keeps_rank(desc_)) --dst_axis;
      if (axis != rows_) add(axis, dst_axis);
    }
    if (rows_) add(*rows_, *rows_);
    return std::move(nest_);
  }

 private:
  [[nodiscard]] std::int64_t reach(std::size_t axis) const {
    return block_loops_.empty() ? shape_[axis] : reach_of(block_loops_[axis]);
  }

  [[nodiscard]] std::int64_t whole_extent(std::size_t axis) const {
    return window_ != nullptr ? window_->shape[axis] : shape_[axis];
  }

  void cut_at_blocks() {
    int padded = 0;
    std::int64_t longest = 0;
    std::int64_t elements = 1;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      block_loops_.push_back(loops_along(desc_, shape_, axis, !reduced_[axis] && axis != rows_));
      if (!reduced_[axis]) continue;
      elements *= std::max(reach(axis), whole_extent(axis));
      if (reach(axis) == shape_[axis]) continue;
      ++padded;
      longest = std::max(longest, reach(axis));
    }
    if (padded == 0) return;
    fields_ = PaddingFields::narrow(padded);
    if (uses_index_ || longest > fields_.most()) fields_ = PaddingFields::wide(padded, uses_index_);
    if (longest > fields_.most() || (uses_index_ && elements > fields_.unit(0) / 2)) {
      refuse("shape {} is too large to reduce over {} padded axes: each may have {} elements{}",
             shape_, padded, fields_.most(),
             uses_index_ ? fmt::format(", and all reduced axes {}", fields_.unit(0) / 2) : "");
    }
    nest_.padding_bits = fields_.bits();
  }

  void map_results() {
    std::vector<ResultMap::Source> sources;
    const std::vector<std::int64_t>& lead = strides_[nest_.lead];
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      const bool walked = !reduced_[axis] && axis != rows_;
      if (walked || keeps_rank(desc_))
        sources.push_back({walked ? reach(axis) : 1, lead.empty() ? 0 : lead[axis]});
    }
    if (added_axis(desc_)) sources.push_back({*added_axis(desc_), INT64_MAX});
    nest_.results = std::make_shared<const ResultMap>(checked_, sources);
    nest_.dst_offsets = {};
  }

  void add(std::size_t axis, std::size_t dst_axis) {
    NestAxis loop{.extent = shape_[axis]};
    for (std::size_t i = 0; i < desc_.input_count(); ++i)
      input_stride(loop, i) = strides_[i].empty() ? 0 : strides_[i][axis];
    if (reduced_[axis]) {
      loop.index_stride = uses_index_ ? index_stride_ : 0;
      index_stride_ *= whole_extent(axis);
      if (window_ != nullptr) nest_.index_offset += loop.index_stride * window_->origin[axis];
      nest_.count *= shape_[axis];
      if (reach(axis) > shape_[axis]) {
        loop.index_stride += fields_.unit(next_field_);
        nest_.index_offset += fields_.unit(next_field_++) * (fields_.most() - shape_[axis]);
      }
    } else if (nest_.results) {
      loop.dst_strides[0] = nest_.results->numbering[dst_axis];
    } else {
      for (std::size_t i = desc_.alg.applies() ? 1 : 0; i < dsts_.size(); ++i)
        loop.dst_strides[i] = dsts_[i].strides[dst_axis];
    }
    if (desc_.alg.applies()) loop.dst_strides[0] = dsts_[0].strides[axis];
    std::vector<NestAxis>& loops = reduced_[axis] ? nest_.reduced : nest_.kept;
    if (block_loops_.empty()) return loops.push_back(loop);
    for (SourceLoop part : block_loops_[axis]) {
      part.axis.index_stride = loop.index_stride * part.step;
      part.axis.dst_strides[0] = loop.dst_strides[0] * part.step;
      loops.push_back(part.axis);
    }
  }

  const CheckedDesc& checked_;
  const Window* window_;
  const ReductionDesc& desc_ = checked_.desc;
  const std::vector<TensorDesc>& dsts_ = checked_.dsts;
  const std::vector<std::int64_t>& shape_ = checked_.shape;
  const std::bitset<max_rank>& reduced_ = checked_.reduced;
  std::optional<std::size_t> rows_ =
      is_ragged(desc_) ? std::optional(ragged_axis(desc_, shape_.size())) : std::nullopt;
  Nest nest_{.lead = leading_input(desc_), .count = 1};
  std::array<std::vector<std::int64_t>, most_inputs> strides_{};  ///< none for empty inputs
  std::vector<std::vector<SourceLoop>> block_loops_;  ///< of each axis, if there are blocks
  PaddingFields fields_;
  std::int64_t index_stride_ = 1;
  int next_field_ = 0;
  bool uses_index_ = false;
};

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
  for (std::size_t i = 0; i < most_inputs; ++i) turn(input_stride(axis, i), input_offset(nest, i));
  for (std::size_t i = 0; i < max_outputs; ++i) turn(axis.dst_strides[i], nest.dst_offsets[i]);
  turn(axis.index_stride, nest.index_offset);
}

/// For order batch_invariant, the strides of the first source's kept axes. A batch of one must be
/// folded as a larger batch is, so axes of extent 1 count too.
std::vector<std::int64_t> batch_strides(const CheckedDesc& checked) {
  const ReductionDesc& desc = checked.desc;
  std::vector<std::int64_t> strides;
  if (desc.order != Order::batch_invariant || is_ragged(desc) || is_histogram(desc) ||
      selects(desc.alg))
    return strides;
  for (const LayoutAxis& loop : layout_axes(desc.src)) {
    if (!checked.reduced[checked.shape.size() - desc.src.shape.size() + loop.axis] &&
        loop.stride != 0)
      strides.push_back(std::abs(loop.stride));
  }
  return strides;
}

/// An axis whose stride is among `apart` does not merge with a faster one.
void simplify(std::vector<NestAxis>& axes, Nest& nest, std::span<const std::int64_t> apart = {}) {
  std::erase_if(axes, [](const NestAxis& axis) { return axis.extent == 1; });
  for (NestAxis& axis : axes) {
    if (input_stride(axis, nest.lead) < 0) flip(axis, nest);
    axis.src_stride = input_stride(axis, nest.lead);
  }
  std::ranges::stable_sort(axes, faster);
  for (std::size_t i = axes.size(); i-- > 1;) {
    if (!continues(axes[i - 1], axes[i]) || std::ranges::count(apart, axes[i].src_stride) > 0)
      continue;
    axes[i - 1].extent *= axes[i].extent;
    axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (axes.empty()) axes.emplace_back();
}

/// `rows` is the source's ragged axis, and has the destinations' strides along that axis.
void add_ragged_axes(Nest& nest, NestAxis rows, const ReductionDesc& desc) {
  if (nest.kept.front().extent == 1) nest.kept.clear();
  nest.kept.push_back({.extent = desc.keys ? desc.keys->bins : desc.segments->count,
                       .dst_strides = std::exchange(rows.dst_strides, {})});
  if (desc.alg.applies()) std::swap(rows.dst_strides[0], nest.kept.back().dst_strides[0]);
  nest.source_rows = rows.extent;
  if (desc.indices) rows.extent = desc.indices->count;
  rows.src_stride = input_stride(rows, nest.lead);
  rows.index_stride = 1;
  nest.reduced = {rows};
}

/// The sources stand still along the added axis. A selection of one value has such an axis too.
void add_values_axis(Nest& nest, const CheckedDesc& checked) {
  if (nest.kept.front().extent == 1 && !is_ragged(checked.desc)) nest.kept.clear();
  NestAxis& values = nest.kept.emplace_back();
  if (!added_axis(checked.desc)) return;
  values.extent = *added_axis(checked.desc);
  for (std::size_t i = 0; i < checked.dsts.size() && !nest.results; ++i)
    values.dst_strides[i] = checked.dsts[i].strides.back();
  if (nest.results) values.dst_strides[0] = nest.results->numbering.back();
}

}  // namespace

bool faster(const NestAxis& a, const NestAxis& b) {
  return a.src_stride != 0 && (b.src_stride == 0 || a.src_stride < b.src_stride);
}

bool keeps_fastest(const Nest& nest) {
  const NestAxis& kept = nest.kept.front();
  return (kept.extent > 1 || kept.src_stride != 0) && !faster(nest.reduced.front(), kept);
}

bool continues_in_inputs(const NestAxis& inner, const NestAxis& outer) {
  return std::ranges::equal(all_input_strides(inner), all_input_strides(outer), follows(inner));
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
  const auto strides = all_input_strides(axis);
  return std::ranges::count(std::span(strides).first(inputs), axis.src_stride) ==
         static_cast<std::ptrdiff_t>(inputs);
}

Nest make_nest(const CheckedDesc& checked, const Window* window) {
  const ReductionDesc& desc = checked.desc;
  Nest nest = Loops(checked, window).list();
  const bool ragged = is_ragged(desc);
  const NestAxis first = ragged ? nest.kept.back() : NestAxis();
  if (ragged) nest.kept.pop_back();
  const std::vector<std::int64_t> batch = batch_strides(checked);
  simplify(nest.kept, nest);
  simplify(nest.reduced, nest, batch);
  const std::int64_t step = nest.reduced.front().src_stride;
  const auto is_faster = [&](std::int64_t stride) { return stride <= step || step == 0; };
  if (!keeps_fastest(nest) && std::ranges::any_of(batch, is_faster))
    nest.kept.insert(nest.kept.begin(), {.src_stride = std::max<std::int64_t>(step, 1)});
  if (ragged) add_ragged_axes(nest, first, desc);
  if (is_histogram(desc) || selects(desc.alg)) add_values_axis(nest, checked);
  if (const std::size_t rank = std::max(nest.kept.size(), nest.reduced.size()); rank > max_rank)
    refuse("with their blocks, the inputs have {} kept or reduced axes; the limit is {}", rank,
           max_rank);
  return nest;
}

}  // namespace clfold
