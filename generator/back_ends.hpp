// Which files under templates/backends/ a target takes. Each list ends with the general forms, and
// the first definition of a name stands.
#pragma once

#include <clfold/key.hpp>

namespace clfold {

using Files = std::vector<std::string>;

/// Whether the target's lanes are the driver's sub-groups, which need OpenCL C 3.0.
bool has_driver_subgroups(const Target& target);

/// The -cl-std of the target's sources.
std::string_view language_of(const Target& target);

/// The same target with portable lanes, of which a sub-group has this many.
Target with_portable_lanes(Target target, int lanes);

/// The same target without the instructions that only some of its devices have. A bundle's kernel
/// for that runs here too.
Target baseline(Target target);

/// What goes after `kernel`; empty, or with a space after it.
std::string kernel_attribute(const Target& target);

/// Those named JOB.cl in the back end's folders.
Files back_end_files(const Target& target, std::string_view job);
/// Where a work-item is, and lane_xor.
Files lane_files(const Target& target);
/// Atomics, the fence and the ticket.
Files atomic_files(const Target& target);
/// The sub-group layer, with the back end's own fold_lanes if it has one for the key's state.
Files subgroup_files(const KernelConfig& config, const Target& target);

}  // namespace clfold
