// Programs for one device.
#pragma once

#include "device.hpp"

namespace clfold {

/// All but the source that decides a driver's binary, as lines of text.
std::string builder_of(const DeviceFacts& device);

/// 0 if the device cannot take such a binary; otherwise higher for one that loads sooner. The
/// arguments are those of a BundleBinary.
int suitability(const DeviceFacts& device, std::string_view format, std::string_view built_for);

/// What program_from_binary takes.
std::string binary_of(const cl::Program& program, const DeviceFacts& device);

/// What the driver chose for each of a program's kernels.
std::vector<std::size_t> subgroup_sizes_of(cl::Program program, const DeviceFacts& device);

cl::Program program_from_source(const cl::Context& context, const DeviceFacts& device,
                                const std::string& source);
cl::Program program_from_binary(const cl::Context& context, const DeviceFacts& device,
                                std::string_view binary);
cl::Program program_from_spirv(const cl::Context& context, const DeviceFacts& device,
                               std::string_view binary);

}  // namespace clfold
