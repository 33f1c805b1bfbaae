// Problems that are so alike that the same pins suit them.
#pragma once

#include <string>

#include "tensors/descriptor.hpp"

namespace clfold {

/// Equal for the same operators, types and options, whatever the layout. Never stored.
std::string computation_class(const CheckedDesc& problem);

/// Equal if the nests are also laid out alike, with extents between the same powers of two.
std::string shape_class(const CheckedDesc& problem);

}  // namespace clfold
