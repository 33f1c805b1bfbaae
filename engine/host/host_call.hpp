// One call of a reduction on host memory.
#pragma once

#include "call.hpp"

namespace clfold {

void check_host_type(detail::HostType host, Type type, std::string_view role);

/// Refuses memory of another type than the tensor's, or too small for it.
void check_host_memory(detail::HostType type, std::size_t bytes, const CallTensor& tensor);

/// A buffer over a `range` of the host's bytes: those themselves if the device can use them, or
/// else a copy.
Shared<Buffer> wrap(const detail::EngineState& engine, std::span<const std::byte> host,
                    const CallTensor& whole, ByteRange range);

/// Each destination's buffer holds just its bytes, which are read into the host's at `results`.
void reduce_and_read(const detail::ReductionState& state, Call call,
                     std::span<std::byte* const> results);

/// Reduces and waits. The `call` has the operands of the first few inputs, which are `on_device`.
void run_on_host(const detail::ReductionState& state, Call call,
                 const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
                 std::size_t on_device = 0);

}  // namespace clfold
