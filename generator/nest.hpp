#pragma once

#include "loops.hpp"

namespace clfold {

/// Drops unit axes, flips negative source strides, sorts by stride, and merges neighbours.
/// `dsts` is destinations(desc), and they are not empty.
Nest make_nest(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts,
               const Window* window = nullptr);

/// Whether `a` moves through memory in smaller steps than `b`. An axis that stays put is slowest.
bool faster(const NestAxis& a, const NestAxis& b);

/// Whether every input moves along the axis as the leading one does.
bool moves_together(const NestAxis& axis, std::size_t inputs);

/// Whether `outer` takes up, in every input, where `inner` ends.
bool continues_in_inputs(const NestAxis& inner, const NestAxis& outer);

/// The product of the extents.
std::int64_t volume(const std::vector<NestAxis>& axes);

/// Whether the strides of the axes from `first` on keep a vector aligned.
bool keep_aligned(const std::vector<NestAxis>& axes, std::size_t first, int vect_size);

/// The largest power of two that is at most `value`, kept between 1 and `most`.
int power_of_two(std::int64_t value, int most);

inline std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }

}  // namespace clfold
