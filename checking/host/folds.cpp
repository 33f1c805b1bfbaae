#include "host/folds.hpp"

#include <algorithm>
#include <utility>

namespace clfold::checking {
namespace {

struct Total {
  Real sum = 0;
  Real magnitude = 0;
  Real count = 0;
};

/// Adds term(x), times the second input for `dot`, in blocks, so that the reference's own error
/// stays far below an f64's.
template <class Term>
Total total_of(const Elements& elements, Term term, bool dot = false) {
  Total total;
  Real block = 0;
  total.count = static_cast<Real>(elements.for_each([&](Real x, std::int64_t index) {
    const Real value = term(x) * elements.factor(dot, index);
    block += value;
    total.magnitude += std::abs(value);
    if (index % 4096 == 0) total.sum += std::exchange(block, 0);
  }));
  total.sum += block;
  return total;
}

Expected sum(const Elements& elements, Alg alg) {
  const Total total = total_of(
      elements, [](Real x) { return x; }, alg == Alg::dot);
  const Real divisor = alg == Alg::mean ? total.count : 1;
  return {total.sum / divisor, 100 * elements.epsilon * total.magnitude / divisor};
}

Expected product(const Elements& elements) {
  Real value = 1;
  const auto count = static_cast<Real>(elements.for_each([&](Real x, auto) { value *= x; }));
  return {value, count * elements.epsilon * std::abs(value)};
}

Expected wrapping(const Elements& elements, Alg alg) {
  const auto bits = [](Real x) {
    const auto magnitude = static_cast<std::uint64_t>(std::abs(x));
    return x < 0 ? -magnitude : magnitude;
  };
  std::uint64_t value = alg == Alg::mul ? 1 : 0;
  elements.for_each([&](Real x, std::int64_t index) {
    value = alg == Alg::mul ? value * bits(x)
                            : value + bits(x) * bits(elements.factor(alg == Alg::dot, index));
  });
  std::string kinds{scalar_type(elements.run(0).type).kind};
  if (alg == Alg::dot) kinds += scalar_type(elements.run(1).type).kind;
  if (kinds.find('u') != std::string::npos && kinds.find('i') == std::string::npos)
    return {static_cast<Real>(value)};
  return {static_cast<Real>(static_cast<std::int64_t>(value))};
}

Expected extreme(const Elements& elements, Real sign) {
  Real best = NAN;
  bool first = true;
  elements.for_each([&](Real x, auto) {
    x *= sign;
    if (first || std::isnan(x) || x > best || (x == best && !std::signbit(x))) best = x;
    first = false;
  });
  return {best * sign};
}

Expected position(const Elements& elements, Real sign, bool last) {
  Real best = 0;
  std::int64_t where = -1;
  elements.for_each([&](Real x, std::int64_t index) {
    x *= sign;
    const bool ties = x == best || (std::isnan(x) && std::isnan(best));
    if (where >= 0 && !(last && ties) && (std::isnan(best) || x <= best)) return;
    best = x;
    where = index;
  });
  return {static_cast<Real>(where)};
}

Expected largest_magnitude(const Elements& elements) {
  const Real size =
      std::max(std::abs(extreme(elements, 1).value), std::abs(extreme(elements, -1).value));
  return {size, parts_of(elements.run(0).type) == 2 ? 4 * elements.epsilon * size : 0};
}

Expected logical(const Elements& elements, Alg alg) {
  const Total nonzero = total_of(elements, [](Real x) -> Real { return x != 0 ? 1 : 0; });
  if (alg == Alg::count) return {nonzero.count};
  if (alg == Alg::count_nonzero) return {nonzero.sum};
  return {(alg == Alg::all ? nonzero.sum == nonzero.count : nonzero.sum > 0) ? 1.0L : 0.0L};
}

/// A variance or its root, with the accuracy of second moments.
Expected spread(const Elements& elements, Real square, bool root) {
  const Real value = root ? std::sqrt(square) : square;
  return {value, value * 1e-4L * elements.epsilon / std::numeric_limits<float>::epsilon()};
}

Expected variance(const Elements& elements, bool root) {
  // As in NumPy, 64-bit integers become f64 first, which shows where they are close together.
  const auto real = [](Real x) -> Real { return static_cast<double>(x); };
  const Total total = total_of(elements, real);
  const Real mean = total.sum / total.count;
  const Total squares =
      total_of(elements, [&](Real x) { return (real(x) - mean) * (real(x) - mean); });
  return spread(elements, squares.sum / std::max<Real>(squares.count - elements.desc.correction, 0),
                root);
}

Expected logsumexp(const Elements& elements) {
  const Real peak = extreme(elements, 1).value;
  const Total total =
      total_of(elements, [&](Real x) -> Real { return std::exp(static_cast<double>(x - peak)); });
  if (total.count == 0) return {-std::numeric_limits<Real>::infinity()};
  if (!std::isfinite(peak)) return {peak};
  return {peak + std::log(total.sum), 100 * elements.epsilon * (1 + std::abs(peak))};
}

Expected norm(const Elements& elements, Real eps, bool add_eps, bool root) {
  const Real p = elements.desc.p;
  const Real powers =
      total_of(elements, [&](Real x) { return p == 2 ? x * x : std::pow(std::abs(x), p); }).sum;
  const Real bounded = add_eps ? powers + eps : (powers < eps ? eps : powers);
  const Real value = root ? std::pow(bounded, 1 / p) : bounded;
  return {value, 100 * elements.epsilon * value};
}

using Complex = std::complex<Real>;

Expected of_complex(const Elements& elements, Alg alg) {
  Complex total = alg == Alg::mul ? 1 : 0;
  Real magnitude = 0;
  const auto count = static_cast<Real>(elements.for_each([&](Real, std::int64_t index) {
    const Complex z = elements.run(0).number(index);
    const Complex term = alg == Alg::dot ? std::conj(z) * elements.run(1).number(index) : z;
    total = alg == Alg::mul ? total * term : total + term;
    magnitude += std::abs(term);
  }));
  if (alg == Alg::variance || alg == Alg::stddev) {
    Real squares = 0;
    elements.for_each([&](Real, std::int64_t index) {
      squares += std::norm(elements.run(0).number(index) - total / count);
    });
    return spread(elements, squares / std::max<Real>(count - elements.desc.correction, 0),
                  alg == Alg::stddev);
  }
  const Real divisor = alg == Alg::mean ? count : 1;
  const Real error = alg == Alg::mul ? 2 * count * std::abs(total) : 100 * magnitude / divisor;
  return {.value = total.real() / divisor,
          .tolerance = elements.epsilon * error,
          .imaginary = total.imag() / divisor};
}

/// The sum of term(x, y) over the pairs of the two arguments. Integers become f64 first.
template <class Term>
Total total_of_pairs(const Elements& elements, Term term) {
  Total total;
  total.count = static_cast<Real>(elements.for_each([&](Real x, std::int64_t index) {
    const Real value = term(static_cast<double>(x), static_cast<double>(elements.run(1).at(index)));
    total.sum += value;
    total.magnitude += std::abs(value);
  }));
  return total;
}

Expected weighted(const Elements& elements, Alg alg) {
  const Total weights = total_of_pairs(elements, [](Real, Real w) { return w; });
  const Total terms = total_of_pairs(elements, [](Real x, Real w) { return x * w; });
  if (weights.sum == 0) return {NAN};
  // Weights that cancel magnify every error.
  const Real gain = weights.magnitude / std::abs(weights.sum);
  const Real mean = terms.sum / weights.sum;
  if (alg == Alg::weighted_mean)
    return {mean, 200 * elements.epsilon * gain * terms.magnitude / std::abs(weights.sum)};
  const Total squares =
      total_of_pairs(elements, [&](Real x, Real w) { return w * (x - mean) * (x - mean); });
  const Real correction = elements.desc.correction;
  const Real divisor = correction > 0 ? std::max<Real>(weights.sum - correction, 0) : weights.sum;
  return {squares.sum / divisor,
          gain * spread(elements, std::abs(squares.magnitude / divisor), false).tolerance};
}

Expected comoment(const Elements& elements, Alg alg) {
  const Total xs = total_of_pairs(elements, [](Real x, Real) { return x; });
  const Real mx = xs.sum / xs.count;
  const Real my = total_of_pairs(elements, [](Real, Real y) { return y; }).sum / xs.count;
  const Real xx = total_of_pairs(elements, [&](Real x, Real) { return (x - mx) * (x - mx); }).sum;
  const Real yy = total_of_pairs(elements, [&](Real, Real y) { return (y - my) * (y - my); }).sum;
  const Real xy = total_of_pairs(elements, [&](Real x, Real y) { return (x - mx) * (y - my); }).sum;
  const Real divisor = alg == Alg::correlation
                           ? std::sqrt(xx * yy)
                           : std::max<Real>(xs.count - elements.desc.correction, 0);
  return {xy / divisor, spread(elements, std::sqrt(xx * yy) / divisor, false).tolerance};
}

}  // namespace

std::vector<Expected> histogram(const Elements& elements) {
  const auto [low, high] = elements.desc.range.value();
  const auto bins = static_cast<std::size_t>(elements.desc.histogram_bins);
  const Type type = elements.run(0).type;
  const Type rounded =
      type == Type::f16 ? type : (is_float(type) && type != Type::f64 ? Type::f32 : Type::f64);
  std::vector<Real> edges;
  for (std::size_t i = 0; i <= bins; ++i) {
    const volatile double step =
        static_cast<double>(i) * ((high - low) / static_cast<double>(bins));  // is not fused
    edges.push_back(narrow(i == bins ? high : step + low, rounded));
  }
  std::vector<Expected> counts(bins);
  elements.for_each([&](Real given, auto) {
    const Real x = static_cast<double>(given);
    if (std::isnan(x) || x < edges.front() || x > edges.back()) return;
    const auto above = std::upper_bound(edges.begin(), edges.end() - 1, x);
    ++counts[static_cast<std::size_t>(above - edges.begin() - 1)].value;
  });
  return counts;
}

Expected fold(const Elements& elements, Alg alg) {
  const Type first = elements.run(0).type;
  const Type second = elements.run(elements.taken.size() - 1).type;
  const bool floats = is_float(first) || is_float(second);
  const Real eps = elements.desc.eps;
  const std::array in_parts{Alg::sum, Alg::dot, Alg::mul, Alg::mean, Alg::variance, Alg::stddev};
  if (parts_of(first) + parts_of(second) > 2 && std::ranges::count(in_parts, alg) > 0)
    return of_complex(elements, alg);
  switch (alg) {
    case Alg::sum:
    case Alg::dot: return floats ? sum(elements, alg) : wrapping(elements, alg);
    case Alg::mul: return floats ? product(elements) : wrapping(elements, alg);
    case Alg::mean: return sum(elements, alg);
    case Alg::min: return extreme(elements, -1);
    case Alg::max: return extreme(elements, 1);
    case Alg::all:
    case Alg::any:
    case Alg::count:
    case Alg::count_nonzero: return logical(elements, alg);
    case Alg::absmax: return largest_magnitude(elements);
    case Alg::argmin: return position(elements, -1, false);
    case Alg::last_argmin: return position(elements, -1, true);
    case Alg::argmax: return position(elements, 1, false);
    case Alg::last_argmax: return position(elements, 1, true);
    case Alg::variance: return variance(elements, false);
    case Alg::stddev: return variance(elements, true);
    case Alg::logsumexp: return logsumexp(elements);
    case Alg::norm_lp_max: return norm(elements, eps, false, true);
    case Alg::norm_lp_sum: return norm(elements, eps, true, true);
    case Alg::norm_lp_power_p_max: return norm(elements, eps, false, false);
    case Alg::norm_lp_power_p_sum: return norm(elements, eps, true, false);
    case Alg::norm: return norm(elements, 0, true, true);
    case Alg::count_nonfinite:
      return {total_of(elements, [](Real x) -> Real { return std::isfinite(x) ? 0 : 1; }).sum};
    case Alg::weighted_mean:
    case Alg::weighted_variance: return weighted(elements, alg);
    case Alg::covariance:
    case Alg::correlation: return comoment(elements, alg);
    default: break;
  }
  return {};
}

}  // namespace clfold::checking
