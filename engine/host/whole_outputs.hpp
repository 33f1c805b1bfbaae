// Host memory that does not go to the device at once, for the operators that have no partial
// results: quantiles, and those that apply.
#pragma once

#include <clfold/partial.hpp>

#include "call.hpp"

namespace clfold {

/// Sends the device a tile of whole outputs at a time. If an output has more bytes than a chunk, or
/// than the device holds, a quantile takes several passes on the host. No tensor may have blocks.
void stream_whole_outputs(const std::shared_ptr<detail::EngineState>& engine,
                          const CheckedDesc& problem, const std::vector<HostInput>& inputs,
                          const std::vector<HostOutput>& outputs, const StreamOptions& options,
                          const Pins& pins);

}  // namespace clfold
