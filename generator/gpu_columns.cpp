// How the GPU's columns schedules divide a nest among work-items.
#include <algorithm>
#include <numeric>

#include "defaults.hpp"
#include "nest.hpp"
#include "operators.hpp"
#include "refuse.hpp"
#include "schedules.hpp"
#include "stacked_runs.hpp"
#include "states.hpp"

namespace clfold {
namespace {

/// Longer ones would need a cascade.
constexpr std::int64_t longest_short_column = 128;

bool has_large_state(const KernelConfig& config) { return state_bytes(config) >= 16; }

/// How many kept axes a run of columns spans.
std::size_t run_rank(const Phase& phase) {
  const std::vector<NestAxis>& kept = phase.nest.kept;
  const auto is_break = [](const NestAxis& inner, const NestAxis& outer) {
    return !continues_in_inputs(inner, outer);
  };
  const auto last = std::ranges::adjacent_find(kept, is_break);
  return last == kept.end() ? kept.size() : static_cast<std::size_t>(last - kept.begin()) + 1;
}

/// How many rows must be read as one for vectors to stay aligned, or 0 if no number will do.
std::int64_t rows_to_stack(const Phase& phase, int vect_size) {
  const Nest& nest = phase.nest;
  const NestAxis& columns = nest.kept.front();
  const NestAxis& rows = nest.reduced.front();
  if (vect_size == 1) return 1;
  if (columns.src_stride != 1 || nest.src_offset() % vect_size != 0 ||
      !keep_aligned(nest.kept, run_rank(phase), vect_size) ||
      !keep_aligned(nest.reduced, 1, vect_size)) {
    return 0;
  }
  if (column_run(phase) % vect_size == 0) return rows.src_stride % vect_size == 0 ? 1 : 0;
  const std::int64_t stack = vect_size / std::gcd<std::int64_t>(columns.extent, vect_size);
  const bool whole_stacks = nest.reduced.size() == 1 || rows.extent % stack == 0;
  const bool fits = columns.extent <= std::int64_t{phase.config.group_size} * vect_size / stack;
  return run_rank(phase) == 1 && can_stack_rows(phase) && whole_stacks && fits ? stack : 0;
}

bool can_read_unaligned(const Phase& phase, int vect_size) {
  return has_all_column_forms(phase.config) && phase.config.src_types.size() == 1 &&
         vect_size > 1 && phase.nest.kept.front().src_stride == 1 &&
         column_run(phase) >= vect_size &&
         column_vectors(phase) * vect_size <= largest_32_bit_index;  // blocks count the padding too
}

void choose_column_vectors(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  set_loads(config, request, widest_column_vector(config, request.target));
  const std::int64_t stack = rows_to_stack(phase, config.vect_size);
  const bool unaligned = can_read_unaligned(phase, config.vect_size);
  // A stacked block holds one run of the columns, which must then be enough work for a group. On an
  // H100, the variance of batches of 200 by 59 u8 runs at 24% of the ceiling so, and 75% unaligned.
  const std::int64_t least_loads = unaligned && phase.nest.kept.size() > 1 ? 32 : 4;
  const bool worthwhile =
      stack == 1 || volume(phase.nest.reduced) * phase.nest.kept.front().extent >=
                        least_loads * config.group_size * config.vect_size;
  if ((stack == 0 || !worthwhile) && unaligned) {
    load_unaligned(config, request);
    phase.reasons.emplace_back("unaligned vectors: the rows start at all sorts of addresses");
    return;
  }
  choose_loads(
      phase, request, worthwhile && stack > 0, stack > 0,
      "contiguous columns in aligned rows, or narrow dense ones, or wide ones of one input");
  phase.stacked_rows = config.vect_size > 1 ? stack : 1;
}

/// Work-items that take neighbouring vectors of columns.
int line_width(const Phase& phase, const Target& target) {
  const KernelConfig& config = phase.config;
  const std::int64_t vectors = column_vectors(phase);
  const std::int64_t grid = grid_size(config, target);
  const std::int64_t tiles = walk_stacks(phase).positions() / config.full_unroll_factor;
  const auto can_halve = [&](int lanes, int narrowest) {
    return lanes > narrowest && 2 * config.group_size / lanes <= tiles;
  };
  // Lines shrink until there are blocks enough for the device, but leave each work-item a full
  // tile.
  int lanes = config.group_size;
  // Where a run of under 128 bytes is followed in memory by its next row, lines of one run read in
  // order.
  const std::vector<NestAxis>& kept = phase.nest.kept;
  const std::int64_t run = ceil_div(kept[0].extent, config.vect_size);
  if (kept.size() > 1 && kept[0].extent < 128 / element_bytes(config) &&
      faster(phase.nest.reduced[0], kept[1])) {
    // Folding across lines wants several tiles a work-item, unless it is very cheap. On an H100,
    // over 200 rows of 24 f32, the variance runs at 82% of the ceiling with 4 and at 59% with 1,
    // and the sum at 82% and 93%.
    const bool cheap = config.load == Load::aligned && config.vect_size > 1 &&
                       config.result_rank == 0 && state_bytes(config) <= element_bytes(config);
    const std::int64_t least_tiles = cheap ? 1 : 4;
    while (can_halve(lanes, static_cast<int>(2 * run - 1)) &&
           least_tiles * 2 * config.group_size / lanes <= tiles)
      lanes /= 2;
    if (lanes >= run) return static_cast<int>(std::min(lanes / run * run, vectors));
  }
  while (can_halve(lanes, config.load == Load::states ? 4 : 32) &&
         occupancy(ceil_div(vectors, lanes), grid) < enough_occupancy) {
    lanes /= 2;
  }
  // Where few columns take the states of many groups, lines of 128 bytes make the fewest: on an
  // H200, the mean of 128 f16 columns takes 77 us so, and 82 us with whole rows.
  const int aligned_lanes = 128 / (config.vect_size * element_bytes(config));
  while (config.load == Load::aligned && can_halve(lanes, aligned_lanes) &&
         vectors % (lanes / 2) == 0 &&
         std::min<std::int64_t>(lanes, vectors) * config.vect_size *
                 (grid / ceil_div(vectors, lanes)) >
             most_ordered_states) {
    lanes /= 2;
  }
  // Blocks are of one size. Those that may start anywhere are as many as fill their last wave.
  std::int64_t blocks = ceil_div(vectors, lanes);
  if (config.load == Load::unaligned && blocks < 2 * grid && blocks > grid / 8)
    blocks = blocks > grid ? 2 * grid : grid / (grid / blocks);
  return static_cast<int>(ceil_div(vectors, blocks));
}

void choose_lines(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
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
    const int lanes = request.pins.local_acc ? group_size / *request.pins.local_acc
                                             : line_width(phase, request.target);
    config.local_acc = request.pins.local_acc.value_or(group_size / lanes);
    phase.block_outputs = std::min<std::int64_t>(lanes, column_vectors(phase)) * config.vect_size;
  }
}

}  // namespace

std::int64_t column_run(const Phase& phase) {
  std::int64_t run = 1;
  for (const NestAxis& axis : std::span(phase.nest.kept).first(run_rank(phase))) run *= axis.extent;
  return run;
}

std::int64_t column_vectors(const Phase& phase) {
  const std::int64_t run = column_run(phase);
  return volume(phase.nest.kept) / run * ceil_div(run, phase.config.vect_size);
}

bool has_all_column_forms(const KernelConfig& config) {
  return config.schedule == Schedule::columns && config.load != Load::states &&
         config.index_bits == 32;
}

void load_unaligned(KernelConfig& config, const Request& request) {
  config.load = Load::unaligned;
  set_loads(config, request, config.vect_size);
}

int widest_column_vector(const KernelConfig& config, const Target& target) {
  KernelConfig trial = config;
  trial.vect_size = widest_gpu_vector(config, target);
  // An index is found once a tile, so tiles should be long. On an H100, the argmax of odd u8
  // columns runs at 83.4% of the ceiling with 8 columns by 16 rows, and 81.8% with 16 by 8.
  const auto finds_index = [](const KeyOutput& output) {
    return family_of(output.alg) == Family::position;
  };
  if (element_bytes(config) < 4 && config.reduced_rank == 1 &&
      std::ranges::any_of(config.outputs, finds_index))
    trial.vect_size = std::max(trial.vect_size / 2, 1);
  if (has_large_state(config)) trial.vect_size = std::min(trial.vect_size, rounds(config) ? 4 : 8);
  while (trial.vect_size > 1 && local_bytes(trial) > target.local_memory_bytes)
    trial.vect_size /= 2;
  return trial.vect_size;
}

Unroll unroll_columns(const KernelConfig& config, const Target& target) {
  if (has_many_loads(config)) return config.vect_size > 1 ? Unroll{2, 1} : Unroll{4, 2};
  // On an H200, an f32 vector times a matrix takes 78 us with a tail of 2, and 129 us with 4.
  if (sources_of(config) > 1) return {config.vect_size > 1 ? 4 : 8, 2};
  const int loads =
      defaults_for(target).column_bytes_in_flight / (config.vect_size * element_bytes(config));
  // Narrow unaligned vectors take more registers. On an H100, the variance of 1,048,577 bf16
  // columns runs at 84% of the ceiling with 12 in flight, and at 68% with 16.
  const bool crowded =
      config.load == Load::unaligned && element_bytes(config) < 4 && has_large_state(config);
  return {config.vect_size > 1 ? std::clamp(loads, 1, crowded ? 12 : 16) : 8, 4};
}

std::int64_t lay_out_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (!stack_runs(phase, request)) {
    choose_column_vectors(phase, request);
    if (config.vect_size == 1 || sources_of(config) > 1)  // these have few loads in flight
      config.threads_per_eu = request.pins.threads_per_eu.value_or(32);
    choose_lines(phase, request);
  }
  return ceil_div(walk_stacks(phase).positions(),
                  std::int64_t{config.local_acc} * config.full_unroll_factor);
}

int short_columns_at_once(const KernelConfig& config, const Target& target) {
  return std::min(widest_gpu_vector(config, target), power_of_two(64 / state_bytes(config), 4));
}

/// On an H200, the argmax of 21 f32 rows takes 101 us with 4 columns by 4 rows, 112 with 2 by 4,
/// and 184 with 1 by 8.
Unroll unroll_short_columns(const KernelConfig& /*config*/, const Target& /*target*/) {
  return {4, 1};
}

bool suits_short_columns(const Phase& phase, const Target& target) {
  constexpr std::int64_t least_outputs = 1 << 17;  // a full block for each unit of a large GPU
  if (volume(phase.nest.reduced) > longest_short_column || volume(phase.nest.kept) < least_outputs)
    return false;
  const int widest = widest_gpu_vector(phase.config, target);
  // Unaligned vectors are faster, where there are several to a run.
  const bool vectors = phase.config.src_types.size() == 1 && phase.config.index_bits == 32 &&
                       phase.nest.kept.front().src_stride == 1 && column_run(phase) / 4 >= widest;
  return phase.config.kept_rank <= info(Schedule::short_columns).most_kept_rank && !vectors &&
         rows_to_stack(phase, widest) != 1;
}

std::int64_t lay_out_short_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (volume(phase.nest.reduced) > longest_short_column || volume(phase.nest.kept) == 1) {
    refuse(
        "schedule short_columns is impossible for this problem: it needs several outputs, of at "
        "most {} elements each; use columns",
        longest_short_column);
  }
  set_loads(config, request, short_columns_at_once(config, request.target));
  phase.block_outputs = std::int64_t{config.group_size} * config.vect_size;
  return 1;
}

}  // namespace clfold
