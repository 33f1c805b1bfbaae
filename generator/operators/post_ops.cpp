#include "operators/post_ops.hpp"

#include <cfloat>
#include <cmath>

#include "operators/operators.hpp"
#include "table.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/layout.hpp"
#include "tensors/types.hpp"

namespace clfold {
namespace {

constexpr std::array<PostRow, 17> post_rows{{
    {"sum", 2, {1, 0}},
    {"relu", 1},
    {"linear", 2, {1, 0}},
    {"clip", 2, {-HUGE_VAL, HUGE_VAL}},
    {"pow", 2, {1, 1}},
    {"hardswish", 2, {1.0 / 6, 0.5}},
    {"round"},
    {"sqrt"},
    {"abs"},
    {"exp"},
    {"log"},
    {"add", 0, {}, true},
    {"sub", 0, {}, true},
    {"mul", 0, {}, true},
    {"div", 0, {}, true},
    {"min", 0, {}, true},
    {"max", 0, {}, true},
}};

void check_tensor(const TensorDesc& tensor, const TensorDesc& dst) {
  byte_range(tensor, "its tensor's");
  if (broadcasts_to(tensor.shape, dst.shape)) return;
  refuse(
      "its tensor's shape {} does not broadcast to the destination's, {}; counted from the last "
      "axis, extents must be equal or 1",
      tensor.shape, dst.shape);
}

}  // namespace

const PostRow& info(PostAlg alg) { return row_of(post_rows, alg, "post-op"); }

void check_post_op(const PostOp& post_op, const TensorDesc& dst) {
  const PostRow& row = info(post_op.alg);
  if (row.binary != post_op.tensor.has_value())
    refuse("{} {} tensor", row.name, row.binary ? "needs a" : "takes no");
  if ((post_op.alpha && row.constants < 1) || (post_op.beta && row.constants < 2))
    refuse("{} takes no {}", row.name, row.constants < 1 && post_op.alpha ? "alpha" : "beta");
  if (is_complex(dst.type) || (post_op.tensor && is_complex(post_op.tensor->type)))
    refuse("post-ops take no complex numbers");
  const auto [alpha, beta] = constants_of(post_op);
  if (post_op.alg == PostAlg::clip ? !(alpha <= beta)
                                   : !std::isfinite(alpha) || !std::isfinite(beta)) {
    refuse("{} has alpha {} and beta {}; {}", row.name, alpha, beta,
           post_op.alg == PostAlg::clip ? "alpha must be at most beta" : "both must be finite");
  }
  if (post_op.tensor) check_tensor(*post_op.tensor, dst);
}

std::string_view to_string(PostAlg alg) { return info(alg).name; }
PostAlg parse_post_alg(std::string_view text) {
  return parse_row<PostAlg>(post_rows, text, "post-op");
}

std::array<double, 2> constants_of(const PostOp& post_op) {
  const auto [alpha, beta] = info(post_op.alg).defaults;
  return {post_op.alpha.value_or(alpha), post_op.beta.value_or(beta)};
}

std::vector<PostOp> all_post_ops(const ReductionDesc& desc) {
  std::vector<PostOp> all = desc.dst.post_ops;
  for (const Output& output : desc.more_outputs)
    all.insert(all.end(), output.dst.post_ops.begin(), output.dst.post_ops.end());
  return all;
}

std::vector<KeyPostOp> all_post_ops(const KernelConfig& config) {
  std::vector<KeyPostOp> all;
  for (const KeyOutput& output : config.outputs)
    all.insert(all.end(), output.post_ops.begin(), output.post_ops.end());
  return all;
}

std::vector<Type> post_tensor_types(const KernelConfig& config) {
  std::vector<Type> types;
  for (const KeyPostOp& post_op : all_post_ops(config)) {
    if (post_op.tensor_type) types.push_back(*post_op.tensor_type);
  }
  return types;
}

void add_post_ops(KernelConfig& config, const ReductionDesc& desc, const Target& target) {
  const auto widen_for = [&](Type type) {
    if (target.f64 && type != Type::f32 && size_of(type) >= 4) config.post_type = Type::f64;
  };
  for (std::size_t i = 0; i < config.outputs.size(); ++i) {
    KeyOutput& output = config.outputs[i];
    for (const PostOp& post_op : dst_of(desc, i).post_ops) {
      output.post_ops.push_back({post_op.alg});
      if (post_op.tensor)
        widen_for(output.post_ops.back().tensor_type.emplace(post_op.tensor->type));
      widen_for(output.dst_type);
      widen_for(kind_of(output.alg) == OperatorKind::selection ? fed_types(output, config).front()
                                                               : result_type(output));
    }
  }
  for (const PostOp& post_op : all_post_ops(desc)) {
    for (const double constant : constants_of(post_op)) {
      if (config.post_type == Type::f32 && post_op.alg != PostAlg::clip &&
          std::abs(constant) > FLT_MAX)
        refuse("{} has the constant {}, which f32 cannot hold; set the dst type to f64",
               to_string(post_op.alg), constant);
    }
  }
}

}  // namespace clfold
