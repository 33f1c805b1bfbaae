// What each built-in operator makes of one output's elements, in extended precision.
#pragma once

#include <cmath>
#include <complex>

#include "host/reference.hpp"

namespace clfold::checking {

/// The elements of one input that one output folds.
struct Run {
  const View* view = nullptr;
  Type type = Type::f32;
  std::int64_t size = 0;
  const std::byte* start = nullptr;

  [[nodiscard]] std::complex<Real> number(std::int64_t index) const {
    const std::byte* place = start + view->offset(index) * size;
    return {load(type, place), load(type, place, 1)};
  }
  [[nodiscard]] Real at(std::int64_t index) const { return number(index).real(); }
};

struct Elements {
  const ReductionDesc& desc;
  std::span<const Run> inputs;         ///< with any mask last
  std::span<const std::size_t> taken;  ///< by the operator, in its order
  Real epsilon;                        ///< of the accumulator

  [[nodiscard]] const Run& run(std::size_t argument) const { return inputs[taken[argument]]; }

  [[nodiscard]] bool is_left_out(std::int64_t index) const {
    const auto is_nan = [&](const Run& each) {
      const std::complex<Real> z = each.number(index);
      return std::isnan(z.real()) || std::isnan(z.imag());
    };
    return (desc.where && inputs.back().at(index) == 0) ||
           (desc.skip_nan && std::ranges::any_of(inputs, is_nan));
  }

  /// Calls visit(x, index) for the first argument's elements that count, and returns how many do.
  /// A complex number's x is its size.
  template <class Visit>
  std::int64_t for_each(Visit visit) const {  // NOLINT(modernize-use-nodiscard)
    const Run first = run(0);
    const ScalarType& scalar = scalar_type(first.type);
    std::int64_t index = 0;
    std::int64_t count = 0;
    first.view->for_each([&](std::int64_t offset) {
      if (!is_left_out(index)) {
        visit(scalar.parts == 2 ? std::abs(first.number(index))
                                : scalar.load(first.start + offset * first.size),
              index);
        ++count;
      }
      ++index;
    });
    return count;
  }

  /// The second argument's element for `dot`, or else 1.
  [[nodiscard]] Real factor(bool dot, std::int64_t index) const {
    return dot ? run(1).at(index) : 1;
  }
};

/// For an operator that has one value.
Expected fold(const Elements& elements, Alg alg);

/// The count in each bin.
std::vector<Expected> histogram(const Elements& elements);

/// Each quantile, or each of the k extremes.
std::vector<Expected> selection(const Elements& elements, Alg alg);

}  // namespace clfold::checking
