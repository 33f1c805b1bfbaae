// What the segments, bins and tables families share. Their nests have one reduced axis, of the rows
// to walk, and their last kept axis is of the segments or bins.
#pragma once

#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "operators/states.hpp"
#include "plan/key_check.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/kernel_writer.hpp"

namespace clfold {

/// The fewest rounds of loads that make a group worth starting.
inline constexpr std::int64_t least_rounds = 2;

/// How many results one segment or bin has.
std::int64_t columns_of(const Nest& nest);

/// Gives a key the ranks and the index_bits for a nest.
KernelConfig sized_key(const KernelConfig& what, Nest nest, const Request& request);

/// Completes a sized key that has its schedule and merge.
KernelConfig ragged_key(KernelConfig config, bool vectors, const Request& request);

/// The key of the launch with this `schedule`, which finishes what `main` began.
KernelConfig finishing_key(KernelConfig main, Schedule schedule, const Request& request);

/// Whether the problem has keys, and adds its rows to their bins by atomics. A CPU does so only if
/// that is pinned.
bool uses_atomic_bins(const KernelConfig& what, const Request& request);

/// The blocks of a kernel that divides the columns among its groups.
std::int64_t column_blocks(const Phase& phase);

/// Refuses a key whose merge is not `merge`, or that does not fit ragged data.
void check_ragged(const KernelConfig& config, GlobalAcc merge);

/// Sets local_acc and block_outputs for lines of up to a sub-group across the columns.
void lay_out_lines(Phase& phase, const Request& request);

/// Sets the groups, and enough splits to fill the device but no more than are `worthwhile`.
void fill_device(Phase& phase, const Request& request, std::int64_t steps, std::int64_t worthwhile);

/// The bytes of `count` things in the workspace. Refuses a size that overflows.
std::size_t workspace_part(const Nest& nest, std::int64_t count, std::int64_t bytes_each);

/// The bindings of the lists: the offsets, the indices or keys, and the status.
using Lists = std::array<Binding, 3>;
Lists callers_lists(const KernelConfig& main);
std::vector<Argument> list_arguments(const Lists& lists);
std::vector<Argument> ragged_arguments(const Plan& plan, const Phase& phase, const Lists& lists);

/// The fields of launch_t that all these families have. `columns` is what the blocks divide.
void add_ragged_fields(Struct& launch, const Phase& phase, std::int64_t columns);

/// The field of a kernel that reads keys of which one is missing. Any other kernel gets none.
void add_missing_key(Struct& launch, const Phase& phase, const Parameters* parameters);

/// The types of the lists, and what the operators need of a row.
Prelude list_constants(const KernelConfig& config);

/// Adds all that a ragged schedule builds on.
void start_ragged(KernelWriter& writer, const Prelude& constants);

/// Adds the loop over the schedule's blocks, and returns the statements of the kernel itself.
std::string finish_ragged(KernelWriter& writer);

}  // namespace clfold
