// How the GPU's columns schedules divide a nest among work-items.
#include <algorithm>
#include <numeric>

#include "nest.hpp"
#include "refuse.hpp"
#include "schedules.hpp"
#include "states.hpp"

namespace clfold {
namespace {

/// Longer ones would need a cascade.
constexpr std::int64_t longest_short_column = 128;

bool has_large_state(const KernelConfig& config) { return state_bytes(config) >= 16; }

/// Many or large states leave registers for half as many work-items, so each takes twice the loads.
/// On an H200, the sum of 3 u8 columns takes 81 us so, and 96 us otherwise; the mean and variance
/// of 128 f32 columns take 85 us, and 108.
bool is_heavy(const KernelConfig& config) {
  return config.vect_size == 16 || (config.vect_size > 1 && has_large_state(config));
}

/// How many rows must be read as one for vectors to stay aligned, or 0 if no number will do.
std::int64_t rows_to_stack(const Phase& phase, int vect_size) {
  const Nest& nest = phase.nest;
  const NestAxis& columns = nest.kept.front();
  const NestAxis& rows = nest.reduced.front();
  if (vect_size == 1) return 1;
  if (columns.src_stride != 1 || nest.src_offset() % vect_size != 0 ||
      !keep_aligned(nest.kept, 1, vect_size) || !keep_aligned(nest.reduced, 1, vect_size)) {
    return 0;
  }
  if (columns.extent % vect_size == 0) return rows.src_stride % vect_size == 0 ? 1 : 0;
  const std::int64_t stack = vect_size / std::gcd<std::int64_t>(columns.extent, vect_size);
  const bool whole_stacks = nest.reduced.size() == 1 || rows.extent % stack == 0;
  const bool fits = columns.extent <= std::int64_t{phase.config.group_size} * vect_size / stack;
  return can_stack_rows(phase) && whole_stacks && fits ? stack : 0;
}

void choose_column_vectors(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  set_loads(config, request.pins, widest_column_vector(config, request.target));
  const std::int64_t stack = rows_to_stack(phase, config.vect_size);
  // A stacked block holds one run of the columns, which must then be enough work for a group.
  const bool worthwhile =
      stack == 1 || volume(phase.nest.reduced) * phase.nest.kept.front().extent >=
                        std::int64_t{4} * config.group_size * config.vect_size;
  choose_loads(phase, request, worthwhile, stack > 0,
               "contiguous columns in aligned rows, or narrow dense ones");
  phase.stacked_rows = config.vect_size > 1 ? stack : 1;
}

/// Work-items that take neighbouring vectors of columns. Lines shrink until there are blocks enough
/// for the device, but leave each work-item a full tile.
int line_width(const Phase& phase, const Target& target) {
  const KernelConfig& config = phase.config;
  const std::int64_t vectors = volume(phase.nest.kept) / config.vect_size;
  // When few columns take every group's atomics, lines of 128 bytes make the fewest: on an H200,
  // the mean of 128 f16 columns takes 77 us so, and 82 us with whole rows.
  const bool crowded = config.vect_size > 1 && vectors <= 32 && vectors % 8 == 0;
  const int narrowest = std::min(crowded ? 8 : 32, config.group_size);
  const std::int64_t tiles = walk_stacks(phase).positions() / config.full_unroll_factor;
  const std::int64_t wanted = 4 * grid_size(config, target) * config.group_size / vectors;
  const int lines = power_of_two(std::min(wanted, tiles), config.group_size / narrowest);
  return static_cast<int>(std::min<std::int64_t>(config.group_size / lines, vectors));
}

}  // namespace

int widest_column_vector(const KernelConfig& config, const Target& target) {
  KernelConfig trial = config;
  trial.vect_size = widest_gpu_vector(config, target);
  if (has_large_state(config)) trial.vect_size = std::min(trial.vect_size, 4);
  while (trial.vect_size > 1 && local_bytes(trial) > target.local_memory_bytes)
    trial.vect_size /= 2;
  return trial.vect_size;
}

Unroll unroll_columns(const KernelConfig& config) {
  if (has_many_loads(config)) return config.vect_size > 1 ? Unroll{2, 1} : Unroll{4, 2};
  // On an H200, an f32 vector times a matrix takes 78 us with a tail of 2, and 129 us with 4.
  return {is_heavy(config) || config.vect_size == 1 ? 8 : 4, sources_of(config) > 1 ? 2 : 4};
}

std::int64_t lay_out_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  choose_column_vectors(phase, request);
  if (is_heavy(config)) config.threads_per_eu = request.pins.threads_per_eu.value_or(16);
  const std::int64_t positions = walk_stacks(phase).positions();
  const int group_size = config.group_size;

  if (phase.stacked_rows > 1) {
    phase.reasons.emplace_back("stacked rows: several narrow rows make whole vectors");
    phase.block_outputs = phase.nest.kept.front().extent;
    const auto lanes =
        static_cast<int>(phase.block_outputs * phase.stacked_rows / config.vect_size);
    config.local_acc = request.pins.local_acc.value_or(group_size / lanes);
    if (config.local_acc * lanes > group_size) {
      refuse(
          "local_acc {} is impossible for this problem: a line takes {} of the group's {} "
          "work-items; use at most {}",
          config.local_acc, lanes, group_size, group_size / lanes);
    }
  } else {
    const std::int64_t vectors = volume(phase.nest.kept) / config.vect_size;
    config.local_acc =
        request.pins.local_acc.value_or(group_size / line_width(phase, request.target));
    phase.block_outputs =
        std::min<std::int64_t>(group_size / config.local_acc, vectors) * config.vect_size;
  }
  return ceil_div(positions, std::int64_t{config.local_acc} * config.full_unroll_factor);
}

int short_columns_at_once(const KernelConfig& config, const Target& target) {
  return std::min(widest_gpu_vector(config, target), power_of_two(64 / state_bytes(config), 4));
}

/// On an H200, the argmax of 21 f32 rows takes 101 us with 4 columns by 4 rows, 112 with 2 by 4,
/// and 184 with 1 by 8.
Unroll unroll_short_columns(const KernelConfig& /*config*/) { return {4, 1}; }

bool suits_short_columns(const Phase& phase, const Target& target) {
  constexpr std::int64_t least_outputs = 1 << 17;  // a full block for each unit of a large GPU
  if (volume(phase.nest.reduced) > longest_short_column || volume(phase.nest.kept) < least_outputs)
    return false;
  return phase.config.kept_rank <= info(Schedule::short_columns).most_kept_rank &&
         rows_to_stack(phase, widest_gpu_vector(phase.config, target)) != 1;
}

std::int64_t lay_out_short_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (volume(phase.nest.reduced) > longest_short_column || volume(phase.nest.kept) == 1) {
    refuse(
        "schedule short_columns is impossible for this problem: it needs several outputs, of at "
        "most {} elements each; use columns",
        longest_short_column);
  }
  set_loads(config, request.pins, short_columns_at_once(config, request.target));
  phase.block_outputs = std::int64_t{config.group_size} * config.vect_size;
  return 1;
}

}  // namespace clfold
