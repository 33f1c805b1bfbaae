#include <cfloat>
#include <cmath>

#include "host/reference.hpp"

namespace clfold::checking {
namespace {

struct Evaluated {
  Real value;
  Real magnitude = std::abs(value);  ///< of its terms, which is what its rounding scales with
};

Real bounded(Real x, Real low, Real high) { return x < low ? low : (x > high ? high : x); }

Evaluated evaluate_binary(PostAlg alg, Real x, Real y) {
  if (std::isnan(x) || std::isnan(y)) return {NAN};
  switch (alg) {
    case PostAlg::add: return {x + y, std::abs(x) + std::abs(y)};
    case PostAlg::sub: return {x - y, std::abs(x) + std::abs(y)};
    case PostAlg::mul: return {x * y};
    case PostAlg::div: return {x / y};
    case PostAlg::min: return {std::min(x, y)};
    default: return {std::max(x, y)};
  }
}

Evaluated evaluate(const PostOp& post_op, Real x, Real y) {
  const Real alpha = post_op.alpha.value_or(1);
  const Real beta = post_op.beta.value_or(0);
  switch (post_op.alg) {
    case PostAlg::sum:
      if (alpha == 0) return {x};
      return {x + alpha * (y - beta),
              std::abs(x) + std::abs(alpha) * (std::abs(y) + std::abs(beta))};
    case PostAlg::relu: return {x < 0 ? (post_op.alpha.value_or(0) == 0 ? 0 : alpha * x) : x};
    case PostAlg::linear: return {alpha * x + beta, std::abs(alpha * x) + std::abs(beta)};
    case PostAlg::clip:
      return {bounded(x, post_op.alpha.value_or(-HUGE_VAL), post_op.beta.value_or(HUGE_VAL))};
    case PostAlg::pow: {
      const Real value = alpha * std::pow(x, static_cast<Real>(post_op.beta.value_or(1)));
      return {value, std::abs(value) * (4 + std::abs(x == 0 ? 0 : beta * std::log(std::abs(x))))};
    }
    case PostAlg::hardswish: {
      const Real scaled = post_op.alpha.value_or(1.0 / 6) * x;
      const Real shift = post_op.beta.value_or(0.5);
      const Real gate = bounded(scaled + shift, 0, 1);
      return {gate == 0 ? 0 : x * gate, std::abs(x) * (1 + std::abs(shift))};
    }
    case PostAlg::round: return {std::nearbyint(x), 0};
    case PostAlg::sqrt: return {std::sqrt(x)};
    case PostAlg::abs: return {std::abs(x)};
    case PostAlg::exp: return {std::exp(x)};
    case PostAlg::log: return {std::log(x)};
    default: return evaluate_binary(post_op.alg, x, y);
  }
}

}  // namespace

bool accumulates(const OutputDesc& dst) {
  return std::ranges::count(dst.post_ops, PostAlg::sum, &PostOp::alg) > 0;
}

PostReference::PostReference(const ReductionDesc& desc, const Buffers& inputs, std::size_t output,
                             Real epsilon)
    : epsilon_(epsilon) {
  std::size_t tensor = desc.input_count() + list_names(desc).size();
  std::size_t held = call_inputs(desc).size();
  for (std::size_t i = 0; i < output; ++i) {
    const OutputDesc earlier = desc.output(i).dst;
    for (const PostOp& post_op : earlier.post_ops) tensor += post_op.tensor ? 1 : 0;
    held += accumulates(earlier) ? 1 : 0;
  }
  const TensorDesc dst = destination(desc, output);
  const OutputDesc own = desc.output(output).dst;
  for (const PostOp& post_op : own.post_ops) {
    Step& step = steps_.emplace_back(Step{post_op, post_op.tensor.value_or(dst)});
    if (!post_op.tensor && post_op.alg != PostAlg::sum) continue;
    step.view = View::of(step.operand);
    step.view.stretch(dst.shape);
    step.bytes = inputs.at(post_op.tensor ? tensor++ : held);
  }
}

Expected PostReference::apply(Expected result, std::int64_t number) const {
  const bool in_f32 = epsilon_ > DBL_EPSILON;
  const Real largest = in_f32 ? FLT_MAX : DBL_MAX;
  const Real smallest = in_f32 ? FLT_MIN : DBL_MIN;
  if (!steps_.empty()) result.tolerance += epsilon_ * std::abs(result.value);  // its conversion
  for (const Step& step : steps_) {
    const auto at = static_cast<std::size_t>(step.operand.offset + step.view.offset(number));
    const Real y = step.bytes.empty()
                       ? 0
                       : load(step.operand.type, &step.bytes[at * size_of(step.operand.type)]);
    const Real x = result.value;
    const Real slack = std::isfinite(x) ? result.tolerance : 0;
    const auto [value, magnitude] = evaluate(step.post_op, x, y);
    const auto is_large = [&](Real z) { return std::isfinite(z) && std::abs(z) > largest; };
    result = {value, 0, result.undecided || is_large(x) || is_large(value)};
    for (const Real other : {x - slack, x + slack, bounded(0, x - slack, x + slack)}) {
      const Real reached = evaluate(step.post_op, std::isnan(x) ? x : other, y).value;
      if (reached == value || (std::isnan(reached) && std::isnan(value))) continue;
      result.undecided = result.undecided || !std::isfinite(reached - value);
      result.tolerance = std::max(result.tolerance, std::abs(reached - value));
    }
    if (std::isfinite(magnitude)) result.tolerance += 4 * epsilon_ * magnitude + smallest;
  }
  return result;
}

}  // namespace clfold::checking
