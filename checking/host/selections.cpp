// The operators that select by rank, by sorting the elements.
#include <algorithm>

#include "host/folds.hpp"

namespace clfold::checking {
namespace {

/// The value of that rank. It leaves the lower values before it, and the higher ones after it.
Real nth(std::vector<Real>& values, double rank) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, at);
  return *at;
}

Expected quantile(std::vector<Real>& values, double q, QuantileMethod method, Real epsilon) {
  const double at = static_cast<double>(values.size() - 1) * q;
  if (method == QuantileMethod::nearest) return {nth(values, std::nearbyint(at))};
  if (method == QuantileMethod::higher) return {nth(values, std::ceil(at))};
  const Real low = nth(values, std::floor(at));
  if (method == QuantileMethod::lower || at == std::floor(at)) return {low};
  const Real high =
      *std::min_element(values.begin() + static_cast<std::ptrdiff_t>(at) + 1, values.end());
  if (low == high) return {low};
  const Real part = method == QuantileMethod::midpoint ? 0.5L : at - std::floor(at);
  return {low * (1 - part) + high * part, 2 * epsilon * (std::abs(low) + std::abs(high))};
}

std::vector<Expected> quantiles(const Elements& elements) {
  const std::vector<double> all = elements.desc.q.value_or(0.5).values();
  std::vector<Real> values;
  elements.for_each([&](Real x, auto) { values.push_back(x); });
  const bool has_none =
      values.empty() || std::ranges::any_of(values, [](Real x) { return std::isnan(x); });
  std::vector<Expected> results;
  results.reserve(all.size());
  for (const double q : all)
    results.push_back(has_none ? Expected{NAN}
                               : quantile(values, q, elements.desc.method, elements.epsilon));
  return results;
}

std::vector<Expected> extremes(const Elements& elements, bool largest, bool indices) {
  using Element = std::pair<Real, std::int64_t>;
  const auto less = [](Real a, Real b) { return std::isnan(b) ? !std::isnan(a) : a < b; };
  const auto before = [&](const Element& a, const Element& b) {
    if (!less(a.first, b.first) && !less(b.first, a.first)) return a.second < b.second;
    return less(a.first, b.first) != largest;
  };
  const auto k = static_cast<std::size_t>(elements.desc.k.value());
  std::vector<Element> best;  // a heap, with the worst on top
  elements.for_each([&](Real x, std::int64_t index) {
    if (best.size() == k && !before({x, index}, best.front())) return;
    best.emplace_back(x, index);
    std::ranges::push_heap(best, before);
    if (best.size() <= k) return;
    std::ranges::pop_heap(best, before);
    best.pop_back();
  });
  std::ranges::sort_heap(best, before);
  const Type type = elements.run(0).type;
  const Real lowest = type == Type::boolean ? 0 : -HUGE_VALL;
  const Real missing = is_float(type) ? NAN : narrow(largest ? lowest : HUGE_VALL, type);
  std::vector<Expected> results(k, {indices ? -1 : missing});
  for (std::size_t i = 0; i < best.size(); ++i)
    results[i].value = indices ? static_cast<Real>(best[i].second) : best[i].first;
  return results;
}

}  // namespace

std::vector<Expected> selection(const Elements& elements, Alg alg) {
  if (alg == Alg::quantile || alg == Alg::median) return quantiles(elements);
  return extremes(elements, alg == Alg::topk || alg == Alg::argtopk,
                  alg == Alg::argtopk || alg == Alg::argbottomk);
}

}  // namespace clfold::checking
