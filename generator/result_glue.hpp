// The sink of a kernel that has a map of results, whose lines depend on its post-ops.
#pragma once

#include <clfold/key.hpp>

namespace clfold {

/// sink_t, emit_result and store_zeros. Output i converts the result of its post-ops by names that
/// start "post<i>_", and tensor k is read by ones that start "tensor<k>_".
std::string mapped_sink(const KernelConfig& config);

}  // namespace clfold
