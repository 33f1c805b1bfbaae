#include "reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

#include "view.hpp"

namespace clfold::support {
namespace {

/// A result before it is narrowed, and how far from it the device's may be.
struct Expected {
  Real value = 0;
  Real tolerance = 0;
};

/// The elements that one output folds.
struct Elements {
  const ReductionDesc& desc;
  const View& view;
  const std::byte* start;
  Real epsilon;  ///< of the accumulator

  /// Calls visit(x, index) for each that counts, and returns how many do.
  template <class Visit>
  std::int64_t for_each(Visit visit) const {  // NOLINT(modernize-use-nodiscard)
    const auto load = scalar_type(desc.src.type).load;
    const auto size = static_cast<std::int64_t>(size_of(desc.src.type));
    std::int64_t index = 0;
    std::int64_t count = 0;
    view.for_each([&](std::int64_t offset) {
      const Real x = load(start + offset * size);
      if (!desc.skip_nan || !std::isnan(x)) {
        visit(x, index);
        ++count;
      }
      ++index;
    });
    return count;
  }
};

struct Total {
  Real sum = 0;
  Real magnitude = 0;
  Real count = 0;
};

/// Adds term(x) in blocks, so that the reference's own error stays far below an f64's.
template <class Term>
Total total_of(const Elements& elements, Term term) {
  Total total;
  Real block = 0;
  total.count = static_cast<Real>(elements.for_each([&](Real x, std::int64_t index) {
    const Real value = term(x);
    block += value;
    total.magnitude += std::abs(value);
    if (index % 4096 == 0) total.sum += std::exchange(block, 0);
  }));
  total.sum += block;
  return total;
}

Expected sum(const Elements& elements, bool mean) {
  const Total total = total_of(elements, [](Real x) { return x; });
  const Real divisor = mean ? total.count : 1;
  return {total.sum / divisor, 100 * elements.epsilon * total.magnitude / divisor};
}

Expected product(const Elements& elements) {
  Real value = 1;
  const auto count = static_cast<Real>(elements.for_each([&](Real x, auto) { value *= x; }));
  return {value, count * elements.epsilon * std::abs(value)};
}

Expected wrapping(const Elements& elements, bool multiply) {
  std::uint64_t value = multiply ? 1 : 0;
  elements.for_each([&](Real x, auto) {
    const auto magnitude = static_cast<std::uint64_t>(std::abs(x));
    const std::uint64_t bits = x < 0 ? -magnitude : magnitude;
    value = multiply ? value * bits : value + bits;
  });
  if (scalar_type(elements.desc.src.type).kind == 'u') return {static_cast<Real>(value)};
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

Expected argmax(const Elements& elements) {
  Real best = 0;
  std::int64_t where = -1;
  elements.for_each([&](Real x, std::int64_t index) {
    if (where >= 0 && (std::isnan(best) || x <= best)) return;
    best = x;
    where = index;
  });
  return {static_cast<Real>(where)};
}

Expected logical(const Elements& elements, bool all) {
  const Total nonzero = total_of(elements, [](Real x) -> Real { return x != 0 ? 1 : 0; });
  return {(all ? nonzero.sum == nonzero.count : nonzero.sum > 0) ? 1.0L : 0.0L};
}

Expected variance(const Elements& elements) {
  // As in NumPy, 64-bit integers become f64 first, which shows where they are close together.
  const auto real = [](Real x) -> Real { return static_cast<double>(x); };
  const Total total = total_of(elements, real);
  const Real mean = total.sum / total.count;
  const Total squares =
      total_of(elements, [&](Real x) { return (real(x) - mean) * (real(x) - mean); });
  const Real value = squares.sum / std::max<Real>(squares.count - elements.desc.correction, 0);
  return {value, value * 1e-4L * elements.epsilon / std::numeric_limits<float>::epsilon()};
}

Expected logsumexp(const Elements& elements) {
  const Real peak = extreme(elements, 1).value;
  const Total total =
      total_of(elements, [&](Real x) -> Real { return std::exp(static_cast<double>(x - peak)); });
  if (total.count == 0) return {-std::numeric_limits<Real>::infinity()};
  if (!std::isfinite(peak)) return {peak};
  return {peak + std::log(total.sum), 100 * elements.epsilon * (1 + std::abs(peak))};
}

Expected norm(const Elements& elements, bool add_eps, bool root) {
  const Real p = elements.desc.p;
  const Real eps = elements.desc.eps;
  const Real powers =
      total_of(elements, [&](Real x) { return p == 2 ? x * x : std::pow(std::abs(x), p); }).sum;
  const Real bounded = add_eps ? powers + eps : (powers < eps ? eps : powers);
  const Real value = root ? std::pow(bounded, 1 / p) : bounded;
  return {value, 100 * elements.epsilon * value};
}

Expected fold(const Elements& elements) {
  const bool floats = is_float(elements.desc.src.type);
  switch (elements.desc.alg) {
    case Alg::sum: return floats ? sum(elements, false) : wrapping(elements, false);
    case Alg::mul: return floats ? product(elements) : wrapping(elements, true);
    case Alg::mean: return sum(elements, true);
    case Alg::min: return extreme(elements, -1);
    case Alg::max: return extreme(elements, 1);
    case Alg::all: return logical(elements, true);
    case Alg::any: return logical(elements, false);
    case Alg::argmax: return argmax(elements);
    case Alg::variance: return variance(elements);
    case Alg::logsumexp: return logsumexp(elements);
    case Alg::norm_lp_max: return norm(elements, false, true);
    case Alg::norm_lp_sum: return norm(elements, true, true);
    case Alg::norm_lp_power_p_max: return norm(elements, false, false);
    case Alg::norm_lp_power_p_sum: return norm(elements, true, false);
  }
  return {};
}

bool agrees(Real actual, Expected expected, Alg alg, Type type) {
  const Real nearest = narrow(expected.value, type);
  if (std::isnan(nearest)) return std::isnan(actual);
  if (actual == nearest) {
    return (alg != Alg::min && alg != Alg::max) || std::signbit(actual) == std::signbit(nearest);
  }
  return std::isfinite(expected.value) &&
         narrow(expected.value - expected.tolerance, type) <= actual &&
         actual <= narrow(expected.value + expected.tolerance, type);
}

}  // namespace

std::string find_mismatch(const ReductionDesc& desc, std::span<const std::byte> src,
                          const std::vector<std::span<const std::byte>>& dsts) {
  const TensorDesc dst = destination(desc);
  const View dst_view = View::of(dst);
  const std::pair<View, View> axes = split_axes(desc);
  const Real epsilon = desc.src.type == Type::f64 || dst.type == Type::f64
                           ? std::numeric_limits<double>::epsilon()
                           : std::numeric_limits<float>::epsilon();
  const auto src_size = static_cast<std::int64_t>(src.empty() ? 0 : size_of(desc.src.type));
  const auto dst_size = static_cast<std::int64_t>(size_of(dst.type));

  const auto check = [&](std::int64_t begin, std::int64_t end) -> std::string {
    for (std::int64_t output = begin; output < end; ++output) {
      const std::byte* start =
          src.data() + (desc.src.offset + axes.first.offset(output)) * src_size;
      const Expected expected = fold({desc, axes.second, start, epsilon});
      const std::int64_t at = (dst.offset + dst_view.offset(output)) * dst_size;
      for (const std::span<const std::byte> result : dsts) {
        const Real actual = load(dst.type, result.data() + at);
        if (agrees(actual, expected, desc.alg, dst.type)) continue;
        return fmt::format("output {} is {}, but should be {}", output, to_text(actual, dst.type),
                           to_text(narrow(expected.value, dst.type), dst.type));
      }
    }
    return "";
  };

  const std::int64_t outputs = axes.first.count();
  const std::int64_t threads =
      src.size() < (1 << 20) ? 1 : std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<std::future<std::string>> parts;
  for (std::int64_t t = 0; t < threads; ++t) {
    parts.push_back(std::async(threads > 1 ? std::launch::async : std::launch::deferred, check,
                               outputs * t / threads, outputs * (t + 1) / threads));
  }
  for (std::future<std::string>& part : parts) {
    if (std::string mismatch = part.get(); !mismatch.empty()) return mismatch;
  }
  return "";
}

}  // namespace clfold::support
