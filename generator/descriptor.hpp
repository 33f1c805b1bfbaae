#pragma once

#include <bitset>
#include <clfold/descriptor.hpp>

namespace clfold {

/// Which axes of the source are reduced. Refuses one that is out of range or repeated.
std::bitset<max_rank> reduced_axes(const ReductionDesc& desc);

}  // namespace clfold
