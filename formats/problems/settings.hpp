#pragma once

#include <clfold/descriptor.hpp>

namespace clfold::formats {

/// Whether one of the operators takes the parameter of that name, such as "p" or "correction".
CLFOLD_API bool takes_parameter(const ReductionDesc& desc, std::string_view name);

}  // namespace clfold::formats
