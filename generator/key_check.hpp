#pragma once

#include <clfold/key.hpp>

namespace clfold {

/// Refuses, with the reason, a key for which there is no kernel on this target.
void check_key(const KernelConfig& config, const Target& target);

/// Why this computation cannot merge by atomics on this target; empty if it can.
std::string_view atomic_obstacle(const KernelConfig& config, const Target& target);

/// The key without its launch values. Keys that agree here have the same source.
KernelConfig source_key(KernelConfig config);

}  // namespace clfold
