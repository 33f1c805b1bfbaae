#include "ragged_schedules.hpp"

#include <algorithm>
#include <bit>

#include "nest.hpp"
#include "operators.hpp"
#include "refuse.hpp"
#include "states.hpp"

namespace clfold {
namespace {

/// For the states of a group, which leaves room for several groups on a compute unit.
constexpr std::int64_t state_budget = 16384;
/// Less is not worth waking a CPU's thread for.
constexpr std::int64_t least_cpu_elements = 16384;
/// Of loads, for a group to pay for its start.
constexpr std::int64_t least_rounds = 2;

int states_an_item(const KernelConfig& config) {
  return power_of_two(state_budget / config.group_size / state_bytes(config), 32);
}

/// Sets local_acc and block_outputs for lines of up to a sub-group across the columns.
void lay_out_lines(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const std::int64_t vectors = width_of(phase.nest) / config.vect_size;
  const int lanes = power_of_two(2 * vectors - 1, config.subgroup_size);
  config.local_acc = request.pins.local_acc.value_or(config.group_size / lanes);
  if (config.local_acc * config.subgroup_size < config.group_size) {
    refuse("local_acc {} is impossible: a line has a sub-group's lanes at most; use {} or more",
           config.local_acc, config.group_size / config.subgroup_size);
  }
  phase.block_outputs = std::int64_t{config.group_size} / config.local_acc * config.vect_size;
}

}  // namespace

std::int64_t width_of(const Nest& nest) { return volume(nest.kept) / nest.kept.back().extent; }

std::int64_t steps_of(const Phase& phase) {
  const bool has_path = info(phase.config.schedule).job == Job::segments;
  return phase.nest.reduced.front().extent + (has_path ? phase.nest.kept.back().extent : 0);
}

bool suits_ragged_vectors(const Phase& phase) {
  const Nest& nest = phase.nest;
  const ScheduleRow& schedule = info(phase.config.schedule);
  const int size = phase.config.vect_size;
  if (!schedule.columns) return nest.reduced.front().src_stride == 1;
  const NestAxis& columns = nest.kept.front();
  if (columns.src_stride != 1) return false;
  return schedule.cpu || (columns.extent % size == 0 && nest.src_offset() % size == 0 &&
                          keep_aligned(nest.kept, 1, size) && keep_aligned(nest.reduced, 0, size));
}

bool has_two_cells(const KernelConfig& config) {
  return config.secondary_alg == SecondaryAlg::sum && field_type(config) == Type::f64;
}

std::int64_t bin_cells(const KernelConfig& config) {
  return field_count(config) * (has_two_cells(config) ? 2 : 1) +
         (any_operator(config, &OperatorFile::uses_count) ? 1 : 0);
}

std::int64_t private_cells(const KernelConfig& config) {
  return config.group_size == 1 ? 4000 : 16 * config.group_size;
}

std::int64_t private_copies(const Phase& phase) {
  const std::int64_t copies = private_cells(phase.config) / bin_cells(phase.config) /
                              phase.block_outputs / phase.nest.kept.back().extent;
  return copies == 0 ? 0 : power_of_two(copies, phase.config.local_acc);
}

int digit_bits(const KernelConfig& config) { return config.group_size == 1 ? 8 : 4; }
/// An odd number keeps work-items in different banks.
int item_keys(const KernelConfig& config) { return config.group_size == 1 ? 4096 : 15; }

int no_vector(const KernelConfig& /*config*/, const Target& /*target*/) { return 1; }

int widest_segment_row_vector(const KernelConfig& config, const Target& target) {
  return std::min(widest_gpu_vector(config, target), states_an_item(config));
}

int widest_segment_column_vector(const KernelConfig& config, const Target& target) {
  return std::clamp(states_an_item(config) / 2, 1, widest_gpu_vector(config, target));
}

Unroll unroll_segment_rows(const KernelConfig& config, const Target& /*target*/) {
  const int rows = std::min(states_an_item(config), 64 / element_bytes(config));
  return {std::clamp(rows / config.vect_size, 1, has_many_loads(config) ? 2 : 8), 4};
}

Unroll unroll_ragged(const KernelConfig& config, const Target& /*target*/) {
  return {sources_of(config) > 1 || config.vect_size > 1 ? 4 : 8, 4};
}

std::int64_t lay_out_segment_rows(Phase& phase, const Request& /*request*/) {
  const KernelConfig& config = phase.config;
  return steps_of(phase) /
         (least_rounds * config.group_size * config.full_unroll_factor * config.vect_size);
}

std::int64_t lay_out_segment_columns(Phase& phase, const Request& request) {
  lay_out_lines(phase, request);
  return steps_of(phase) /
         (least_rounds * phase.config.local_acc * phase.config.full_unroll_factor);
}

std::int64_t lay_out_segments_cpu(Phase& phase, const Request& /*request*/) {
  const bool strips = info(phase.config.schedule).columns;
  phase.block_outputs = strips ? std::min(width_of(phase.nest), strip_columns(phase.config)) : 1;
  return steps_of(phase) / ceil_div(least_cpu_elements, phase.block_outputs);
}

std::int64_t lay_out_bins(Phase& phase, const Request& request) {
  const KernelConfig& config = phase.config;
  lay_out_lines(phase, request);
  std::int64_t least_rows = request.target.cpu
                                ? least_cpu_elements
                                : least_rounds * config.local_acc * config.full_unroll_factor;
  // A group adds each of its own bins to a shared one, which must have saved more than that.
  if (config.schedule == Schedule::private_bins)
    least_rows = std::max(least_rows, 4 * phase.nest.kept.back().extent);
  return steps_of(phase) / least_rows;
}

std::int64_t lay_out_segment_ends(Phase& phase, const Request& request) {
  const int most = request.target.cpu ? 1024 : phase.config.group_size;
  phase.block_outputs = std::min<std::int64_t>(width_of(phase.nest), most);
  return 1;
}

std::int64_t lay_out_bin_results(Phase& phase, const Request& request) {
  phase.block_outputs = request.target.cpu ? least_cpu_elements : phase.config.group_size;
  return 1;
}

std::int64_t lay_out_sort(Phase& phase, const Request& /*request*/) {
  return std::max(steps_of(phase), phase.nest.kept.back().extent) /
         (std::int64_t{phase.config.group_size} * item_keys(phase.config));
}

std::int64_t segment_rows_bytes(const KernelConfig& config) {
  return config.group_size *
         (state_bytes(config) * (config.full_unroll_factor * config.vect_size + 1) + 8);
}

std::int64_t segment_columns_bytes(const KernelConfig& config) {
  const int indices = 2 + (config.preload ? config.full_unroll_factor : 0);
  return config.group_size *
         (2 * state_bytes(config) * config.vect_size + indices * config.index_bits / 8);
}

std::int64_t bins_bytes(const KernelConfig& config) {
  return state_bytes(config) * (config.group_size + config.group_size / 16) +
         (config.schedule == Schedule::private_bins ? 8 * private_cells(config) : 0);
}

std::int64_t sort_bytes(const KernelConfig& config) {
  const std::int64_t digits = 1 << digit_bits(config);
  return config.group_size * (digits * 17 / 4 + 8 + std::int64_t{3} * item_keys(config)) +
         8 * digits;
}

}  // namespace clfold
