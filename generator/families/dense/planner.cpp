// Chooses among the dense keys for a nest, and decides how many groups share each output.
#include <algorithm>

#include "families/dense/dense.hpp"
#include "families/loop_limit.hpp"
#include "plan/key_check.hpp"
#include "plan/key_names.hpp"

namespace clfold::dense {
namespace {

constexpr std::int64_t most_workers = 1 << 24;
constexpr std::int64_t most_workspace_bytes = 16 << 20;

/// The most steps that layers/work_item.cl's cascade takes with no chain of over 32 roundings.
constexpr std::int64_t cascade_steps = std::int64_t{32} * 32 * 32;

void choose_schedule(Phase& phase, const Request& request) {
  for (const DenseSchedule* schedule : table()) {
    std::string_view reason = request.pins.schedule == schedule->row.id ? "schedule: pinned" : "";
    if (!request.pins.schedule && schedule->row.runs_on(request.target) &&
        phase.config.kept_rank <= schedule->most_kept_rank)
      reason = schedule->suits(phase, request);
    if (reason.empty()) continue;
    phase.config.schedule = schedule->row.id;
    phase.reasons.push_back(reason);
    return;
  }
}

/// As many splits as fit the grid at once. A second wave of groups costs more than a few idle
/// units, since the units that work can take all of the memory's speed.
std::int64_t splits_for_speed(const Phase& phase, const Request& request, std::int64_t steps) {
  const std::int64_t room = grid_size(phase.config, request.target) / blocks_of(phase);
  return std::min(std::max<std::int64_t>(room, 1), steps / request.policy.least_steps_a_split);
}

/// Decides how many groups share each output, and how they merge. `steps` is from lay_out.
void choose_splits(Phase& phase, const Request& request, std::int64_t steps) {
  KernelConfig& config = phase.config;
  const std::optional<GlobalAcc> pin = request.pins.global_acc;
  const std::int64_t for_accuracy = rounds(config) ? ceil_div(steps, cascade_steps) : 1;
  if (pin == GlobalAcc::none && for_accuracy > 1) {
    impossible(
        "global_acc none is impossible: one group cannot fold {} elements accurately; use "
        "atomic, ordered or two_pass",
        volume(phase.nest.reduced));
  }
  if (pin == GlobalAcc::atomic && is_fixed(request.order) && rounds(config)) {
    impossible("global_acc atomic is impossible with order deterministic; use ordered or two_pass");
  }
  const std::int64_t for_limit = fit_loop_limit(phase, request.target, volume(phase.nest.reduced));
  if (pin == GlobalAcc::none || !schedule_of(config).splits) return;

  if (is_invariant(config, request)) {
    phase.splits = std::min(
        std::max<std::int64_t>({invariant_splits(config, steps), for_accuracy, pin ? 2 : 1}),
        most_splits);
    if (phase.splits == 1) return;
    set_merge(config, GlobalAcc::two_pass);
    phase.reasons.emplace_back("split: by the length alone, whatever the batch");
    return;
  }
  const std::int64_t for_speed = std::max(splits_for_speed(phase, request, steps), phase.splits);
  const std::int64_t room = most_workspace_bytes / volume(phase.nest.kept) /
                            (std::max<std::int64_t>(state_bytes(config), 8) + 4);
  if (pin && room < 2) {
    impossible(
        "global_acc {} is impossible: {} outputs need more than the {} MiB that a workspace may "
        "have; use none",
        to_string(*pin), volume(phase.nest.kept), most_workspace_bytes >> 20);
  }
  const auto wanted = std::max<std::int64_t>({for_speed, for_accuracy, for_limit, pin ? 2 : 1});
  phase.splits = std::max<std::int64_t>(
      std::min({wanted, room, most_splits, most_workers / config.group_size}), 1);
  if (phase.splits == 1) {
    phase.reasons.emplace_back("one group for each output: outputs are many, or quick to fold");
  } else if (!pin) {
    phase.reasons.emplace_back(for_accuracy > for_speed
                                   ? "split: no work-item may round too many times"
                                   : "split: the outputs alone would not fill the device");
    const std::vector<Merge> merges = merges_of(config, request);
    const bool many = phase.splits * phase.block_outputs > request.policy.most_ordered_states;
    const Merge& merge = many ? merges.back() : merges.front();
    set_merge(config, merge.how);
    phase.reasons.push_back(merge.reason);
  }
}

void choose_groups(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  phase.groups = blocks_of(phase);
  if (phase.splits > 1 || request.target.loop_limit > 0) return;
  // Groups that need not merge are cheap, and a GPU balances many short groups best.
  if (!request.target.cpu) config.threads_per_eu = request.pins.threads_per_eu.value_or(4096);
  phase.groups = std::min(phase.groups, grid_size(config, request.target));
}

Phase plan_first_pass(const Nest& nest, const KernelConfig& what, const Request& request) {
  Phase phase{.nest = nest, .config = what};
  KernelConfig& config = phase.config;
  size_for_axes(config, nest, request);
  choose_schedule(phase, request);
  choose_group(config, request);
  const std::int64_t steps = schedule_of(config).lay_out(phase, request);
  generalise_ranks(config, request);
  choose_splits(phase, request, steps);
  choose_groups(phase, request);
  check_choices(config, request.target);
  check_loop_limit(phase, request.target, volume(nest.reduced));
  return phase;
}

/// The first pass leaves a dense matrix of states: a row for each split, a column for each output.
Phase plan_second_pass(const Phase& first, const Request& request) {
  Phase phase{.nest = {.kept = first.nest.kept,
                       .dst_offsets = first.nest.dst_offsets,
                       .count = first.nest.count,
                       .results = first.nest.results},
              .config = second_pass_key(first.config, first.nest.kept.size(), request),
              .reasons = {"columns: the stored states form a row for each split"}};
  std::int64_t stride = 1;
  for (NestAxis& axis : phase.nest.kept) {
    axis.src_stride = std::exchange(stride, stride * axis.extent);
    axis.input_strides = {axis.src_stride};
    axis.more_input_strides = {};
  }
  phase.nest.reduced = {{.extent = first.splits, .src_stride = stride, .input_strides = {stride}}};
  schedule_of(phase.config).lay_out(phase, request);
  fit_loop_limit(phase, request.target, first.splits);
  choose_groups(phase, request);
  check_loop_limit(phase, request.target, first.splits);
  return phase;
}

}  // namespace

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const bool invariant = is_invariant(what, request);
  Plan result{
      {plan_first_pass(nest, what, invariant ? invariant_request(nest, what, request) : request)}};
  if (invariant && !request.pins.schedule)
    result.phases.front().reasons.front() = "schedule: by the length alone, whatever the batch";
  result.workspace_bytes = workspace_bytes(result.phases.front());
  if (result.phases.front().config.emit == Emit::states)
    result.phases.push_back(plan_second_pass(result.phases.front(),
                                             {request.target, {}, request.order, request.policy}));
  return result;
}

bool allow_one_item(const Pins& pins) {
  return pins.local_acc.value_or(1) == 1 &&
         pins.global_acc.value_or(GlobalAcc::none) == GlobalAcc::none;
}

std::int64_t blocks_within_runs(const Phase& phase) {
  const std::int64_t run = phase.nest.kept.front().extent;
  return volume(phase.nest.kept) / run * ceil_div(run, phase.block_outputs);
}

bool can_stack_rows(const Phase& phase) {
  const NestAxis& columns = phase.nest.kept.front();
  const NestAxis& rows = phase.nest.reduced.front();
  const std::size_t sources = sources_of(phase.config);
  return rows.src_stride == columns.extent && moves_together(columns, sources) &&
         moves_together(rows, sources);
}

}  // namespace clfold::dense
