#pragma once

#include "sections.hpp"

namespace clfold {

/// The prelude and the template files of a kernel, in order. The last is the kernel itself.
std::vector<Section> kernel_sections(const KernelConfig& config, const Target& target);

}  // namespace clfold
