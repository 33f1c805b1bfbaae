// Checks a descriptor whose operator applies its result to each element.
#include "operators/operators.hpp"
#include "operators/post_ops.hpp"
#include "refuse.hpp"
#include "tensors/blocks.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

void check_outputs(const ReductionDesc& desc) {
  const std::string_view name = desc.alg.name();
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    const OutputDesc& dst = dst_of(desc, i);
    if (OperatorFile::of(alg_of(desc, i)).values > 0)
      refuse("{} cannot share a pass with {}, whose results have several values", name,
             alg_of(desc, i).name());
    if (!dst.post_ops.empty()) refuse("{} takes no post-ops, on any output of its pass", name);
    if (!is_any_layout(dst.layout) &&
        is_blocked({.shape = result_shape(desc, i), .layout = dst.layout}))
      refuse("{} takes no blocked destination", name);
  }
  if (desc.dst.shape)
    refuse("the dst of {} has the source's shape; give axes, and no dst shape", name);
  if (desc.alg.built_in() == Alg::quantize && is_float(desc.src.type)) {
    for (const Output& output : desc.more_outputs) {
      const Type type = output.dst.type.value_or(Type::f32);
      if (output.alg != Alg::absmax || (is_float(type) && size_of(type) > 1)) continue;
      refuse(
          "absmax in {0} would spoil the scales of quantize; give each output its own type, as in "
          "{0},f32",
          to_string(type));
    }
  }
  const std::array narrow{Type::s8, Type::s16, Type::f8_e4m3, Type::f8_e5m2};
  if (desc.alg.built_in() == Alg::quantize &&
      std::ranges::count(narrow, desc.dst.type.value_or(Type::s8)) == 0)
    refuse("quantize cannot give {}; use s8, s16, f8_e4m3 or f8_e5m2", to_string(*desc.dst.type));
}

/// An optional input may not enlarge the result, as inputs otherwise can.
void check_optional_inputs(const ReductionDesc& desc) {
  if (!desc.alg.map().empty()) return;
  const OperatorFile& file = OperatorFile::of(desc.alg);
  ReductionDesc needed{.src = desc.src, .more_inputs = desc.more_inputs};
  needed.more_inputs.resize(file.needed_inputs() - 1);
  const std::vector<std::int64_t> shape = broadcast_shape(needed);
  for (std::size_t i = file.needed_inputs(); i <= desc.more_inputs.size() && i < file.inputs; ++i) {
    if (broadcasts_to(desc.input(i).shape, shape)) continue;
    refuse(
        "{} of {} has shape {}, which does not broadcast to the source's, {}; counted from the "
        "last axis, extents must be equal or 1",
        desc.alg.built_in() ? (i == 1 ? "the weight" : "the bias") : fmt::format("src {}", i),
        file.name, desc.input(i).shape, shape);
  }
}

}  // namespace

void check_applying(const ReductionDesc& desc) {
  const std::string_view name = desc.alg.name();
  for (const Output& output : desc.more_outputs) {
    if (!output.alg.applies()) continue;
    if (!desc.alg.applies())
      refuse("{} must come first among the operators of its pass", output.alg.name());
    refuse("{} and {} cannot share a pass, since both have a result for each element", name,
           output.alg.name());
  }
  if (!desc.alg.applies()) return;
  check_optional_inputs(desc);
  check_outputs(desc);
  if (source_blocks(desc) > 0) refuse("{} takes no blocked source", name);
  if (desc.indices) refuse("{} takes no indices, since a row may be gathered more than once", name);
  if (desc.segments && desc.segments->count == 0 &&
      std::ranges::count(broadcast_shape(desc), 0) == 0)
    refuse("{} needs at least one segment, unless the source is empty", name);
  if (desc.order == Order::reproducible)
    refuse(
        "order reproducible is impossible for {}, since devices round it differently; use "
        "batch_invariant",
        name);
}

}  // namespace clfold
