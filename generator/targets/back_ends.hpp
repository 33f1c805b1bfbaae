// The table of back ends. Templates ask a back end for a job, such as "lanes", and get the files of
// that name under templates/backends/.
#pragma once

#include <clfold/key.hpp>

namespace clfold {

using Files = std::vector<std::string>;

struct BackEndRow {
  std::string_view name;          ///< of its folder under templates/backends/ too
  std::string_view target_names;  ///< for the message about an unknown target
  /// The target of that name, if the name is one of this back end's.
  std::optional<Target> (*parse)(const std::string& name);
  /// The files with its own fold_lanes, if it has one for the key's state.
  Files (*fold)(const KernelConfig&, const Target&);
  std::string_view builds_on{};  ///< another back end, whose files serve where its own are absent
  std::string_view triple = "spir64";  ///< what clang calls the machine
  /// Whether its lanes are the driver's sub-groups, which need OpenCL C 3.0 and come in one size.
  bool driver_subgroups = false;
  /// Whether all its devices have f64, 64-bit atomics and the target's largest groups.
  bool full_featured = false;
};

const BackEndRow& back_end_of(const Target& target);

/// The -cl-std of the target's sources.
std::string language_of(const Target& target);

/// The same target with portable lanes, of which a sub-group has this many.
Target with_portable_lanes(Target target, int lanes);

/// The same target without the instructions that only some of its devices have. A bundle's kernel
/// for the baseline runs on the target too.
Target baseline(Target target);

/// A whole source, with any changes that the target's compiler needs.
std::string for_compiler(std::string source, const Target& target);

/// The same target, but for which for_compiler changes nothing.
Target as_plain_opencl(Target target);

/// The attribute that follows the word `kernel`, and a space; or else nothing.
std::string kernel_attribute(const Target& target);

/// The attribute that says that a kernel's groups are of GROUP_SIZE. Where the language allows, it
/// also says how many groups should share a compute unit, unless that number is 0.
std::string group_attribute(const Target& target, int resident_groups);

/// The target's files for these jobs. For each job the portable file, if any, comes last, and the
/// first definition of a name stands.
Files back_end_files(const Target& target, std::initializer_list<std::string_view> jobs);

/// The files that say where a work-item is, and define lane_xor.
Files lane_files(const Target& target);

/// Atomics, the fence and the ticket.
Files atomic_files(const Target& target);

}  // namespace clfold
