// How the GPU's rows schedules divide a nest among work-items.
#include <algorithm>

#include "nest.hpp"
#include "refuse.hpp"
#include "schedules.hpp"
#include "types.hpp"

namespace clfold {
namespace {

int team_size(const Phase& phase, const Target& target, const Walk& walk) {
  const KernelConfig& config = phase.config;
  const Nest& nest = phase.nest;
  const std::int64_t outputs = volume(nest.kept);
  // Where runs are short and other outputs lie between them, neighbouring teams fill the gaps.
  if (walk.runs > 1 && nest.reduced[0].extent * element_bytes(config) < 128 &&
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

Unroll unroll_rows(const KernelConfig& config) {
  if (has_many_loads(config)) return config.vect_size > 1 ? Unroll{2, 1} : Unroll{4, 2};
  return config.vect_size > 1 ? Unroll{4, 2} : Unroll{8, 4};
}

/// Small groups take more loads each, so that the longest row fits.
Unroll unroll_short_rows(const KernelConfig& config) {
  const int load_bytes = config.group_size * config.vect_size * element_bytes(config);
  return {std::clamp(static_cast<int>(ceil_div(256, load_bytes)), 4, 32), 4};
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

bool has_short_rows(const Phase& phase) {
  // Longer rows would leave most of a group idle, and need a cascade.
  constexpr std::int64_t longest = 128;
  constexpr std::int64_t longest_bytes = 256;
  const Nest& nest = phase.nest;
  const NestAxis& row = nest.reduced.front();
  const std::int64_t pitch = nest.kept.front().src_stride;
  return nest.kept.size() == 1 && nest.reduced.size() == 1 && row.src_stride == 1 &&
         row.extent <= longest && pitch > 0 && pitch <= 2 * row.extent &&
         std::max(pitch, row.extent) * element_bytes(phase.config) <= longest_bytes;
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

}  // namespace clfold
