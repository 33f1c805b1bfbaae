#pragma once

#include <clfold/key.hpp>

namespace clfold {

/// The elements that checks/laws.cl gives an operator's `absorb`.
inline constexpr int law_tile = 4;

/// The kernel of checks/laws.cl, for a key with one output.
std::string laws_source(const KernelConfig& config, const Target& target);

}  // namespace clfold
