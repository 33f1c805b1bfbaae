// What launching a plan takes, whatever its family.
#pragma once

#include "families/family.hpp"
#include "operators/parameters.hpp"

namespace clfold {

inline constexpr const char* kernel_name = "clfold_reduce";

/// The phase that reads the sources. The plan must have phases.
const Phase& main_phase(const Plan& plan);

/// Whether the workspace must hold zeros before a call. If so, the call leaves zeros too.
bool needs_zeros(const Plan& plan);

/// The bytes of launch_t for one phase of a plan. With no `parameters`, their fields are zero.
std::vector<std::byte> launch_values(const Parameters* parameters, const Plan& plan,
                                     const Phase& phase);

/// Adds the field that ends every launch_t.
void end_launch(Struct& launch);

/// The buffers of one phase of a plan.
std::vector<Binding> bindings(const Plan& plan, const Phase& phase);

/// Whether a kernel with so many buffers takes launch_t by a buffer too, since its arguments would
/// otherwise be more than the target allows.
bool launch_needs_buffer(std::size_t buffers, std::size_t launch_bytes, const Target& target);

/// What the key and the target decide of a kernel's arguments.
struct Signature {
  Signature(const KernelConfig& config, const Target& target);

  std::string launch_type;         ///< the typedef of launch_t
  std::string parameters;          ///< of the kernel, in OpenCL C
  std::string first_statement{};   ///< that the kernel needs to get `launch`, if any
  std::vector<std::size_t> sizes;  ///< the bytes of each parameter
};

}  // namespace clfold
