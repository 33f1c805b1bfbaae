// A team of work-items finds the entry of a rank, by passes of counting in local memory.
#include <cmath>

#include "families/select/select.hpp"
#include "tensors/types.hpp"

namespace clfold::selections {
namespace {

bool finishes(const KernelConfig& config) { return config.schedule == Schedule::select_teams; }

/// A miss costs a team a few more passes. It costs a stage far more, since one team must then read
/// the whole source. A team misses less than once in 200 times, and a stage once in 100,000.
double deviations(const KernelConfig& config) { return finishes(config) ? 3.5 : 5; }

int lane_bins(const KernelConfig& config) { return config.group_size == 1 ? 256 : 8; }
int teams_limit(const KernelConfig& config) { return std::min(most_teams, config.group_size); }
int most_parts(const KernelConfig& config) {
  return std::max(teams_limit(config), config.group_size / 16);
}

std::int64_t lane_entries(const KernelConfig& config) {
  return (config.group_size == 1 ? 16384 : 128) / entry_bytes(config);
}

/// With the padding that puts the teams' pools in different banks.
std::int64_t pool_entries(const KernelConfig& config) {
  return (lane_entries(config) + 1) * config.group_size;
}

/// The size of scratch_t in team.cl, or a little more.
std::int64_t team_bytes(const KernelConfig& config) {
  const std::int64_t index = config.index_bits / 8;
  const std::int64_t entry = entry_bytes(config);
  return pool_entries(config) * entry + (lane_bins(config) + 1) * index * config.group_size +
         (6 * entry + 9 * index + 20) * teams_limit(config) + most_parts(config) * index;
}

constexpr ScheduleRow team_row(ScheduleRow row) {
  row.devices = ScheduleRow::all;
  row.local_acc = ScheduleRow::power_of_two;
  row.unroll = walk_unroll;
  row.local_bytes = team_bytes;
  row.check = check_walk;
  row.blocks = output_blocks;
  return row;
}

/// The extremes that one job takes. With half of the pool to spare, a rough range is enough.
std::int64_t chunk_of(const Phase& phase) {
  const std::int64_t capacity = capacity_of(phase);
  const bool all_fit = phase.config.grouping == Grouping::axes && !phase.config.partial &&
                       volume(phase.nest.reduced) <= capacity;
  const std::int64_t k = values_of(phase.nest);
  return all_fit || !finishes(phase.config) ? k : std::clamp<std::int64_t>(capacity / 2, 1, k);
}

void set_lanes(Phase& phase, int lanes) {
  phase.config.local_acc = lanes;
  phase.block_outputs = phase.config.group_size / lanes;
}

}  // namespace

constexpr ScheduleRow teams_row = team_row(
    {.id = Schedule::select_teams,
     .name = "select_teams",
     .groupings = by(Grouping::axes, Grouping::segments, Grouping::gathers, Grouping::keys)});
constexpr ScheduleRow bracket_row = team_row(
    {.id = Schedule::select_bracket, .name = "select_bracket", .role = ScheduleRow::prepares});

/// This must agree with aim_around in leader.cl. A quantile's margin is widest at the median.
double Sample::span(const Phase& phase, std::int64_t count) const {
  const auto all = static_cast<double>(size);
  const auto margin = [&](double variance) {
    return deviations * (std::sqrt(variance) + deviations / 3) + static_cast<double>(slack()) + 1;
  };
  if (!takes_k(phase.config)) return 2 * margin(all / 4);
  const double mean = all * static_cast<double>(chunk_of(phase)) /
                      static_cast<double>(std::max<std::int64_t>(count, 1));
  return mean + margin(mean);
}

std::int64_t capacity_of(const Phase& phase) {
  return lane_entries(phase.config) * phase.config.local_acc;
}

Sample sample_of(const Phase& phase, std::int64_t count) {
  const std::int64_t capacity = capacity_of(phase);
  Sample sample{capacity, deviations(phase.config)};
  if (!finishes(phase.config) || phase.config.grouping != Grouping::axes) return sample;
  // The smallest whose range fills half of the pool at most, with a few loads for each lane.
  for (sample.size = std::min<std::int64_t>(capacity, std::max(4 * phase.config.local_acc, 64));
       sample.size < capacity && 16 * sample.size <= count; sample.size *= 2) {
    if (sample.span(phase, count) * static_cast<double>(count) <=
        static_cast<double>(sample.size * capacity) / 2)
      break;
  }
  return sample;
}

bool reads_once(const Phase& phase, std::int64_t count) {
  const Sample sample = sample_of(phase, count);
  return count <= capacity_of(phase) || sample.span(phase, count) * static_cast<double>(count) <=
                                            static_cast<double>(sample.size * capacity_of(phase));
}

void lay_out_teams(Phase& phase, const Request& request, std::int64_t count, bool across) {
  const KernelConfig& config = phase.config;
  const int least = config.group_size / teams_limit(config);
  const auto lanes_for = [&](std::int64_t entries, int most) {
    return power_of_two(2 * ceil_div(entries, lane_entries(config)) - 1, most);
  };
  // Eight neighbouring outputs of f32 share a sector of memory.
  int lanes = lanes_for(count, across ? std::max(config.group_size / 8, 1) : config.group_size);
  if (takes_k(config))
    lanes =
        std::max(lanes, lanes_for(std::min(count, 2 * values_of(phase.nest)), config.group_size));
  lanes = request.pins.local_acc.value_or(std::max(lanes, least));
  if (lanes < least)
    impossible("local_acc {} is impossible: a group has {} teams at most; use {} or more", lanes,
               most_teams, least);
  set_lanes(phase, lanes);
}

void spread_teams(Phase& phase, const Request& request, std::int64_t count) {
  const KernelConfig& config = phase.config;
  while (!request.pins.local_acc && config.local_acc < config.group_size &&
         count / config.local_acc > 4 && output_blocks(phase) < grid_size(config, request.target))
    set_lanes(phase, 2 * config.local_acc);
}

void add_seat_fields(Struct& launch, const Phase& phase, bool across) {
  const KernelConfig& config = phase.config;
  launch.indices({{"lanes", config.local_acc},
                  {"teams", config.group_size / config.local_acc},
                  {"across", across ? 1 : 0}},
                 "in a team; in a group; whether adjacent work-items are in different teams");
}

void add_team_fields(Struct& launch, const Phase& phase, std::int64_t count, bool across) {
  const KernelConfig& config = phase.config;
  const int lanes = config.local_acc;
  const int teams = config.group_size / lanes;
  const std::int64_t capacity = std::max<std::int64_t>(capacity_of(phase), 1);
  const int padding = across ? std::max(32 / teams, 1) : lanes % 32;
  const Sample sample = sample_of(phase, count);
  const auto bits = [](std::int64_t size) {
    return std::countr_zero(static_cast<std::uint64_t>(size));
  };
  add_seat_fields(launch, phase, across);
  launch.indices({{"capacity", capacity}, {"pitch", capacity + std::min(padding, lanes)}},
                 "of a team's pool, and from one pool to the next");
  launch.indices({{"bin_bits", bits(std::int64_t{lanes} * lane_bins(config))},
                  {"sample_bits", bits(sample.size)},
                  {"slack", sample.slack()}});
  const std::int64_t chunk = chunk_of(phase);
  launch.indices(
      {{"chunk", chunk},
       {"sorted", power_of_two(2 * (chunk + chunk / 4) - 1, static_cast<int>(capacity))}},
      "the extremes that a job takes, and the entries that it sorts for them");
}

std::int64_t chunks_of(const Phase& phase) {
  return ceil_div(values_of(phase.nest), chunk_of(phase));
}

void write_teams(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  const bool dense = config.grouping == Grouping::axes;
  const auto as_unsigned = [&](Type list) {
    return size_of(list) == 8 || config.index_bits == 64 ? "ulong" : "uint";
  };
  add_entries(writer, Prelude()
                          .type("segment_t", info(config.segments_type).storage)
                          .type("usegment_t", as_unsigned(config.segments_type))
                          .type("row_number_t", info(config.entries_type).storage)
                          .type("urow_number_t", as_unsigned(config.entries_type))
                          .flag("GATHERS", config.grouping != Grouping::segments)
                          .flag("BY_KEYS", config.grouping == Grouping::keys)
                          .flag("FINISHES", finishes(config))
                          .flag("HAS_STAGES", dense)
                          .define("DEVIATIONS", fmt::format("{:.1f}f", deviations(config)))
                          .define("LANE_BINS", lane_bins(config))
                          .define("POOL_ENTRIES", pool_entries(config))
                          .define("MOST_TEAMS", teams_limit(config))
                          .define("MOST_PARTS", most_parts(config)));
  if (dense) {
    add_staged_feed(writer);
  } else {
    writer.add_all({"ragged/status.cl", "select/feed_ragged.cl", "select/stages/no_stages.cl"});
  }
  writer.add_all({"select/bounds.cl", "select/teams/team.cl"});
  for (const std::string_view name : {"fill", "sample", "sift"}) add_walk(writer, name);
  const std::string_view last =
      !finishes(config) ? "bracket" : (takes_k(config) ? "extremes" : "quantile");
  writer.add_all({"select/teams/leader.cl", "select/teams/passes.cl",
                  fmt::format("select/teams/finish_{}.cl", last), "select/teams/teams.cl"});
}

}  // namespace clfold::selections
