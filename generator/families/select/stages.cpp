// The stages that shorten a long reduction, so that many groups can share the reading of one
// output.
#include <cmath>

#include "families/loop_limit.hpp"
#include "families/select/select.hpp"

namespace clfold::selections {
namespace {

constexpr std::int64_t record_words = 20;  ///< enough for a stage_record_t of either index width

/// A group reads this many elements in about the time that one more stage would take.
constexpr std::int64_t most_unstaged = 49152;

/// The workspace may have a quarter of the source's bytes beyond these.
constexpr std::int64_t fixed_bytes = 1 << 20;

std::int64_t held_entries(const KernelConfig& config) {
  return (config.group_size == 1 ? 24576 : 96 * config.group_size) /
         std::max<std::int64_t>(stored_bytes(config), 4);
}

/// On a CPU, the rows of a tile of columns stay in the cache for the next column.
std::int64_t filter_tile(const Phase& phase, bool across) {
  const KernelConfig& config = phase.config;
  if (config.group_size == 1) return across ? 1024 : least_cpu_elements;
  return std::int64_t{config.local_acc} * config.full_unroll_factor;
}

Phase plan_filter(const Phase& bracket, const Request& request, const Stage& before,
                  const Stage& stage, bool across) {
  Phase phase{.nest = bracket.nest,
              .config = select_key(bracket.config, Schedule::select_filter, request),
              .reasons = {"select_filter: the elements within the bracket become candidates"}};
  KernelConfig& config = phase.config;
  phase.block_outputs =
      across ? power_of_two(2 * outputs_of(phase.nest) - 1, std::min(most_teams, config.group_size))
             : 1;
  config.local_acc = config.group_size / static_cast<int>(phase.block_outputs);
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  // A group's candidates should fill no more than half of its local memory.
  const std::int64_t tiles = ceil_div(before.expected, filter_tile(phase, across));
  const std::int64_t for_room =
      ceil_div(2 * stage.capacity, held_entries(config) / phase.block_outputs);
  const std::int64_t for_device = grid_size(config, request.target) / phase.groups;
  const std::int64_t most_tiles = config.group_size == 1 ? 1 : 8;
  phase.splits = std::clamp<std::int64_t>(std::max({for_room, for_device, tiles / most_tiles}), 1,
                                          std::clamp<std::int64_t>(tiles, 1, most_splits));
  check_loop_limit(phase, request.target, before.capacity);
  return phase;
}

std::int64_t workspace_bytes(const Phase& bracket, const std::vector<Stage>& stages) {
  const std::int64_t end = stages.back().start + stages.back().capacity * outputs_of(bracket.nest);
  return round_up(end * stored_bytes(bracket.config), 8);
}

/// Whether the last launch would be slow on a feed of `count`: because too few groups would share
/// the work, or because they would read the feed several times.
bool wants_stage(Phase main, const Phase& bracket, const Request& request, std::int64_t count,
                 bool across) {
  lay_out_teams(main, request, count, across);
  const std::int64_t sample = capacity_of(bracket);
  if (count < 4 * sample || count * main.block_outputs <= most_unstaged) return false;
  return output_blocks(main) < std::int64_t{2} * request.target.compute_units ||
         (count >= 16 * sample && !reads_once(main, count));
}

}  // namespace

constexpr ScheduleRow filter_row{.id = Schedule::select_filter,
                                 .name = "select_filter",
                                 .role = ScheduleRow::prepares,
                                 .devices = ScheduleRow::all,
                                 .local_acc = ScheduleRow::power_of_two,
                                 .unroll = walk_unroll,
                                 .local_bytes =
                                     [](const KernelConfig& config) {
                                       return held_entries(config) * stored_bytes(config) +
                                              std::int64_t{32} * most_teams;
                                     },
                                 .check = check_walk,
                                 .blocks = output_blocks};

std::vector<Stage> stages_of(const Phase& bracket, std::size_t count) {
  const std::int64_t outputs = outputs_of(bracket.nest);
  const std::int64_t records = static_cast<std::int64_t>(count) * outputs * 4 * record_words;
  std::vector<Stage> all{{volume(bracket.nest.reduced), volume(bracket.nest.reduced)}};
  std::int64_t start = records / stored_bytes(bracket.config);
  while (all.size() <= count) {
    const auto kept_of = [&](std::int64_t feed, double deviations) {
      const Sample sample = sample_of(bracket, feed);
      // The elements between two of a sample's entries stray from their mean number too.
      const double span = sample.span(bracket, feed);
      const double share = (span + deviations * (std::sqrt(span) + deviations / 3)) /
                           static_cast<double>(sample.size);
      return std::min(static_cast<std::int64_t>(share * static_cast<double>(feed)) + 16, feed);
    };
    all.push_back({kept_of(all.back().expected, 0), kept_of(all.back().capacity, 5), start});
    start += all.back().capacity * outputs;
  }
  return all;
}

Plan plan_stages(const Phase& main, const Request& request) {
  const Nest& nest = main.nest;
  const std::optional<GlobalAcc> pin = request.pins.global_acc;
  if (main.config.grouping != Grouping::axes || pin == GlobalAcc::none || volume(nest.reduced) == 0)
    return {};
  Phase bracket{.nest = nest,
                .config = select_key(main.config, Schedule::select_bracket, request.unpinned()),
                .reasons = {"select_bracket: a sample says where the answer lies"}};
  bracket.config.local_acc = bracket.config.group_size;
  set_groups(bracket, request, capacity_of(bracket));
  const double source_bytes = static_cast<double>(outputs_of(nest)) *
                              static_cast<double>(volume(nest.reduced)) *
                              element_bytes(main.config);

  Plan plan;
  for (std::size_t count = 1;; ++count) {
    const std::vector<Stage> stages = stages_of(bracket, count);
    const Stage& before = stages[count - 1];
    const bool across = count == 1 && lies_across(nest);
    const bool pinned = count == 1 && pin == GlobalAcc::two_pass;
    if (!pinned && (!wants_stage(main, bracket, request, before.expected, across) ||
                    2 * stages[count].expected > before.expected))
      break;
    if (static_cast<double>(stages[count].capacity) * static_cast<double>(outputs_of(nest)) >
            source_bytes + fixed_bytes ||
        stages[count].capacity > INT32_MAX ||
        static_cast<double>(workspace_bytes(bracket, stages) - fixed_bytes) > source_bytes / 4)
      break;
    plan.phases.push_back(bracket);
    plan.phases.push_back(plan_filter(bracket, request.unpinned(), before, stages[count], across));
    plan.workspace_bytes = static_cast<std::size_t>(workspace_bytes(bracket, stages));
  }
  return plan;
}

void add_staged_feed(KernelWriter& writer) {
  writer.add(Prelude().define("STAGE_WORDS", record_words));
  writer.add_all({"select/feed_axes.cl", "select/stages/stages.cl"});
}

void add_filter_fields(Struct& launch, const Phase& phase, bool across) {
  add_seat_fields(launch, phase, across);
  launch.indices({{"tile", filter_tile(phase, across)}},
                 "the neighbouring elements that a split takes");
}

void write_filter(KernelWriter& writer) {
  add_entries(writer, Prelude()
                          .flag("FINISHES", false)
                          .flag("HAS_STAGES", true)
                          .define("HELD_ENTRIES", held_entries(writer.config))
                          .define("MOST_TEAMS", most_teams));
  add_staged_feed(writer);
  writer.add_all({"select/bounds.cl", "select/stages/keep.cl"});
  add_walk(writer, "keep");
  writer.add("select/stages/filter.cl");
}

}  // namespace clfold::selections
