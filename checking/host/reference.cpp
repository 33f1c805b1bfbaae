#include "host/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

namespace clfold::checking {
namespace {

/// The elements of one input that one output folds.
struct Run {
  const View* view;
  Real (*load)(const std::byte*);
  std::int64_t size;
  const std::byte* start;

  [[nodiscard]] Real at(std::int64_t index) const {
    return load(start + view->offset(index) * size);
  }
};

struct Elements {
  const ReductionDesc& desc;
  std::span<const Run> runs;
  Real epsilon;  ///< of the accumulator

  /// Calls visit(x, index) for the first input's elements that count, and returns how many do.
  template <class Visit>
  std::int64_t for_each(Visit visit) const {  // NOLINT(modernize-use-nodiscard)
    const Run first = runs.front();
    std::int64_t index = 0;
    std::int64_t count = 0;
    const auto is_nan = [&](const Run& run) { return std::isnan(run.at(index)); };
    first.view->for_each([&](std::int64_t offset) {
      const Real x = first.load(first.start + offset * first.size);
      if (!desc.skip_nan || !(std::isnan(x) || std::ranges::any_of(runs.subspan(1), is_nan))) {
        visit(x, index);
        ++count;
      }
      ++index;
    });
    return count;
  }

  /// The second input's element for `dot`, or else 1.
  [[nodiscard]] Real factor(bool dot, std::int64_t index) const {
    return dot ? runs[1].at(index) : 1;
  }
};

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
  std::string kinds{scalar_type(elements.desc.src.type).kind};
  if (alg == Alg::dot) kinds += scalar_type(elements.desc.input(1).type).kind;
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

Expected position(const Elements& elements, Real sign) {
  Real best = 0;
  std::int64_t where = -1;
  elements.for_each([&](Real x, std::int64_t index) {
    x *= sign;
    if (where >= 0 && (std::isnan(best) || x <= best)) return;
    best = x;
    where = index;
  });
  return {static_cast<Real>(where)};
}

Expected largest_magnitude(const Elements& elements) {
  return {std::max(std::abs(extreme(elements, 1).value), std::abs(extreme(elements, -1).value))};
}

Expected logical(const Elements& elements, Alg alg) {
  const Total nonzero = total_of(elements, [](Real x) -> Real { return x != 0 ? 1 : 0; });
  if (alg == Alg::count_nonzero) return {nonzero.sum};
  return {(alg == Alg::all ? nonzero.sum == nonzero.count : nonzero.sum > 0) ? 1.0L : 0.0L};
}

Expected variance(const Elements& elements, bool root) {
  // As in NumPy, 64-bit integers become f64 first, which shows where they are close together.
  const auto real = [](Real x) -> Real { return static_cast<double>(x); };
  const Total total = total_of(elements, real);
  const Real mean = total.sum / total.count;
  const Total squares =
      total_of(elements, [&](Real x) { return (real(x) - mean) * (real(x) - mean); });
  const Real spread = squares.sum / std::max<Real>(squares.count - elements.desc.correction, 0);
  const Real value = root ? std::sqrt(spread) : spread;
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

Expected fold(const Elements& elements, Alg alg) {
  const bool floats = is_float(elements.desc.src.type) ||
                      (alg == Alg::dot && is_float(elements.desc.input(1).type));
  switch (alg) {
    case Alg::sum:
    case Alg::dot: return floats ? sum(elements, alg) : wrapping(elements, alg);
    case Alg::mul: return floats ? product(elements) : wrapping(elements, alg);
    case Alg::mean: return sum(elements, alg);
    case Alg::min: return extreme(elements, -1);
    case Alg::max: return extreme(elements, 1);
    case Alg::all:
    case Alg::any:
    case Alg::count_nonzero: return logical(elements, alg);
    case Alg::absmax: return largest_magnitude(elements);
    case Alg::argmin: return position(elements, -1);
    case Alg::argmax: return position(elements, 1);
    case Alg::variance: return variance(elements, false);
    case Alg::stddev: return variance(elements, true);
    case Alg::logsumexp: return logsumexp(elements);
    case Alg::norm_lp_max: return norm(elements, false, true);
    case Alg::norm_lp_sum: return norm(elements, true, true);
    case Alg::norm_lp_power_p_max: return norm(elements, false, false);
    case Alg::norm_lp_power_p_sum: return norm(elements, true, false);
  }
  return {};
}

Real accumulator_epsilon(const ReductionDesc& desc, Alg alg, Type dst) {
  const bool wide = desc.src.type == Type::f64 || dst == Type::f64 ||
                    (alg == Alg::dot && desc.input(1).type == Type::f64);
  return wide ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
}

bool agrees(Real actual, Expected expected, Alg alg, Type type) {
  if (expected.undecided) return true;
  const Real nearest = narrow(expected.value, type);
  if (std::isnan(nearest)) return std::isnan(actual);
  if (actual == nearest) {
    return (alg != Alg::min && alg != Alg::max) || expected.tolerance > 0 ||
           std::signbit(actual) == std::signbit(nearest);
  }
  return std::isfinite(expected.value) &&
         narrow(expected.value - expected.tolerance, type) <= actual &&
         actual <= narrow(expected.value + expected.tolerance, type);
}

}  // namespace

Reference::Reference(const ReductionDesc& desc, Buffers inputs, std::size_t output)
    : desc_(desc),
      inputs_(std::move(inputs)),
      alg_(desc.output(output).alg.built_in().value()),
      epsilon_(accumulator_epsilon(desc, alg_, destination(desc, output).type)),
      post_ops_(desc, inputs_, output, epsilon_) {
  for (std::size_t i = 0; i < desc.input_count(); ++i) axes_.push_back(split_axes(desc, i));
  if (!list_names(desc).empty()) groups_.emplace(desc, inputs_);
}

/// Copies the elements together, and folds them as a dense row.
Expected Reference::of_rows(std::int64_t number) const {
  const std::int64_t width = axes_[0].first.count();
  const Integers rows = groups_->rows(number / width);
  if (rows.empty() && (alg_ == Alg::min || alg_ == Alg::max)) {
    if (desc_.src.type == Type::boolean) return {alg_ == Alg::min ? 1.0L : 0.0L};
    const Real endless = std::numeric_limits<Real>::infinity();
    return {narrow(alg_ == Alg::min ? endless : -endless, desc_.src.type)};
  }
  if (rows.empty() && alg_ == Alg::absmax) return {0};
  const View row{{std::ssize(rows)}, {1}};
  std::array<Bytes, max_inputs> copies;
  std::array<Run, max_inputs> runs{};
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const TensorDesc& input = desc_.input(i);
    const auto size = static_cast<std::int64_t>(size_of(input.type));
    const std::int64_t column = input.offset + axes_[i].first.offset(number % width);
    copies[i].reserve(rows.size() * size_of(input.type));
    for (const std::int64_t each : rows) {
      const std::byte* at = inputs_[i].data() + (column + each * axes_[i].second.strides[0]) * size;
      copies[i].insert(copies[i].end(), at, at + size);
    }
    runs[i] = {&row, scalar_type(input.type).load, size, copies[i].data()};
  }
  const Expected result = fold({desc_, std::span(runs).first(axes_.size()), epsilon_}, alg_);
  const bool names_a_row = desc_.keys && (alg_ == Alg::argmin || alg_ == Alg::argmax);
  if (!names_a_row || result.value < 0) return result;
  return {static_cast<Real>(rows[static_cast<std::size_t>(result.value)])};
}

Expected Reference::at(std::int64_t number) const {
  return post_ops_.apply(groups_ ? of_rows(number) : of_axes(number), number);
}

Expected Reference::of_axes(std::int64_t number) const {
  std::array<Run, max_inputs> runs{};
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const TensorDesc& input = desc_.input(i);
    const auto size = static_cast<std::int64_t>(inputs_[i].empty() ? 0 : size_of(input.type));
    runs[i] = {&axes_[i].second, scalar_type(input.type).load, size,
               inputs_[i].data() + (input.offset + axes_[i].first.offset(number)) * size};
  }
  return fold({desc_, std::span(runs).first(axes_.size()), epsilon_}, alg_);
}

std::string describe_mismatch(const Operator& alg, Type type, std::int64_t number, Real actual,
                              Expected expected) {
  if (agrees(actual, expected, alg.built_in().value_or(Alg::sum), type)) return "";
  return fmt::format("{} {} is {}, but should be {}", alg.name(), number, to_text(actual, type),
                     to_text(narrow(expected.value, type), type));
}

std::string find_mismatch(const ReductionDesc& desc, const Buffers& inputs, const Buffers& results,
                          std::size_t output) {
  const TensorDesc dst = destination(desc, output);
  const Operator alg = desc.output(output).alg;
  const View dst_view = View::of(dst);
  const Reference reference(desc, inputs, output);
  const auto dst_size = static_cast<std::int64_t>(size_of(dst.type));

  const auto check = [&](std::int64_t begin, std::int64_t end) -> std::string {
    for (std::int64_t n = begin; n < end; ++n) {
      const Expected expected = reference.at(n);
      const std::int64_t at = (dst.offset + dst_view.offset(n)) * dst_size;
      for (const std::span<const std::byte> result : results) {
        std::string mismatch =
            describe_mismatch(alg, dst.type, n, load(dst.type, result.data() + at), expected);
        if (!mismatch.empty()) return mismatch;
      }
    }
    return "";
  };

  const std::int64_t outputs = dst_view.count();
  const std::int64_t threads =
      inputs[0].size() < (1 << 20) ? 1 : std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<std::future<std::string>> parts;
  parts.reserve(static_cast<std::size_t>(threads));
  for (std::int64_t t = 0; t < threads; ++t) {
    parts.push_back(std::async(threads > 1 ? std::launch::async : std::launch::deferred, check,
                               outputs * t / threads, outputs * (t + 1) / threads));
  }
  for (std::future<std::string>& part : parts) {
    if (std::string mismatch = part.get(); !mismatch.empty()) return mismatch;
  }
  return "";
}

}  // namespace clfold::checking
