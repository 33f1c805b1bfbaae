// Device buffers for a call's host memory.
#pragma once

#include "call.hpp"

namespace clfold {

/// The bytes of a tensor that go to the device. For a source, the range starts on a whole vector,
/// which keeps the alignment that the plan assumed.
ByteRange device_range(const CallTensor& tensor);

using HostBytes = PerTensor<std::span<const std::byte>>;

/// Gives the call an operand for each of the problem's tensors that has bytes in `hosts`, and
/// returns the buffers. A buffer uses the host's own bytes if the device can, or else is a copy.
/// OpenCL leaves it undefined what buffers do that use the same bytes, so inputs that overlap share
/// one.
std::vector<Shared<Buffer>> wrap_host_memory(const detail::ReductionState& state,
                                             const HostBytes& hosts, Call& call);

}  // namespace clfold
