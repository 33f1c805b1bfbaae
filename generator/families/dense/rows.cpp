// Rows on a GPU: the fastest axis is reduced, and a team of work-items shares each output.
#include <algorithm>

#include "families/dense/dense.hpp"

namespace clfold::dense {

std::string_view always_suits_rows(const Phase& /*phase*/, const Request& /*request*/) {
  return "rows: the fastest axis is reduced";
}

namespace {

/// Long rows that make only a wave or two of groups would leave the last wave mostly idle. Smaller
/// teams make fewer blocks, whose splits can then fill one wave more closely.
int team_for_one_wave(const Phase& phase, const Request& request, std::int64_t vectors, int team) {
  constexpr int least_rounds = 8;  // for each lane, or merging the splits would cost more
  const KernelConfig& config = phase.config;
  const std::int64_t grid = grid_size(config, request.target);
  const auto blocks = [&](int lanes) {
    return ceil_div(volume(phase.nest.kept), config.group_size / lanes);
  };
  const std::int64_t rounds = vectors / team / config.full_unroll_factor * blocks(team) / grid;
  if (blocks(team) > 3 * grid || rounds < least_rounds || !request.target.groups_synchronize)
    return team;
  for (int lanes = team; lanes >= 32; lanes /= 2) {
    if (100 * (grid / blocks(lanes) * blocks(lanes)) >= 85 * grid) return lanes;
  }
  return team;
}

int team_size(const Phase& phase, const Request& request, const Walk& walk) {
  const Policy& policy = request.policy;
  const KernelConfig& config = phase.config;
  const Nest& nest = phase.nest;
  const bool invariant = is_invariant(config, request);
  const std::int64_t outputs = invariant ? INT64_MAX : volume(nest.kept);
  // Where runs are short and other outputs lie between them, neighbouring teams fill the gaps.
  if (!invariant && walk.runs > 1 && nest.reduced[0].extent * element_bytes(config) < 128 &&
      faster(nest.kept[0], nest.reduced[1])) {
    int team = power_of_two(walk.run_positions, config.group_size);
    // A result that needs a map costs more, so each lane should fold more for each result.
    if (config.result_rank > 0 && policy.mapped_row_vectors_a_lane > 0)
      team = power_of_two(walk.positions() / policy.mapped_row_vectors_a_lane,
                          std::min(2 * team, config.group_size));
    return std::max(team, config.group_size / power_of_two(outputs, config.group_size));
  }
  // Folding across lanes is costly, so while the device stays full each lane gets more than one
  // round. Short rows want enough lanes to share a sector.
  const std::int64_t vectors = walk.positions() + walk.runs * ceil_div(walk.edge, config.vect_size);
  const std::int64_t resident = grid_size(config, request.target) * config.group_size;
  const bool narrow = element_bytes(config) < 4;
  const int few =
      power_of_two(narrow ? vectors / 3 : vectors / 5 * 2, std::min(4, config.group_size));
  int team = std::max(few, power_of_two(vectors / config.full_unroll_factor, config.group_size));
  const bool costly = config.secondary_alg == SecondaryAlg::none;
  const int least_lanes = narrow ? policy.narrow_row_lanes : costly ? 8 : 16;
  const int enough = costly ? policy.costly_row_vectors_a_lane : policy.row_vectors_a_lane;
  while (team > least_lanes && vectors / team < enough && outputs >= 4 * resident / team) team /= 2;
  return invariant ? team : team_for_one_wave(phase, request, vectors, team);
}

Unroll unroll_rows(const KernelConfig& config, const Policy& policy) {
  if (has_many_loads(config, policy)) return config.vect_size > 1 ? Unroll{2, 1} : Unroll{4, 2};
  return config.vect_size > 1 ? Unroll{4, 4} : Unroll{8, 4};
}

std::int64_t lay_out_rows(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const NestAxis& run = phase.nest.reduced.front();
  config.vect_size = widest_gpu_vector(config, request);
  const bool invariant = is_invariant(config, request);
  const bool mostly_vectors =
      invariant ? run.extent >= config.vect_size : walk_vectors(phase).edge <= run.extent / 2;
  choose_reading(phase, request, mostly_vectors, run.src_stride == 1, "a reduced axis of stride 1");
  if (invariant && !has_aligned_runs(phase.nest, config.vect_size)) config.load = Load::unaligned;

  if (sources_of(config) > (config.masked ? 2 : 1) && config.secondary_alg == SecondaryAlg::none &&
      !has_many_loads(config, request.policy)) {
    config.threads_per_eu =
        request.pins.threads_per_eu.value_or(request.policy.costly_inputs_threads_per_eu);
  }

  const Walk walk = walk_vectors(phase);
  config.local_acc = request.pins.local_acc.value_or(team_size(phase, request, walk));
  phase.block_outputs = config.group_size / config.local_acc;
  return ceil_div(walk.positions(), std::int64_t{config.local_acc} * config.full_unroll_factor) +
         walk.runs * walk.edge / config.local_acc;
}

std::int64_t rows_bytes(const KernelConfig& config) {
  return config.group_size / config.subgroup_size * state_bytes(config) +
         std::int64_t{4} * config.group_size + matrix_bytes(config);
}

/// A lane folds the totals of several sub-groups in one chain of roundings.
void check_rows(const KernelConfig& config) { check_lanes(config, 64 * config.subgroup_size); }

std::optional<int> resident_for_rows(const KernelConfig& config, const Policy& policy) {
  // Any other such kernel would spill out of so few registers.
  const bool narrow = config.outputs.size() == 1 && config.outputs[0].alg.built_in() &&
                      config.src_types.size() == 1 && element_bytes(config) == 2 &&
                      state_bytes(config) <= 16 && config.kept_rank == 1 &&
                      config.index_bits == 32 && config.full_unroll_factor <= 4 &&
                      config.load == Load::aligned && config.power != Power::general &&
                      config.power != Power::below_one;
  if (config.secondary_alg == SecondaryAlg::none)
    return narrow ? policy.narrow_row_resident_items : 0;
  const bool light =
      config.vect_size <= 4 && config.src_types.size() == 1 && config.group_size <= 256;
  return light ? policy.light_resident_items : policy.resident_items;
}

}  // namespace

extern constexpr DenseSchedule rows_schedule{
    .row = {.id = Schedule::rows,
            .name = "rows",
            .local_acc = ScheduleRow::power_of_two,
            .tiles_in_runs = true,
            .tile = "VECT_SIZE",
            .unroll = unroll_rows,
            .local_bytes = rows_bytes,
            .check = check_rows,
            .resident_items = resident_for_rows},
    .splits = true,
    .suits = always_suits_rows,
    .can_suit = [](const Bounds& bounds) { return bounds.rows; },
    .lay_out = lay_out_rows,
    .walk = walk_vectors,
    .add_helpers = [](KernelWriter& writer) { writer.add("layers/runs.cl"); }};

}  // namespace clfold::dense
