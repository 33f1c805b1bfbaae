// One call of a reduction on host memory.
#pragma once

#include "host/wrapping.hpp"

namespace clfold {

void check_host_type(detail::HostType host, Type type, std::string_view role);

/// Refuses memory of another type than the tensor's, or too small for it.
void check_host_memory(detail::HostType type, std::size_t bytes, const CallTensor& tensor);

/// Checks all the memory of a call, and returns the host's bytes of each tensor. The first input is
/// on the device, and not among the `inputs`, if there are `records`.
HostBytes check_host_call(const CheckedDesc& problem, const std::vector<HostInput>& inputs,
                          const std::vector<HostOutput>& outputs, Buffer records = nullptr);

/// Each destination's buffer must hold just that tensor's bytes. They are read into `results`.
void reduce_and_read(const detail::ReductionState& state, Call call,
                     std::span<std::byte* const> results);

/// Reduces on the engine's queue, and waits. If the `call` has a first operand, that holds records.
void run_on_host(const detail::ReductionState& state, Call call,
                 const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs);

}  // namespace clfold
