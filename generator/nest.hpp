#pragma once

#include <clfold/plan.hpp>

namespace clfold {

/// Drops unit axes, flips negative source strides, sorts by stride, and merges neighbours.
/// `dst` is destination(desc), and is not empty.
Nest make_nest(const ReductionDesc& desc, const TensorDesc& dst);

/// Whether `a` moves through memory in smaller steps than `b`. An axis that stays put is slowest.
bool faster(const NestAxis& a, const NestAxis& b);

/// The product of the extents.
std::int64_t volume(const std::vector<NestAxis>& axes);

inline std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }

}  // namespace clfold
