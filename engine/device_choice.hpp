// Which device, and which target for it.
#pragma once

#include "handles.hpp"

namespace clfold {

/// The arguments are as in EngineOptions. A CUDA target with no device named takes cuda:0.
DeviceFacts select_device(std::string wanted, std::string_view target_name);

DeviceInfo describe(const DeviceFacts& facts);

/// The named target, or the device's own for an empty name, within the device's limits.
Target target_for(const DeviceFacts& facts, std::string_view name);

/// The facts, with the language in which the device must build that target's sources.
DeviceFacts building_for(DeviceFacts facts, std::string_view target_name);

}  // namespace clfold
