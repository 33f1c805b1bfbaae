// Host memory through the device, in chunks.
#pragma once

#include "host/partial.hpp"

namespace clfold {

/// Whether the device can hold all these at once.
bool fits_device(const detail::EngineState& engine, const std::vector<CallTensor>& tensors);

/// As Partial::add.
void stream_piece(detail::PartialState& partial, const Piece& piece,
                  const std::vector<HostInput>& inputs, const StreamOptions& options);

/// As Engine::stream.
void stream(const std::shared_ptr<detail::EngineState>& engine, const CheckedDesc& problem,
            const std::vector<HostInput>& inputs, const std::vector<HostOutput>& outputs,
            const StreamOptions& options, const Pins& pins);

}  // namespace clfold
