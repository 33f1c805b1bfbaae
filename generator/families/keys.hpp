// The steps by which any family makes a key. None needs a size, so planning and precompiling share
// them.
#pragma once

#include "arithmetic.hpp"
#include "families/family.hpp"

namespace clfold {

/// The planner takes the first size that the target allows. A bundle holds kernels for each size.
inline constexpr std::array group_sizes{256, 128, 64, 16, 1};

inline constexpr std::int64_t most_splits = 65535;  ///< the second dimension of an NVIDIA grid

/// Leaves room for a position to overshoot by unroll factor x splits x group size.
inline constexpr std::int64_t largest_32_bit_index = 3 << 29;

/// Distinct keys, each of which is a source_key.
struct KeyList {
  /// Adds the key, unless the target makes it impossible. A call at a byte offset that the plan did
  /// not know of takes the key's unaligned twin, so the twin is added too.
  void add(KernelConfig config);

  const Target& target;
  std::vector<KernelConfig> keys{};
};

/// The size of the widest input's elements.
int element_bytes(const KernelConfig& config);

/// How many buffers the kernel reads: its inputs, or the one buffer of states.
std::size_t sources_of(const KernelConfig& config);

/// Whether the kernel reads or writes a partial result's records, whose states must not depend on
/// the device.
bool has_records(const KernelConfig& config);

/// Whether the kernel only folds, and leaves records in the workspace for a later launch to apply.
bool folds_to_apply(const KernelConfig& config);

/// Where those records start in the workspace, which they end. Without any, this is its size.
std::int64_t records_offset(const Plan& plan);

/// All the local memory of a kernel.
std::int64_t local_bytes(const KernelConfig& config);

/// The size of the matrix in layers/matrix.cl, with a state for each work-item.
std::int64_t matrix_bytes(const KernelConfig& config);

/// The groups that fill the device, by threads_per_eu.
std::int64_t grid_size(const KernelConfig& config, const Target& target);

/// The groups that a compiler should leave room for on one compute unit; 0 leaves it free.
int resident_groups(const KernelConfig& config, const Target& target);

/// The width of an index that serves for the nest's offsets and outputs, and for counting to
/// `count`.
int choose_index_bits(const Nest& nest, const Pins& pins, std::int64_t count);

/// Rounds the ranks of a nest up to one of a few, so that few kernels serve all shapes.
void choose_ranks(KernelConfig& config, std::size_t kept, std::size_t reduced,
                  const Request& request);

/// Gives a key the index width and the ranks for a nest with one reduced axis.
KernelConfig sized_key(KernelConfig what, std::size_t kept, int index_bits, const Request& request);
/// The same for each index width and kept rank within the bounds.
std::vector<KernelConfig> sized_keys(const KernelConfig& what, const Bounds& bounds,
                                     const Request& request);

int usual_group_size(const ScheduleRow& schedule, const Request& request);

/// Sets the group and the pins of a key that has its schedule, and gives the loads their smallest
/// sizes. It checks the pins, so that later steps can divide by them.
void choose_group(KernelConfig& config, const Request& request);

/// Sets vect_size and the unroll factors that go with it, around the pins.
void set_loads(KernelConfig& config, const Request& request, int vect_size);

void set_merge(KernelConfig& config, GlobalAcc merge);

/// Completes the key of a launch that finishes the states which another launch stored. The key has
/// its schedule and ranks, and takes no pins.
KernelConfig key_for_states(KernelConfig config, const Request& request);

// What many schedules have in common.

/// Refuses a group of more sub-groups than `most`, which the kernel could not fold accurately.
void check_lanes(const KernelConfig& config, int most);

/// Whether the inputs are so many that each should have fewer loads in flight.
bool has_many_loads(const KernelConfig& config, const Policy& policy);

inline constexpr int cpu_lanes = 16;

/// Fewer elements are not worth waking a CPU's thread for.
inline constexpr std::int64_t least_cpu_elements = 16384;

/// Completes the row of a CPU's schedule.
constexpr ScheduleRow for_cpus(ScheduleRow row) {
  row.devices = ScheduleRow::cpus;
  row.tile = "FULL_UNROLL";
  row.widest_vector = [](const KernelConfig& config, const Request& request) {
    if (config.load == Load::states) return 1;
    // llvmpipe unrolls the lanes and makes no vectors of them, which only slows its compiler.
    return request.target.loop_limit > 0 ? 2 : cpu_lanes;
  };
  row.unroll = [](const KernelConfig&, const Policy&) { return Unroll{8, 1}; };
  return row;
}

/// Whether a CPU copies elements before it folds them, since a compiler would make no vector code
/// of reading them in place.
bool copies_to_stage(const KernelConfig& config);

/// The columns whose states a CPU's work-item holds at once.
std::int64_t strip_columns(const KernelConfig& config);

}  // namespace clfold
