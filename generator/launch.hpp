// A phase as the values that its kernel takes. The layout is launch_t in layers/nest.cl.
#pragma once

#include <clfold/plan.hpp>

#include "parameters.hpp"

namespace clfold {

inline constexpr const char* kernel_name = "clfold_reduce";

std::int64_t blocks_of(const Phase& phase);
std::size_t workspace_bytes(const Phase& phase);

/// The bytes of launch_t for one phase of a plan. With no `parameters` their fields are zero.
std::vector<std::byte> launch_values(const Parameters* parameters, const Plan& plan,
                                     const Phase& phase);

/// The bytes of each of a kernel's arguments: a buffer and an offset for each source and each
/// destination, the workspace, and launch_t.
std::vector<std::size_t> argument_sizes(const KernelConfig& config);

}  // namespace clfold
