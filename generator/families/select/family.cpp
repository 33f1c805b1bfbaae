// The select family's table of schedules, and its planner.
#include "families/loop_limit.hpp"
#include "families/select/select.hpp"
#include "families/sort.hpp"
#include "families/walk.hpp"
#include "operators/parameters.hpp"
#include "plan/launch.hpp"

namespace clfold::selections {
namespace {

constexpr ScheduleRow merging_row(Schedule id, std::string_view name) {
  return {.id = id,
          .name = name,
          .role = ScheduleRow::finishes,
          .devices = ScheduleRow::all,
          .columns = true,
          .reads_records = id == Schedule::select_merge,
          .unroll =
              [](const KernelConfig&, const Policy&) {
                return Unroll{1, 1};
              },
          .blocks = output_blocks};
}

std::vector<ScheduleRow> schedule_rows() {
  return {network_row,
          network_cpu_row,
          teams_row,
          bracket_row,
          filter_row,
          merging_row(Schedule::select_add, "select_add"),
          merging_row(Schedule::select_merge, "select_merge")};
}

std::int64_t largest_index(const Nest& nest) {
  std::int64_t largest = nest.index_offset;
  for (const NestAxis& axis : nest.reduced)
    largest += std::max<std::int64_t>((axis.extent - 1) * axis.index_stride, 0);
  return std::max(largest, volume(nest.reduced));
}

/// The nest of the sort, and of any other part that knows nothing of the values.
Nest without_values(Nest nest) {
  nest.kept.pop_back();
  return nest;
}

KernelConfig sized_for(const Nest& nest, KernelConfig what, const Request& request) {
  Nest reach = nest;
  if (has_lists(what.grouping)) reach.reduced.front().extent = nest.source_rows;
  what.index_bits = choose_index_bits(reach, request.pins, largest_index(nest));
  choose_ranks(what, nest.kept.size(), nest.reduced.size(), request);
  return what;
}

KernelConfig adding_key(KernelConfig main, const Request& request) {
  main.schedule = Schedule::select_add;
  main.reduced_rank = 1;
  return key_for_states(main, request);
}

/// The lists lie in the workspace in the order of the nest's outputs.
Phase plan_adding(const Phase& main, const Request& request) {
  Phase phase{.nest = main.nest,
              .config = adding_key(main.config, request),
              .reasons = {"select_add: the piece's extremes merge into those so far"}};
  phase.nest.reduced = {{}};
  std::int64_t stride = 1;
  for (NestAxis& axis : phase.nest.kept)
    axis.input_strides = {std::exchange(stride, stride * axis.extent)};
  phase.block_outputs = phase.config.group_size;
  set_groups(phase, request, values_of(main.nest));
  return phase;
}

std::size_t lists_bytes(const Phase& phase) {
  return workspace_part(phase.nest, volume(phase.nest.kept), record_bytes(phase.config));
}

/// About how many elements the output of a ragged problem has, with room for the longer ones.
std::int64_t ragged_count(const Nest& nest) {
  return 2 * ceil_div(nest.reduced.front().extent, without_values(nest).kept.back().extent);
}

Plan plan_teams(const Nest& nest, const KernelConfig& sized, const Request& request) {
  Phase main{.nest = nest,
             .config = select_key(with_segment_lists(sized), Schedule::select_teams, request),
             .reasons = {"select_teams: a team of work-items narrows down each answer"}};
  Plan plan = plan_stages(main, request);
  std::int64_t count = has_lists(sized.grouping) ? ragged_count(nest) : volume(nest.reduced);
  if (!plan.phases.empty())
    count = stages_of(plan.phases.front(), plan.phases.size() / 2).back().expected;
  lay_out_teams(main, request, count, plan.phases.empty() && lies_across(nest));
  spread_teams(main, request, count);
  if (request.target.cpu) main.block_outputs = ceil_div(least_cpu_elements, count + 256);
  set_groups(main, request,
             has_lists(sized.grouping) ? nest.reduced.front().extent : volume(nest.reduced));
  plan.phases.push_back(main);
  return plan;
}

/// A stage serves one quantile, and a launch with no stages serves several.
std::int64_t jobs_a_launch(const Plan& plan) {
  return plan.phases.front().config.schedule == Schedule::select_bracket ? 1 : most_jobs;
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const std::optional<GlobalAcc> pin = request.pins.global_acc;
  if (pin == GlobalAcc::atomic || pin == GlobalAcc::ordered)
    impossible("global_acc {} is impossible for a selection; use none or two_pass",
               to_string(*pin));
  const KernelConfig sized = sized_for(nest, what, request);
  const std::optional<Phase> network = plan_network(nest, sized, request);
  Plan result = network ? Plan{{*network}} : plan_teams(nest, sized, request);
  const std::vector<Phase> round = result.phases;
  for (std::int64_t job = jobs_a_launch(result); !takes_k(what) && job < values_of(nest);
       job += jobs_a_launch(result))
    result.phases.insert(result.phases.end(), round.begin(), round.end());
  if (what.partial) {
    result.phases.push_back(plan_adding(round.back(), request));
    result.workspace_bytes += lists_bytes(round.back());
  }
  if (what.grouping == Grouping::keys) {
    const std::vector<Phase> sort = plan_sort(without_values(nest), sized, request);
    result.phases.insert(result.phases.begin(), sort.begin(), sort.end());
    result.workspace_bytes = sort_workspace_bytes(sort.front());
  }
  return result;
}

void list_like(const KernelConfig& main, std::size_t /*kept_rank*/, const Request& request,
               KeyList& keys) {
  keys.add(main);
  if (main.partial) keys.add(adding_key(main, request));
  if (main.schedule != Schedule::select_teams || main.grouping != Grouping::axes) return;
  for (const Schedule schedule : {Schedule::select_bracket, Schedule::select_filter})
    keys.add(select_key(main, schedule, request.unpinned()));
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  const auto list_sized = [&](const KernelConfig& sized) {
    for (const KernelConfig& key : network_keys(sized, request)) list_like(key, 0, request, keys);
    if (request.pins.schedule.value_or(Schedule::select_teams) != Schedule::select_teams) return;
    list_like(select_key(with_segment_lists(sized), Schedule::select_teams, request), 0, request,
              keys);
    if (what.grouping == Grouping::keys) keys.add(sorting_key(sized, request));
  };
  Bounds with_values = bounds;
  with_values.kept_rank = std::min<std::size_t>(bounds.kept_rank + 1, max_rank);
  for (const KernelConfig& sized : keys_sized_for_axes(what, with_values, request))
    if_possible([&] { list_sized(sized); });
}

void check(const KernelConfig& config) {
  const ScheduleRow& schedule = info(config.schedule);
  if (config.global_acc != GlobalAcc::none ||
      (config.load == Load::states) != (schedule.role == ScheduleRow::finishes))
    impossible("schedule {} is impossible with this load and global_acc", schedule.name);
  check_range("vect_size", config.vect_size, 1, false, " for a selection");
}

/// Where a phase stands in its plan.
struct Turn {
  std::int64_t first_job = 0;
  std::size_t stage = 0;   ///< how many stages of its job have gone before it
  std::size_t stages = 0;  ///< of each job
};

Turn turn_of(const Plan& plan, const Phase& phase) {
  const Phase* first = plan.phases.data();
  const auto before = std::span(first, &phase);
  const auto count = [](std::span<const Phase> phases, Schedule schedule) {
    return static_cast<std::size_t>(std::ranges::count(
        phases, schedule, [](const Phase& each) { return each.config.schedule; }));
  };
  const Phase& main = main_phase(plan);
  const std::size_t stages = count({first, &main}, Schedule::select_filter);
  const std::size_t rounds = count(before, main.config.schedule);
  return {static_cast<std::int64_t>(rounds) * jobs_a_launch(plan),
          count(before, Schedule::select_filter) - rounds * stages, stages};
}

void add_job_fields(Struct& launch, const Plan& plan, const Phase& phase, const Turn& turn,
                    const Parameters* parameters) {
  const KernelConfig& config = phase.config;
  const std::int64_t quantiles =
      std::min(jobs_a_launch(plan), values_of(phase.nest) - turn.first_job);
  const bool chunks = takes_k(config) && config.schedule == Schedule::select_teams;
  launch.indices({{"first_job", turn.first_job},
                  {"jobs", chunks ? chunks_of(phase) : (takes_k(config) ? 1 : quantiles)}},
                 "a job is one quantile, or one chunk of the extremes");
  if (ranking_of(config.outputs.front().alg) != Ranking::quantile) return;
  Struct all;
  for (std::int64_t job = 0; job < most_jobs; ++job) {
    const bool given = parameters != nullptr && job < quantiles;
    all.put(given
                ? parameters->desc().q->values().at(static_cast<std::size_t>(turn.first_job + job))
                : 0.0);
  }
  launch.opaque("double q[MOST_JOBS]", all);
  launch.indices(
      {{"method", parameters != nullptr ? static_cast<int>(parameters->desc().method) : 0}});
}

void add_feed_fields(Struct& launch, const Plan& plan, const Phase& phase, const Turn& turn) {
  const Nest& nest = phase.nest;
  const Schedule schedule = phase.config.schedule;
  const bool across = turn.stage == 0 && lies_across(nest);
  std::vector<Stage> stages{{volume(nest.reduced), 0}};
  if (turn.stages > 0) stages = stages_of(plan.phases.front(), turn.stages);
  launch.indices({{"stage", static_cast<std::int64_t>(turn.stage)}}, "how many have gone before");
  if (schedule == Schedule::select_filter) return add_filter_fields(launch, phase, across);
  add_team_fields(launch, phase, stages.at(turn.stage).expected, across);
  if (schedule == Schedule::select_bracket) {
    const Stage& stage = stages.at(std::min(turn.stage + 1, turn.stages));
    launch.longs({{"candidates_start", stage.start}}, "in the workspace, in stored_t");
    launch.indices({{"candidates", stage.capacity}}, "the most of one output");
  }
  if (!has_lists(phase.config.grouping)) return;
  launch.indices({{"columns", nest.kept.size() > 1 ? columns_of(without_values(nest)) : 1},
                  {"source_rows", nest.source_rows}},
                 "the outputs of one segment, and the rows of the source");
}

void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  const Nest& nest = phase.nest;
  const KernelConfig& config = phase.config;
  const ScheduleRow& schedule = info(config.schedule);
  launch.indices({{"outputs", outputs_of(nest)},
                  {"values", values_of(nest)},
                  {"positions", volume(nest.reduced)}},
                 "each output selects its values from its positions");
  launch.indices({{"block_outputs", phase.block_outputs}, {"blocks", blocks_of(phase)}},
                 "a group takes one block of outputs at a time");
  const auto index_width = std::bit_width(static_cast<std::uint64_t>(largest_index(nest)) | 1);
  launch.indices({{"index_origin", nest.index_offset},
                  {"tag_shift", config.index_bits - static_cast<int>(index_width)}});
  if (config.partial) {
    const std::size_t start =
        schedule.reads_records ? 0 : plan.workspace_bytes - lists_bytes(phase);
    launch.longs({{"lists_start", static_cast<std::int64_t>(start / 4)}}, "in words");
  }
  if (schedule.role == ScheduleRow::finishes)
    return add_result_fields(launch, plan, phase, parameters);
  const Turn turn = turn_of(plan, phase);
  add_job_fields(launch, plan, phase, turn, parameters);
  if (schedule.local_acc != ScheduleRow::one) add_feed_fields(launch, plan, phase, turn);
  add_network_fields(launch, phase);
  add_step_fields(launch, phase);
  add_result_fields(launch, plan, phase, parameters, nest.reduced);
}

std::vector<Argument> arguments(const Plan& plan, const Phase& phase) {
  std::vector<Argument> all = usual_arguments(plan, phase);
  if (!has_lists(phase.config.grouping)) return all;
  std::vector<Argument> lists = list_arguments(segment_lists(plan, phase));
  lists[1].type = "const global row_number_t *";
  all.insert(all.end() - 1, lists.begin(), lists.end());
  return all;
}

std::string write(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  switch (config.schedule) {
    case Schedule::select_teams:
    case Schedule::select_bracket: write_teams(writer); break;
    case Schedule::select_filter: write_filter(writer); break;
    case Schedule::select_add:
    case Schedule::select_merge:
      add_entries(writer, {});
      writer.add("select/merge_lists.cl");
      break;
    default: write_network(writer);
  }
  const std::string_view lists =
      has_lists(config.grouping)
          ? "{offsets + offsets_offset, entries + entries_offset, status + status_offset}"
          : "0";
  return fmt::format(
      "  local scratch_t scratch;\n{}  const lists_t lists = {};\n"
      "  select_blocks(source, sink, &launch, lists, &scratch);\n",
      sink_and_source(config), lists);
}

}  // namespace

KernelConfig select_key(KernelConfig sized, Schedule schedule, const Request& request) {
  sized.schedule = schedule;
  Request sizes = request;
  sizes.pins.global_acc.reset();  // which only says whether there are stages
  const int loads = sizes.pins.full_unroll_factor.value_or(0);
  if (loads > 0 && !sizes.pins.tail_unroll_factor)
    sizes.pins.tail_unroll_factor = std::min(loads, 8);
  choose_group(sized, sizes);
  set_loads(sized, sizes, 1);
  check_choices(sized, request.target);
  return sized;
}

void set_groups(Phase& phase, const Request& request, std::int64_t steps) {
  constexpr std::int64_t passes = 16;  // in turns of loops, for each element
  const std::int64_t turns = passes * std::min(steps, INT64_MAX / passes / 2);
  if (request.target.loop_limit > 0 && phase.config.group_size == 1) phase.block_outputs = 1;
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  check_loop_limit(phase, request.target, turns);
}

extern constexpr Family family{
    .schedules = schedule_rows,
    .work = Work::selects,
    .takes = [](const Nest&, const KernelConfig&, const Request&) { return true; },
    .plan = plan,
    .list_keys = list_keys,
    .list_like = list_like,
    .check = check,
    .needs_zeros = false,
    .arguments = arguments,
    .launch = launch_fields,
    .write = write};

}  // namespace clfold::selections
