// A phase as the values that its kernel takes. The layout is launch_t in layers/nest.cl.
#pragma once

#include <clfold/plan.hpp>

#include "parameters.hpp"

namespace clfold {

inline constexpr const char* kernel_name = "clfold_reduce";

/// The phase that reads the inputs, which only a sort comes before. The plan has phases.
const Phase& main_phase(const Plan& plan);
/// Whether the workspace must hold zeros, as it then does again after a call.
bool needs_zeros(const Plan& plan);

std::int64_t blocks_of(const Phase& phase);
std::size_t workspace_bytes(const Phase& phase);

/// The bytes of launch_t for one phase of a plan. With no `parameters` their fields are zero.
std::vector<std::byte> launch_values(const Parameters* parameters, const Plan& plan,
                                     const Phase& phase);

/// A buffer that a kernel takes, with an offset in elements.
struct Binding {
  enum { none, input, output, workspace, status } kind = none;
  std::size_t number = 0;  ///< of one of call_inputs(), or of an output
  std::int64_t offset = 0;
  int unit = 4;  ///< the bytes of an element of the workspace or the status
};

std::vector<Binding> bindings(const Plan& plan, const Phase& phase);

/// The bytes of each of a kernel's arguments: a buffer and an offset for each of its bindings, and
/// the launch values.
std::vector<std::size_t> argument_sizes(const KernelConfig& config);

}  // namespace clfold
