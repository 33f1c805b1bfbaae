// Columns on a GPU: the fastest axis is kept, and each work-item holds a vector of outputs.
#include <algorithm>
#include <numeric>

#include "families/dense/dense.hpp"
#include "operators/operators.hpp"

namespace clfold::dense {
namespace {

bool has_large_state(const KernelConfig& config) { return state_bytes(config) >= 16; }

/// How many kept axes the columns of a row span.
std::size_t row_rank(const Phase& phase) {
  const std::vector<NestAxis>& kept = phase.nest.kept;
  const auto is_break = [](const NestAxis& inner, const NestAxis& outer) {
    return !continues_in_inputs(inner, outer);
  };
  const auto last = std::ranges::adjacent_find(kept, is_break);
  return last == kept.end() ? kept.size() : static_cast<std::size_t>(last - kept.begin()) + 1;
}

/// The vectors in one row of all the outputs. Each row may end in part of a vector.
std::int64_t column_vectors(const Phase& phase) {
  const std::int64_t columns = row_columns(phase);
  return volume(phase.nest.kept) / columns * ceil_div(columns, phase.config.vect_size);
}

int widest_column_vector(const KernelConfig& config, const Request& request) {
  KernelConfig trial = config;
  trial.vect_size = widest_gpu_vector(config, request);
  // An index is found once a tile, so tiles should be long, and vectors short.
  const auto finds_index = [](const KeyOutput& output) {
    return kind_of(output.alg) == OperatorKind::position;
  };
  if (element_bytes(config) < 4 && config.reduced_rank == 1 &&
      std::ranges::any_of(config.outputs, finds_index))
    trial.vect_size = std::min(trial.vect_size,
                               request.policy.narrow_position_vector_bytes / element_bytes(config));
  // A work-item's states must fit its registers beside the loads. Those that round have 3 levels.
  const std::int64_t column_bytes = state_bytes(config) * (rounds(config) ? 3 : 1);
  const std::int64_t most = request.policy.column_state_bytes / column_bytes;
  trial.vect_size = power_of_two(std::max<std::int64_t>(most, element_bytes(config) < 4 ? 4 : 2),
                                 trial.vect_size);
  while (trial.vect_size > 1 && local_bytes(trial) > request.target.local_memory_bytes)
    trial.vect_size /= 2;
  return trial.vect_size;
}

Unroll unroll_columns(const KernelConfig& config, const Policy& policy) {
  if (has_many_loads(config, policy)) return config.vect_size > 1 ? Unroll{2, 1} : Unroll{4, 2};
  if (sources_of(config) > 1)
    return {config.vect_size > 1 ? 4 : 8, policy.several_inputs_tail_loads};
  const int loads = policy.column_bytes_in_flight / (config.vect_size * element_bytes(config));
  // Narrow unaligned vectors take more registers.
  const bool crowded =
      config.load == Load::unaligned && element_bytes(config) < 4 && has_large_state(config);
  return {
      config.vect_size > 1 ? std::clamp(loads, 1, crowded ? policy.unaligned_column_loads : 16) : 8,
      4};
}

void choose_column_vectors(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  read_by(config, Reading::vectors, request);
  std::int64_t stack = rows_to_stack(phase, config.vect_size);
  if (stack > 1 && is_invariant(config, request)) stack = 0;
  const std::int64_t run_loads = volume(phase.nest.reduced) * phase.nest.kept.front().extent /
                                 config.group_size / config.vect_size;
  if (can_read(config, Reading::words, request) && phase.nest.kept.size() > 1 &&
      row_columns(phase) / 2 < config.vect_size &&
      rows_to_stack(phase, 4 / element_bytes(config)) == 1 &&
      (stack == 0 || (stack > 1 && run_loads < request.policy.least_stacked_loads))) {
    read_by(config, Reading::words, request);
    phase.reasons.emplace_back("short vectors: the rows are narrow, and do not stack well");
    return;
  }
  const bool unaligned = can_read(config, Reading::unaligned_vectors, request) &&
                         phase.nest.kept.front().src_stride == 1 &&
                         row_columns(phase) >= config.vect_size &&
                         column_vectors(phase) * config.vect_size <=
                             largest_32_bit_index;  // blocks count the padding too
  // A block of stacked rows holds one run of kept[0], which must be enough work for a group.
  const std::int64_t least_loads =
      unaligned && phase.nest.kept.size() > 1 ? request.policy.least_stacked_loads : 4;
  const bool worthwhile = stack == 1 || run_loads >= least_loads;
  if ((stack == 0 || !worthwhile) && unaligned) {
    read_by(config, Reading::unaligned_vectors, request);
    phase.reasons.emplace_back("unaligned vectors: the rows start at all sorts of addresses");
    return;
  }
  choose_reading(
      phase, request, worthwhile && stack > 0, stack > 0,
      "contiguous columns in aligned rows, or narrow dense ones, or wide ones of one input");
  phase.stacked_rows = config.vect_size > 1 ? stack : 1;
}

/// Whether so many groups, which run in waves, keep most of the grid busy.
bool fill_grid(std::int64_t groups, std::int64_t grid) {
  return 10 * groups >= 7 * ceil_div(groups, grid) * grid;
}

/// How many work-items form a line, which takes neighbouring vectors of columns.
int line_width(const Phase& phase, const Request& request) {
  const KernelConfig& config = phase.config;
  const std::int64_t vectors = column_vectors(phase);
  const std::int64_t grid = grid_size(config, request.target);
  const std::int64_t tiles = walk_stacks(phase).positions() / config.full_unroll_factor;
  const auto can_halve = [&](int lanes, int narrowest) {
    return lanes > narrowest && 2 * config.group_size / lanes <= tiles;
  };
  // Lines shrink until the blocks fill the device, but leave each work-item a full tile.
  int lanes = config.group_size;
  // Where the next row follows a run of under 128 bytes, lines of one run read memory in order.
  const std::vector<NestAxis>& kept = phase.nest.kept;
  const std::int64_t run = ceil_div(kept[0].extent, config.vect_size);
  if (kept.size() > 1 && kept[0].extent < 128 / element_bytes(config) &&
      faster(phase.nest.reduced[0], kept[1])) {
    // Folding across lines wants several tiles a work-item, unless it is very cheap.
    const bool cheap = config.load == Load::aligned && config.vect_size > 1 &&
                       config.result_rank == 0 && state_bytes(config) <= element_bytes(config);
    const std::int64_t least_tiles = cheap ? 1 : request.policy.tiles_a_costly_fold;
    while (can_halve(lanes, static_cast<int>(2 * run - 1)) &&
           least_tiles * 2 * config.group_size / lanes <= tiles)
      lanes /= 2;
    if (lanes >= run) return static_cast<int>(std::min(lanes / run * run, vectors));
  }
  while (can_halve(lanes, config.load == Load::states ? 4 : 32) &&
         !fill_grid(ceil_div(vectors, lanes), grid)) {
    lanes /= 2;
  }
  // Where many groups share a few columns, lines of 128 bytes leave the fewest states to merge.
  const int aligned_lanes = 128 / (config.vect_size * element_bytes(config));
  while (config.load == Load::aligned && can_halve(lanes, aligned_lanes) &&
         vectors % (lanes / 2) == 0 &&
         std::min<std::int64_t>(lanes, vectors) * config.vect_size *
                 (grid / ceil_div(vectors, lanes)) >
             request.policy.most_ordered_states) {
    lanes /= 2;
  }
  // Blocks are all of one size. Unaligned blocks may start anywhere, so their number can be one
  // that fills the last wave.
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
      impossible(
          "local_acc {} is impossible for this problem: a line takes {} of the group's {} "
          "work-items; use at most {}",
          config.local_acc, lanes, group_size, group_size / lanes);
    }
  } else {
    std::optional<int> lines = request.pins.local_acc;
    if (!lines && is_invariant(config, request)) lines = invariant_lines(phase);
    const int lanes = lines ? group_size / *lines : line_width(phase, request);
    config.local_acc = lines.value_or(group_size / lanes);
    phase.block_outputs = std::min<std::int64_t>(lanes, column_vectors(phase)) * config.vect_size;
  }
}

std::int64_t lay_out_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (is_invariant(config, request) || !lay_out_planes(phase, request)) {
    choose_column_vectors(phase, request);
    if (config.vect_size == 1 || sources_of(config) > 1)  // few loads are in flight
      config.threads_per_eu = request.pins.threads_per_eu.value_or(32);
    choose_lines(phase, request);
  }
  return ceil_div(walk_stacks(phase).positions(),
                  std::int64_t{config.local_acc} * config.full_unroll_factor);
}

std::string_view suits_columns(const Phase& phase, const Request& request) {
  if (keeps_fastest(phase.nest)) return "columns: the fastest axis is kept";
  return suits_planes(phase, request) ? "columns: the fastest axis is short, and the next is kept"
                                      : "";
}

/// Without a stack, blocks count the columns as if each row were padded to whole vectors.
std::int64_t column_blocks(const Phase& phase) {
  if (reads_planes(phase)) return blocks_within_runs(phase);
  if (phase.stacked_rows > 1) return even_blocks(phase);
  return ceil_div(column_vectors(phase) * phase.config.vect_size, phase.block_outputs);
}

std::int64_t columns_bytes(const KernelConfig& config) {
  const int states = config.group_size * config.vect_size;
  return state_bytes(config) * (states + states / 16) + matrix_bytes(config);
}

}  // namespace

extern constexpr DenseSchedule columns_schedule{
    .row = {.id = Schedule::columns,
            .name = "columns",
            .columns = true,
            .local_acc = ScheduleRow::any_number,
            .tile = "FULL_UNROLL",
            .threads_per_eu = &Policy::column_threads_per_eu,
            .widest_vector = widest_column_vector,
            .unroll = unroll_columns,
            .local_bytes = columns_bytes,
            .blocks = column_blocks},
    .splits = true,
    .suits = suits_columns,
    .can_suit = [](const Bounds& bounds) { return bounds.columns || bounds.planes; },
    .lay_out = lay_out_columns};

std::int64_t row_columns(const Phase& phase) {
  std::int64_t count = 1;
  for (const NestAxis& axis : std::span(phase.nest.kept).first(row_rank(phase)))
    count *= axis.extent;
  return count;
}

std::int64_t rows_to_stack(const Phase& phase, int vect_size) {
  const Nest& nest = phase.nest;
  const NestAxis& columns = nest.kept.front();
  const NestAxis& rows = nest.reduced.front();
  if (vect_size == 1) return 1;
  if (columns.src_stride != 1 || nest.src_offset() % vect_size != 0 ||
      !keep_aligned(nest.kept, row_rank(phase), vect_size) ||
      !keep_aligned(nest.reduced, 1, vect_size)) {
    return 0;
  }
  if (row_columns(phase) % vect_size == 0) return rows.src_stride % vect_size == 0 ? 1 : 0;
  const std::int64_t stack = vect_size / std::gcd<std::int64_t>(columns.extent, vect_size);
  const bool whole_stacks = nest.reduced.size() == 1 || rows.extent % stack == 0;
  const bool fits = columns.extent <= std::int64_t{phase.config.group_size} * vect_size / stack;
  return row_rank(phase) == 1 && can_stack_rows(phase) && whole_stacks && fits ? stack : 0;
}

bool has_all_column_forms(const KernelConfig& config) {
  return config.schedule == Schedule::columns && config.load != Load::states &&
         config.index_bits == 32;
}

}  // namespace clfold::dense
