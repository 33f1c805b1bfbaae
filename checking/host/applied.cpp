#include "host/applied.hpp"

#include <cfloat>

namespace clfold::checking {
namespace {

/// The mean of term(x).
template <class Term>
Real mean_of(const Elements& elements, Term term) {
  Real sum = 0;
  const std::int64_t count = elements.for_each([&](Real x, auto) { sum += term(x); });
  return sum / static_cast<Real>(count);
}

/// The largest element, and the sum of exp(x - that) over the others. Integers become f64 first.
Summary exponentials(const Elements& elements) {
  const auto top = static_cast<double>(fold(elements, Alg::max).value);
  Real others = 0;
  bool found = false;
  elements.for_each([&](Real element, auto) {
    const auto x = static_cast<double>(element);
    if (x != top || std::exchange(found, true)) others += std::exp(x - top);
  });
  return {top, others};
}

}  // namespace

Summary summarise(const Elements& elements, Alg alg, Type dst) {
  const Real eps = elements.desc.eps;
  if (alg == Alg::softmax || alg == Alg::log_softmax) return exponentials(elements);
  if (alg == Alg::normalize) return {0, 1 / std::max(fold(elements, Alg::norm).value, eps)};
  if (alg == Alg::quantize) {
    const Real largest = fold(elements, Alg::absmax).value;
    return {0, largest == 0 ? 0 : narrow(1e30L, dst) / largest};
  }
  const Real mean =
      alg == Alg::layer_norm ? mean_of(elements, [](Real x) { return static_cast<double>(x); }) : 0;
  const Real square = mean_of(elements, [&](Real x) {
    return (static_cast<double>(x) - mean) * (static_cast<double>(x) - mean);
  });
  return {mean, 1 / std::sqrt(square + eps)};
}

Expected applied(const Elements& elements, std::int64_t index, Alg alg, Summary summary) {
  if (elements.desc.where && elements.inputs.back().at(index) == 0) return left_out(alg);
  const Real epsilon = elements.epsilon;
  const Real x = static_cast<double>(elements.run(0).at(index)) - summary.center;
  if (alg == Alg::softmax) {
    if (std::isinf(summary.center)) return {NAN};
    const Real value = std::exp(static_cast<double>(x)) / (1 + summary.scale);
    return {value, value == 0 ? 0
                              : (50 - 2 * x) * epsilon * value +
                                    (epsilon > DBL_EPSILON ? 2 * FLT_MIN : 2 * DBL_MIN)};
  }
  if (alg == Alg::log_softmax) {
    const Real value = summary.center == HUGE_VALL ? x : x - std::log1p(summary.scale);
    return {value, 50 * epsilon * (1 + std::abs(value))};
  }
  const std::size_t given = elements.taken.size();
  const Real weight = given > 1 ? elements.run(1).at(index) : 1;
  const Real bias = given > 2 ? elements.run(2).at(index) : 0;
  const Real z = x * summary.scale;
  const Real error =
      (std::abs(z) + (alg == Alg::layer_norm ? 1 : 0)) * std::abs(weight) + std::abs(bias);
  return {z * weight + bias, (alg == Alg::quantize ? 4 : 50) * epsilon * error};
}

}  // namespace clfold::checking
