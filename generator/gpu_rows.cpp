// How the GPU's rows schedules divide a nest among work-items.
#include <algorithm>

#include "defaults.hpp"
#include "nest.hpp"
#include "refuse.hpp"
#include "schedules.hpp"
#include "states.hpp"
#include "types.hpp"

namespace clfold {
namespace {

/// Longer short rows would leave most of a group idle, or need a cascade.
constexpr std::int64_t longest_row_bytes = 448;
constexpr std::int64_t longest_rounded_row = 192;

int team_size(const Phase& phase, const Target& target, const Walk& walk) {
  const KernelConfig& config = phase.config;
  const Nest& nest = phase.nest;
  const std::int64_t outputs = volume(nest.kept);
  // Where runs are short and other outputs lie between them, neighbouring teams fill the gaps.
  if (walk.runs > 1 && nest.reduced[0].extent * element_bytes(config) < 128 &&
      faster(nest.kept[0], nest.reduced[1])) {
    int team = power_of_two(walk.run_positions, config.group_size);
    // A mapped result is dearer, and best follows 8 vectors a lane. On an H100, the mean over the
    // 64 channels of an f16 nChw16c tensor takes 116 us with one lane, and 133 us with two.
    if (config.result_rank > 0)
      team = power_of_two(walk.positions() / 8, std::min(2 * team, config.group_size));
    return std::max(team, config.group_size / power_of_two(outputs, config.group_size));
  }
  // Folding across lanes is costly, so while the device stays full each gets more than one round:
  // on an H100, the argmax of u8 rows of 513 runs at 88% of the ceiling with 4 lanes, and 34%
  // with 32. Short rows want enough lanes to share a sector.
  const std::int64_t vectors = walk.positions() + walk.runs * ceil_div(walk.edge, config.vect_size);
  const std::int64_t resident = grid_size(config, target) * config.group_size;
  const bool narrow = element_bytes(config) < 4;
  const int few =
      power_of_two(narrow ? vectors / 3 : vectors / 5 * 2, std::min(4, config.group_size));
  int team = std::max(few, power_of_two(vectors / config.full_unroll_factor, config.group_size));
  const std::int64_t wanted = defaults_for(target).row_vectors_a_lane;
  while (team > (narrow ? 4 : 16) && vectors / team < wanted && outputs >= 4 * resident / team)
    team /= 2;
  return team;
}

bool has_short_rows(const Phase& phase) {
  const Nest& nest = phase.nest;
  const NestAxis& row = nest.reduced.front();
  const std::int64_t pitch = nest.kept.front().src_stride;
  return nest.reduced.size() == 1 && (row.src_stride == 1 || row.extent == 1) &&
         (row.extent <= longest_rounded_row || !rounds(phase.config)) && pitch > 0 &&
         pitch / 2 <= row.extent &&
         std::max(pitch, row.extent) <= longest_row_bytes / element_bytes(phase.config);
}

}  // namespace

int widest_gpu_vector(const KernelConfig& config, const Target& /*target*/) {
  constexpr int vector_bytes = 16;
  return config.load == Load::states ? 1 : vector_bytes / element_bytes(config);
}

/// On an H200, a bf16 dot takes 68 us with two vectors of each input in flight, and 73 with four.
/// In f32, four are as fast or faster.
bool has_many_loads(const KernelConfig& config) {
  return sources_of(config) > (config.vect_size > 4 ? 1 : 2);
}

Unroll unroll_rows(const KernelConfig& config, const Target& /*target*/) {
  if (has_many_loads(config)) return config.vect_size > 1 ? Unroll{2, 1} : Unroll{4, 2};
  return config.vect_size > 1 ? Unroll{4, 4} : Unroll{8, 4};
}

/// Small groups take more loads each, so that the longest row fits. A tile is a vector's worth, but
/// less for a large state of floats: the odd elements of a row cost it several times as much.
Unroll unroll_short_rows(const KernelConfig& config, const Target& target) {
  const int load_bytes = config.group_size * config.vect_size * element_bytes(config);
  const auto loads = static_cast<int>(ceil_div(longest_row_bytes, load_bytes));
  const bool small_tiles = sources_of(config) > 1 || (rounds(config) && state_bytes(config) >= 16);
  return {std::clamp(loads, defaults_for(target).short_rows_loads, 32),
          small_tiles ? 4 : std::max(16 / element_bytes(config), 4)};
}

Walk walk_vectors(const Phase& phase) {
  const Nest& nest = phase.nest;
  const int vect_size = phase.config.vect_size;
  const std::int64_t extent = nest.reduced.front().extent;
  if (extent == 0) return {};
  const bool aligned = nest.src_offset() % vect_size == 0 &&
                       keep_aligned(nest.kept, 0, vect_size) &&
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

bool suits_short_rows(const Phase& phase) {
  if (!has_short_rows(phase)) return false;
  const Nest& nest = phase.nest;
  const std::int64_t size = element_bytes(phase.config);
  const std::int64_t row = nest.reduced.front().extent * size;
  const std::int64_t pitch = nest.kept.front().src_stride * size;
  // A block holds rows of one run, which must then be enough work for a group.
  constexpr std::int64_t least_run_bytes = 8192;
  if (phase.config.kept_rank > info(Schedule::short_rows).most_kept_rank ||
      (nest.kept.size() > 1 && nest.kept.front().extent < least_run_bytes / pitch)) {
    return false;
  }
  // Staged rows that are a multiple of 64 bytes apart would all start in one or two banks.
  if (pitch % 64 == 0) return false;
  // Rows of a few whole vectors need no staging.
  return (row | pitch | nest.src_offset() * size) % 16 != 0 || row < (size < 4 ? 64 : 32);
}

std::int64_t lay_out_short_rows(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  if (!has_short_rows(phase)) {
    refuse(
        "schedule short_rows is impossible for this problem: it needs contiguous rows of at "
        "most {} bytes, and {} elements if it rounds, evenly spaced and close together; use rows",
        longest_row_bytes, longest_rounded_row);
  }
  set_loads(config, request, widest_gpu_vector(config, request.target));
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
  phase.block_outputs =
      rows - (rows > std::int64_t{4} * config.subgroup_size ? rows % config.subgroup_size : 0);
  return 1;
}

}  // namespace clfold
