// Quantiles of host memory that does not go to the device at once. They have no partial results.
#pragma once

#include <clfold/partial.hpp>

#include "call.hpp"

namespace clfold {

/// Sends the device a tile of whole outputs at a time. An output with more bytes than a chunk, or
/// than the device holds, takes several passes on the host. No tensor may have blocks.
void stream_quantiles(const std::shared_ptr<detail::EngineState>& engine,
                      const CheckedDesc& problem, const std::vector<HostInput>& inputs,
                      const std::vector<HostOutput>& outputs, const StreamOptions& options,
                      const Pins& pins);

}  // namespace clfold
