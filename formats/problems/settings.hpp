#pragma once

#include <clfold/descriptor.hpp>

namespace clfold::formats {

/// Whether one of the operators takes the parameter of that name, such as "p" or "correction".
CLFOLD_API bool takes_parameter(const ReductionDesc& desc, std::string_view name);

/// Text such as "64x128" or "64,-1".
CLFOLD_API std::vector<std::int64_t> read_shape(const std::string& text);

}  // namespace clfold::formats
