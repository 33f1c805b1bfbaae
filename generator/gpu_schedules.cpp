// How the GPU schedules divide a nest among work-items.
#include <algorithm>
#include <bit>
#include <numeric>

#include "nest.hpp"
#include "refuse.hpp"
#include "schedules.hpp"
#include "types.hpp"

namespace clfold {
namespace {

/// The largest power of two that is at most `value`, kept between 1 and `most`.
int power_of_two(std::int64_t value, int most) {
  return static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp<std::int64_t>(value, 1, most))));
}

/// Whether the strides of the axes from `first` on keep a vector aligned.
bool keep_aligned(const std::vector<NestAxis>& axes, std::size_t first, int vect_size) {
  return std::ranges::all_of(std::span(axes).subspan(first), [&](const NestAxis& axis) {
    return axis.src_stride % vect_size == 0;
  });
}

/// How many rows must be read as one for vectors to stay aligned, or 0 if no number will do.
std::int64_t rows_to_stack(const Phase& phase, int vect_size) {
  const Nest& nest = phase.nest;
  const NestAxis& columns = nest.kept.front();
  const NestAxis& rows = nest.reduced.front();
  if (vect_size == 1) return 1;
  if (columns.src_stride != 1 || nest.src_offset % vect_size != 0 ||
      !keep_aligned(nest.kept, 1, vect_size) || !keep_aligned(nest.reduced, 1, vect_size)) {
    return 0;
  }
  if (columns.extent % vect_size == 0) return rows.src_stride % vect_size == 0 ? 1 : 0;
  const std::int64_t stack = vect_size / std::gcd<std::int64_t>(columns.extent, vect_size);
  const bool whole_stacks = nest.reduced.size() == 1 || rows.extent % stack == 0;
  const bool fits = columns.extent <= std::int64_t{phase.config.group_size} * vect_size / stack;
  return rows.src_stride == columns.extent && whole_stacks && fits ? stack : 0;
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

int team_size(const Phase& phase, const Target& target, const Walk& walk) {
  const KernelConfig& config = phase.config;
  const Nest& nest = phase.nest;
  const std::int64_t outputs = volume(nest.kept);
  // Where runs are short and other outputs lie between them, neighbouring teams fill the gaps.
  if (walk.runs > 1 && nest.reduced[0].extent * info(config.src_type).size < 128 &&
      faster(nest.kept[0], nest.reduced[1])) {
    return std::max(power_of_two(walk.run_positions, config.group_size),
                    config.group_size / power_of_two(outputs, config.group_size));
  }
  // Each work-item gets a tile, and up to eight while the device stays full twice over, since
  // folding across lanes is costly: on an H200, the variance of bf16 rows of 4096 takes 105 us with
  // one tile each, and 67 us with eight.
  const std::int64_t tiles = (walk.positions() + walk.runs * walk.edge) / config.full_unroll_factor;
  const std::int64_t resident = grid_size(config, target) * config.group_size;
  int team = power_of_two(tiles, config.group_size);
  while (team > 16 && tiles / team <= 4 && outputs >= 4 * resident / team) team /= 2;
  return team;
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

int widest_gpu_vector(const KernelConfig& config, const Target& /*target*/) {
  constexpr int vector_bytes = 16;
  return config.load == Load::states ? 1 : vector_bytes / info(config.src_type).size;
}

int widest_column_vector(const KernelConfig& config, const Target& target) {
  KernelConfig trial = config;
  trial.vect_size = widest_gpu_vector(config, target);
  while (trial.vect_size > 1 && local_bytes(trial) > target.local_memory_bytes)
    trial.vect_size /= 2;
  return trial.vect_size;
}

Unroll unroll_rows(const KernelConfig& config) {
  return config.vect_size > 1 ? Unroll{4, 2} : Unroll{8, 4};
}

/// Small groups take more loads each, so that the longest row fits.
Unroll unroll_short_rows(const KernelConfig& config) {
  const int load_bytes = config.group_size * config.vect_size * info(config.src_type).size;
  return {std::clamp(static_cast<int>(ceil_div(256, load_bytes)), 4, 32), 4};
}

/// Sixteen states leave registers for half as many work-items, so each takes twice the loads: on an
/// H200, the sum of 3 u8 columns takes 81 us so, and 96 us otherwise.
Unroll unroll_columns(const KernelConfig& config) {
  return {config.vect_size == 16 || config.vect_size == 1 ? 8 : 4, 4};
}

Walk walk_vectors(const Phase& phase) {
  const Nest& nest = phase.nest;
  const int vect_size = phase.config.vect_size;
  const std::int64_t extent = nest.reduced.front().extent;
  if (extent == 0) return {};
  const bool aligned = nest.src_offset % vect_size == 0 && keep_aligned(nest.kept, 0, vect_size) &&
                       keep_aligned(nest.reduced, 1, vect_size);
  // Every run has the same body: as many vectors as fit after the longest possible head.
  const std::int64_t body = (aligned ? extent : extent - (vect_size - 1)) / vect_size;
  return {.stride = vect_size,
          .run_positions = body,
          .runs = volume(nest.reduced) / extent,
          .edge = extent - body * vect_size};
}

std::int64_t lay_out_rows(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& run = phase.nest.reduced.front();
  config.vect_size = widest_gpu_vector(config, request.target);
  const bool mostly_vectors = walk_vectors(phase).edge <= run.extent / 2;
  choose_loads(phase, request, mostly_vectors, run.src_stride == 1, "a reduced axis of stride 1");

  const Walk walk = walk_vectors(phase);
  config.local_acc = request.pins.local_acc.value_or(team_size(phase, request.target, walk));
  phase.block_outputs = config.group_size / config.local_acc;
  return ceil_div(walk.positions(), std::int64_t{config.local_acc} * config.full_unroll_factor) +
         walk.runs * walk.edge / config.local_acc;
}

bool has_short_rows(const Phase& phase) {
  // Longer rows would leave most of a group idle, and need a cascade.
  constexpr std::int64_t longest = 128;
  constexpr std::int64_t longest_bytes = 256;
  const Nest& nest = phase.nest;
  const NestAxis& row = nest.reduced.front();
  const std::int64_t pitch = nest.kept.front().src_stride;
  return nest.kept.size() == 1 && nest.reduced.size() == 1 && row.src_stride == 1 &&
         row.extent <= longest && pitch > 0 && pitch <= 2 * row.extent &&
         std::max(pitch, row.extent) * info(phase.config.src_type).size <= longest_bytes;
}

std::int64_t lay_out_short_rows(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (!has_short_rows(phase)) {
    refuse(
        "schedule short_rows is impossible for this problem: it needs contiguous rows of at "
        "most 128 elements and 256 bytes, evenly spaced and close together; use rows");
  }
  set_loads(config, request.pins, widest_gpu_vector(config, request.target));
  const std::int64_t row = phase.nest.reduced.front().extent;
  const std::int64_t pitch = phase.nest.kept.front().src_stride;
  const std::int64_t per_load = std::int64_t{config.group_size} * config.vect_size;
  const std::int64_t capacity = per_load * config.full_unroll_factor;
  if (capacity < row) {
    refuse(
        "schedule short_rows stages group_size x vect_size x full_unroll_factor = {} elements, "
        "but a row has {}; raise one of them",
        capacity, row);
  }
  const std::int64_t rows = (capacity - row) / pitch + 1;
  // Whole sub-groups of rows keep the stores aligned.
  phase.block_outputs = rows - (rows > config.subgroup_size ? rows % config.subgroup_size : 0);
  return 1;
}

std::int64_t lay_out_columns(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  choose_column_vectors(phase, request);
  if (config.vect_size == 16) config.threads_per_eu = request.pins.threads_per_eu.value_or(16);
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

}  // namespace clfold
