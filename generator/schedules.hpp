// What the planner knows of each schedule. The rest is in templates/schedules/NAME.cl.
#pragma once

#include <array>
#include <clfold/plan.hpp>
#include <span>

namespace clfold {

/// How a kernel walks the reduced nest. A position is one step of its fastest axis, which covers
/// `stride` elements; `edge` elements of each run of that axis are in no position.
struct Walk {
  std::int64_t stride = 1;
  std::int64_t run_positions = 0;
  std::int64_t runs = 1;
  std::int64_t edge = 0;

  [[nodiscard]] std::int64_t positions() const { return run_positions * runs; }
};

/// What a schedule's part of the planner is given.
struct Request {
  const Target& target;
  const Pins& pins;
};

/// The planner takes the first that the target allows. Few, since a bundle holds kernels for each.
inline constexpr std::array group_sizes{256, 128, 64, 16, 1};
int usual_group_size(Schedule schedule, const Target& target);
int usual_threads_per_eu(Schedule schedule, const Target& target);

/// Of the widest input.
int element_bytes(const KernelConfig& config);
/// How many buffers the kernel reads: its inputs, or the one workspace.
std::size_t sources_of(const KernelConfig& config);

struct Unroll {
  int full;
  int tail;
};

/// Groups that fill the device, by threads_per_eu.
std::int64_t grid_size(const KernelConfig& config, const Target& target);

/// Leaves room for a position to overshoot by unroll factor x splits x group size.
inline constexpr std::int64_t largest_32_bit_index = 3 << 29;

/// The share of the grid that so many groups keep busy, as they run in waves.
double occupancy(std::int64_t groups, std::int64_t grid);
/// Enough to keep the memory busy.
inline constexpr double enough_occupancy = 0.7;

/// The most states that the last group should fold alone. On an H100, the argmax of 193 f32 columns
/// runs at 86% of the ceiling with a second launch, and at 63% without.
inline constexpr std::int64_t most_ordered_states = 4608;

/// What a schedule folds: axes, or ragged data in one of two ways. A helper runs before or after.
enum class Job { axes, segments, bins, helper, records };

struct ScheduleRow {
  std::string_view name;
  bool cpu;
  bool columns;           ///< whether it suits a fastest axis that is kept
  int most_kept_rank;     ///< for which the planner chooses it, which keeps the kernels few
  bool splits;            ///< whether several groups can share an output of dense data
  std::string_view tile;  ///< elements that an operator absorbs at once, in OpenCL C
  /// Unless it is pinned, vect_size is this or 1.
  int (*widest_vector)(const KernelConfig&, const Target&);
  Unroll (*unroll)(const KernelConfig&, const Target&);
  /// Sets vect_size, the unroll factors, local_acc, block_outputs and stacked_rows, around the
  /// pins. Returns the steps that one work-item would take on an output if no other group helped.
  std::int64_t (*lay_out)(Phase&, const Request&);
  Walk (*walk)(const Phase&);
  std::int64_t (*local_bytes)(const KernelConfig&);
  Job job = Job::axes;

  [[nodiscard]] bool runs_on(const Target& target) const {
    return (job != Job::axes && job != Job::segments) || cpu == target.cpu;
  }
};

std::span<const ScheduleRow> schedules();
const ScheduleRow& info(Schedule schedule);

/// The schedule that suits a nest, and why.
std::pair<Schedule, std::string_view> choose_schedule(const Phase& phase, const Target& target,
                                                      const Pins& pins);

/// All the local memory of a kernel.
std::int64_t local_bytes(const KernelConfig& config);

/// Columns whose states a CPU work-item holds at once.
std::int64_t strip_columns(const KernelConfig& config);

/// Sets vect_size and the unroll factors that go with it, around the pins.
void set_loads(KernelConfig& config, const Request& request, int vect_size);

// For the files that implement the table's rows.
int widest_gpu_vector(const KernelConfig& config, const Target& target);
int widest_column_vector(const KernelConfig& config, const Target& target);
/// Whether the planner may read by unaligned vectors, or merge by a second launch where one would
/// do. Those are for the common kinds of columns only, which keeps the kernels few.
bool has_all_column_forms(const KernelConfig& config);
/// Makes columns read by unaligned vectors, with the unroll factors for those.
void load_unaligned(KernelConfig& config, const Request& request);
int short_columns_at_once(const KernelConfig& config, const Target& target);
int widest_cpu_vector(const KernelConfig& config, const Target& target);
Unroll unroll_rows(const KernelConfig& config, const Target& target);
Unroll unroll_short_rows(const KernelConfig& config, const Target& target);
Unroll unroll_columns(const KernelConfig& config, const Target& target);
Unroll unroll_short_columns(const KernelConfig& config, const Target& target);
Unroll unroll_cpu(const KernelConfig& config, const Target& target);
std::int64_t lay_out_rows(Phase& phase, const Request& request);
std::int64_t lay_out_short_rows(Phase& phase, const Request& request);
std::int64_t lay_out_columns(Phase& phase, const Request& request);
std::int64_t lay_out_short_columns(Phase& phase, const Request& request);
std::int64_t lay_out_rows_cpu(Phase& phase, const Request& request);
std::int64_t lay_out_short_rows_cpu(Phase& phase, const Request& request);
std::int64_t lay_out_columns_cpu(Phase& phase, const Request& request);
Walk walk_vectors(const Phase& phase);
Walk walk_stacks(const Phase& phase);
/// Whether neighbouring rows of columns lie end to end in every input.
bool can_stack_rows(const Phase& phase);
/// The outputs whose columns follow each other in every input, though they span several axes.
std::int64_t column_run(const Phase& phase);
/// The vectors in a row of all the outputs. A run of columns may end in part of one.
std::int64_t column_vectors(const Phase& phase);
bool suits_short_columns(const Phase& phase, const Target& target);
/// Whether the inputs are so many that fewer loads of each are best in flight.
bool has_many_loads(const KernelConfig& config);
bool suits_short_rows_cpu(const Phase& phase);
bool suits_short_rows(const Phase& phase);

/// Calls set_loads with the widest vector if that is `possible` and `worthwhile`, or else with 1.
/// Refuses a pin above 1 unless `possible`.
void choose_loads(Phase& phase, const Request& request, bool worthwhile, bool possible,
                  std::string_view needs);

}  // namespace clfold
