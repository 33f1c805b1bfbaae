// A problem as loops.
#pragma once

#include <clfold/plan.hpp>

#include "tensors/descriptor.hpp"
#include "tensors/inputs.hpp"

namespace clfold {

/// Where a piece lies in the whole tensor. The piece's elements take the whole tensor's indices.
struct Window {
  std::vector<std::int64_t> shape;
  std::vector<std::int64_t> origin;
};

/// For a problem that has results. Lists its loops, drops unit axes, flips negative source strides,
/// sorts by stride, and merges neighbours.
Nest make_nest(const CheckedDesc& checked, const Window* window = nullptr);

/// Whether `a` moves through memory in smaller steps than `b`. An axis that stays put is slowest.
bool faster(const NestAxis& a, const NestAxis& b);

/// Whether the nest's fastest axis is a kept one.
bool keeps_fastest(const Nest& nest);

/// Whether every input moves along the axis as the leading one does.
bool moves_together(const NestAxis& axis, std::size_t inputs);

/// Whether, in every input, a step along `outer` leads to where `inner` ends.
bool continues_in_inputs(const NestAxis& inner, const NestAxis& outer);

/// The product of the extents.
std::int64_t volume(const std::vector<NestAxis>& axes);

/// Whether the strides of the axes from `first` on keep a vector aligned.
bool keep_aligned(const std::vector<NestAxis>& axes, std::size_t first, int vect_size);

}  // namespace clfold
