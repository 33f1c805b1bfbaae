// What the segments and bins families share. Their nests have one reduced axis, of the rows to
// walk, and their last kept axis is of the segments or bins.
#pragma once

#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "operators/states.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/kernel_writer.hpp"

namespace clfold {

/// Fewer elements are not worth waking a CPU's thread for.
inline constexpr std::int64_t least_cpu_elements = 16384;

/// The rounds of loads by which a group pays for its start.
inline constexpr std::int64_t least_rounds = 2;

/// The results of one segment or bin.
std::int64_t columns_of(const Nest& nest);

/// Gives a key the ranks and the index_bits for a nest.
KernelConfig sized_key(KernelConfig what, Nest nest, const Pins& pins);

/// Every key that sized_key can give within the bounds.
std::vector<KernelConfig> sized_keys(const KernelConfig& what, const Bounds& bounds,
                                     const Pins& pins);

/// Completes a sized key that has its schedule and merge.
KernelConfig ragged_key(KernelConfig config, bool vectors, const Request& request);

/// The key of the launch with this `schedule`, which finishes what `main` began.
KernelConfig finishing_key(KernelConfig main, Schedule schedule, const Request& request);

/// Whether a problem has keys whose rows can meet in atomics, so that they need no sort.
bool uses_atomic_bins(const KernelConfig& what, const Request& request);

Unroll unroll_ragged(const KernelConfig& config, const Policy& policy);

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
std::vector<Argument> ragged_arguments(const Phase& phase, const KernelConfig& main,
                                       const Lists& lists);

/// The fields of launch_t that both families have. `columns` is what the blocks divide.
void add_ragged_fields(Struct& launch, const Phase& phase, std::int64_t columns);

/// The types of the lists, and what the operators need of a row.
Prelude list_constants(const KernelConfig& config);

/// Adds the whole kernel but for its last function, whose statements it returns.
std::string write_ragged(KernelWriter& writer, const Prelude& constants);

}  // namespace clfold
