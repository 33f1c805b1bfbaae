// The apply family's table of schedules, its plans, and its kernels' arguments.
#include "families/apply/apply.hpp"
#include "families/loop_limit.hpp"
#include "families/ragged.hpp"
#include "operators/operators.hpp"
#include "tensors/types.hpp"
#include "transformed.hpp"

namespace clfold::applying {
namespace {

constexpr std::array table{&columns_schedule,     &short_rows_schedule,     &rows_schedule,
                           &columns_cpu_schedule, &short_rows_cpu_schedule, &rows_cpu_schedule,
                           &ragged_schedule};

const ApplySchedule& schedule_of(const KernelConfig& config) {
  return **std::ranges::find(table, config.schedule,
                             [](const ApplySchedule* each) { return each->row.id; });
}

bool can_take(const ApplySchedule& schedule, const KernelConfig& what, const Request& request) {
  if (request.pins.schedule) return request.pins.schedule == schedule.row.id;
  return schedule.row.runs_on(request.target) && schedule.row.takes(what.grouping);
}

Phase first_draft(const Nest& nest, const KernelConfig& what, const Request& request) {
  Phase phase{.nest = nest, .config = what};
  if (has_lists(what.grouping)) {
    phase.config = sized_key(what, nest, request);
  } else {
    size_for_axes(phase.config, nest, request);
  }
  const auto* const* chosen = std::ranges::find_if(table, [&](const ApplySchedule* each) {
    return can_take(*each, what, request) &&
           (request.pins.schedule || each->suits(nest, what, request));
  });
  phase.config.schedule = (*chosen)->row.id;
  choose_group(phase.config, request);
  return phase;
}

void complete(Phase& phase, const Request& request) {
  phase.groups = std::clamp<std::int64_t>(blocks_of(phase), 1, INT32_MAX / phase.config.group_size);
  check_choices(phase.config, request.target);
  if (!has_lists(phase.config.grouping))
    check_loop_limit(phase, request.target, 2 * volume(phase.nest.reduced));
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const Phase draft = first_draft(nest, what, request);
  const ApplySchedule& schedule = schedule_of(draft.config);
  Phase phase = draft;
  if (!is_folded_before(draft.config) && schedule.lay_out(phase, request)) {
    phase.reasons = {"one launch: each group folds its outputs, and then applies their states"};
    complete(phase, request);
    return {{phase}};
  }
  phase = draft;
  phase.config.global_acc = GlobalAcc::two_pass;
  phase.reasons = {
      "two_pass: the launches before have folded, since the outputs are long or ragged"};
  schedule.lay_out(phase, request);
  complete(phase, request);
  Plan result = plan_by(Work::folds, nest, what, request.for_folding());
  result.phases.push_back(phase);
  result.workspace_bytes =
      static_cast<std::size_t>(round_up(static_cast<std::int64_t>(result.workspace_bytes), 16)) +
      workspace_part(nest, volume(nest.kept), record_bytes(what));
  return result;
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  const auto list_sized = [&](KernelConfig sized) {
    for (const ApplySchedule* schedule : table) {
      const bool suits = has_lists(what.grouping) || !schedule->row.columns || bounds.columns ||
                         request.pins.schedule || request.order == Order::batch_invariant;
      if (!can_take(*schedule, what, request) || !suits) continue;
      sized.schedule = schedule->row.id;
      for (const GlobalAcc merge : {GlobalAcc::none, GlobalAcc::two_pass}) {
        sized.global_acc = request.pins.global_acc.value_or(merge);
        if_possible([&] {
          for (const KernelConfig& key : schedule->keys(sized, request)) keys.add(key);
        });
      }
    }
  };
  if (has_lists(what.grouping)) {
    std::ranges::for_each(sized_keys(what, bounds, request), list_sized);
  } else {
    std::ranges::for_each(keys_sized_for_axes(what, bounds, request), list_sized);
  }
  if (request.pins.global_acc == GlobalAcc::none) return;
  for (const Family* folding : families_for(Work::folds))
    folding->list_keys(bounds, what, request.for_folding(), keys);
}

void check(const KernelConfig& config) {
  if (config.global_acc != GlobalAcc::none && !is_folded_before(config)) {
    impossible("global_acc {} is impossible with schedule {}; use none or two_pass",
               to_string(config.global_acc), to_string(config.schedule));
  }
  if (config.load == Load::states ||
      (config.load == Load::apart && config.schedule != Schedule::apply_columns))
    impossible("schedule {} is impossible with this load", to_string(config.schedule));
  if (info(config.schedule).devices == ScheduleRow::cpus)
    check_range("group_size", config.group_size, 1, false, " for this schedule");
}

/// The workspace argument starts at the records.
std::vector<Argument> arguments(const Plan& plan, const Phase& phase) {
  std::vector<Argument> all = has_lists(phase.config.grouping)
                                  ? ragged_arguments(plan, phase, callers_lists(phase.config))
                                  : usual_arguments(plan, phase);
  all.back().binding.offset = records_offset(plan) / all.back().binding.unit;
  return all;
}

void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  const KernelConfig& config = phase.config;
  const Walk walk = schedule_of(config).walk(phase);
  add_walk_fields(launch, phase, walk);
  add_head_field(launch, phase);
  launch.indices({{"local_acc", config.local_acc}}, "the work-items that share an output");
  const std::int64_t round = std::int64_t{config.local_acc} * config.full_unroll_factor;
  launch.indices({{"split_positions", round_up(ceil_div(walk.positions(), phase.splits), round)}},
                 "that a GPU's split takes");
  const std::vector<NestAxis> axes = position_axes(phase, walk);
  std::vector<std::int64_t> strides =
      transformed(axes, [](const NestAxis& axis) { return axis.dst_strides[0]; });
  strides.resize(static_cast<std::size_t>(config.reduced_rank));
  launch.array("index_t applied_strides[REDUCED_RANK]", strides,
               "of the reduced axes, in the destination");
  launch.indices({{"dst_step", phase.nest.reduced.front().dst_strides[0]}},
                 "from one element's result to the next");
  if (has_lists(config.grouping)) {
    launch.indices({{"segments", phase.nest.kept.back().extent},
                    {"columns", columns_of(phase.nest)},
                    {"tasks", ragged_tasks(phase)}});
  }
  add_result_fields(launch, plan, phase, parameters, axes);
  add_missing_key(launch, phase, parameters);
}

std::string write(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  const bool ragged = has_lists(config.grouping);
  writer.add_reducer((ragged ? list_constants(config) : Prelude())
                         .flag("FOLDED_BEFORE", is_folded_before(config))
                         .flag("COLUMNS_APART", config.load == Load::apart));
  writer.add_job("meeting");
  if (config.outputs.size() > 1) writer.add("apply/first_output.cl");
  writer.add("apply/spots.cl");
  schedule_of(config).write(writer);
  if (ragged)
    return sink_and_source(config) +
           "  apply_tasks(source, sink, &launch, offsets + offsets_offset, entries + "
           "entries_offset);\n";
  writer.add("apply/blocks.cl");
  return "  local scratch_t scratch;\n" + sink_and_source(config) +
         "  apply_blocks(source, sink, &launch, &scratch);\n";
}

}  // namespace

KernelConfig with_loads(KernelConfig sized, const Request& request, int vect_size,
                        int unroll_factor) {
  Request fixed = request;
  fixed.pins.global_acc = sized.global_acc;
  choose_group(sized, fixed);
  sized.vect_size = request.pins.vect_size.value_or(vect_size);
  sized.full_unroll_factor = request.pins.full_unroll_factor.value_or(unroll_factor);
  return sized;
}

void check_vectors(const KernelConfig& config, const Request& request, bool possible,
                   std::string_view need) {
  if (possible || request.pins.vect_size.value_or(1) == 1) return;
  impossible("vect_size {} is impossible for this problem: schedule {} needs {}; use 1",
             *request.pins.vect_size, to_string(config.schedule), need);
}

bool rounds_to_16_bits(const KernelConfig& config) {
  const KeyOutput& output = config.outputs.front();
  return result_type(output) == Type::f32 && is_float(output.dst_type) &&
         size_of(output.dst_type) == 2;
}

void add_stores(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  const Type dst = config.outputs.front().dst_type;
  writer.add("apply/encoded.cl");
  if (rounds_to_16_bits(config) && config.vect_size > 1) {
    writer.add(Prelude().define("PAIR_TYPE", fmt::format("\"{}x2\"", to_string(dst))));
    writer.add_job("encode_pairs");
  }
  if (size_of(dst) == 1 && config.vect_size >= 4 && config.vect_size <= 16 && !writer.target.cpu)
    writer.add("apply/encode_bytes.cl");
  // Only the largest groups read again. On an H200, this and the hint on their loads bring a
  // softmax of rows of 128,256 bf16 from 168 us to 158 us.
  if (config.vect_size * info(dst).size >= 16 && config.group_size >= 512)
    writer.add_job("streaming_store");
  writer.add("apply/stores.cl");
}

extern constexpr Family family{
    .schedules = [] { return transformed(table, &ApplySchedule::row); },
    .work = Work::applies,
    .takes = [](const Nest&, const KernelConfig&, const Request&) { return true; },
    .plan = plan,
    .list_keys = list_keys,
    .check = check,
    .needs_zeros = false,
    .arguments = arguments,
    .launch = launch_fields,
    .write = write};

}  // namespace clfold::applying
