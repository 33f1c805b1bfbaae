// From a descriptor to phases: what is common to all schedules.
#include "planner.hpp"

#include <algorithm>
#include <array>

#include "descriptor.hpp"
#include "key_check.hpp"
#include "key_names.hpp"
#include "launch.hpp"
#include "layout.hpp"
#include "lists.hpp"
#include "nest.hpp"
#include "parameters.hpp"
#include "post_ops.hpp"
#include "ragged_planner.hpp"
#include "refuse.hpp"
#include "result_map.hpp"
#include "schedules.hpp"
#include "states.hpp"
#include "types.hpp"

namespace clfold {
namespace {

constexpr std::int64_t most_workers = 1 << 24;
constexpr std::int64_t most_workspace_bytes = 16 << 20;
/// What the three levels of layers/work_item.cl take with no chain of roundings longer than 32.
constexpr std::int64_t cascade_steps = std::int64_t{32} * 32 * 32;

std::pair<GlobalAcc, std::string_view> best_merge(const KernelConfig& config, const Target& target,
                                                  Order order) {
  if (!target.groups_synchronize) {
    return {GlobalAcc::two_pass, "two_pass: this target promises no ordering between groups"};
  }
  if (!atomic_obstacle(config, target).empty()) {
    return {GlobalAcc::ordered, "ordered: this state has no atomic form on this target"};
  }
  if (order == Order::deterministic && rounds(config)) {
    return {GlobalAcc::ordered, "ordered: the result must not depend on timing"};
  }
  return {GlobalAcc::atomic, "atomic: groups accumulate into cells, in one launch"};
}

/// As many as fill the grid once. If that leaves much of it idle, more make several fuller waves.
std::int64_t splits_for_speed(const Phase& phase, const Target& target, std::int64_t steps) {
  const std::int64_t least_steps = target.cpu ? 256 : 2;  // to pay for the merge
  const std::int64_t grid = grid_size(phase.config, target);
  const std::int64_t blocks = blocks_of(phase);
  std::int64_t splits = std::max<std::int64_t>(grid / blocks, 1);
  // A second wave need not be as full to beat a merge: on an H100, 320 blocks of f32 columns in a
  // grid of 264 run at 93% of the ceiling whole, and at 91% in two splits.
  const double enough = blocks > grid ? 0.6 : enough_occupancy;
  while (!target.cpu && occupancy(blocks * splits, grid) < enough &&
         steps / (splits + 1) >= 4 * least_steps)
    ++splits;
  return std::min(splits, steps / least_steps);
}

/// Decides how many groups share each output, and how they merge. `steps` is from lay_out.
void choose_splits(Phase& phase, const Request& request, Order order, std::int64_t steps) {
  KernelConfig& config = phase.config;
  const std::optional<GlobalAcc> pin = request.pins.global_acc;
  const std::int64_t for_accuracy = rounds(config) ? ceil_div(steps, cascade_steps) : 1;
  if (pin == GlobalAcc::none && for_accuracy > 1) {
    refuse(
        "global_acc none is impossible: one group cannot fold {} elements accurately; use "
        "atomic, ordered or two_pass",
        volume(phase.nest.reduced));
  }
  if (pin == GlobalAcc::atomic && order == Order::deterministic && rounds(config)) {
    refuse("global_acc atomic is impossible with order deterministic; use ordered or two_pass");
  }
  if (pin == GlobalAcc::none || !info(config.schedule).splits) return;

  const std::int64_t for_speed = splits_for_speed(phase, request.target, steps);
  const std::int64_t room = most_workspace_bytes / volume(phase.nest.kept) /
                            (std::max<std::int64_t>(state_bytes(config), 8) + 4);
  if (pin && room < 2) {
    refuse(
        "global_acc {} is impossible: {} outputs need more than the {} MiB that a workspace may "
        "have; use none",
        to_string(*pin), volume(phase.nest.kept), most_workspace_bytes >> 20);
  }
  const auto wanted = std::max<std::int64_t>({for_speed, for_accuracy, pin ? 2 : 1});
  phase.splits = std::max<std::int64_t>(
      std::min({wanted, room, most_splits, most_workers / config.group_size}), 1);
  if (phase.splits == 1) {
    phase.reasons.emplace_back("one group for each output: outputs are many, or quick to fold");
  } else if (!pin) {
    phase.reasons.emplace_back(for_accuracy > for_speed
                                   ? "split: no work-item may round too many times"
                                   : "split: the outputs alone would not fill the device");
    phase.reasons.push_back(choose_merge(config, request.target, order));
    if (can_hand_over(config) && phase.splits * phase.block_outputs > most_ordered_states) {
      set_merge(config, GlobalAcc::two_pass);
      phase.reasons.back() = "two_pass: the states are too many for one group to fold quickly";
    }
  }
}

Phase plan_phase(Nest nest, const KernelConfig& what, const Target& target, const Pins& pins,
                 Order order) {
  Phase phase{.nest = std::move(nest), .config = what};
  KernelConfig& config = phase.config;
  config.index_bits = choose_index_bits(phase.nest, pins, volume(phase.nest.reduced));
  config.padding_bits = phase.nest.padding_bits;
  // A kernel of reduced rank 1 takes the index to rise by ones.
  const std::int64_t index_step = phase.nest.reduced.front().index_stride;
  const bool uneven = (index_step < 0 || index_step > 1) && phase.nest.reduced.front().extent > 1;
  choose_ranks(config, phase.nest.kept.size(),
               std::max<std::size_t>(phase.nest.reduced.size(), uneven ? 2 : 1), pins);
  const auto [schedule, reason] = choose_schedule(phase, target, pins);
  config.schedule = schedule;
  phase.reasons.push_back(reason);
  choose_group(config, target, pins);

  const Request request{target, pins};
  const std::int64_t steps = info(schedule).lay_out(phase, request);
  generalise_if_scalar(config);
  choose_splits(phase, request, order, steps);
  // Groups that need not merge are cheap, and a GPU balances many short ones better than a few
  // long ones: on an H200, rows of 16 f32 take 69 us so, and 81 us with only the resident groups.
  if (phase.splits == 1 && !target.cpu) config.threads_per_eu = pins.threads_per_eu.value_or(4096);
  phase.groups = blocks_of(phase);
  if (phase.splits == 1) phase.groups = std::min(phase.groups, grid_size(config, target));
  check_key(config, target);
  return phase;
}

/// The first pass leaves a dense matrix of states: a row for each split, a column for each output.
Phase plan_second_pass(const Phase& first, KernelConfig what, const Target& target) {
  Nest nest{.kept = first.nest.kept,
            .dst_offsets = first.nest.dst_offsets,
            .count = first.nest.count,
            .results = first.nest.results};
  std::int64_t stride = 1;
  for (NestAxis& axis : nest.kept) {
    axis.src_stride = std::exchange(stride, stride * axis.extent);
    axis.input_strides = {axis.src_stride};
  }
  nest.reduced = {{.extent = first.splits, .src_stride = stride, .input_strides = {stride}}};
  what.load = Load::states;
  return plan_phase(std::move(nest), what, target,
                    {.index_bits = first.config.index_bits, .global_acc = GlobalAcc::none},
                    Order::any);
}

}  // namespace

KernelConfig computation(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts,
                         const Target& target) {
  KernelConfig config{.outputs = {}, .src_types = source_types(desc)};
  for (std::size_t i = 0; i < dsts.size(); ++i) {
    const Operator alg = desc.output(i).alg;
    config.outputs.push_back(
        {alg, accumulator_type(alg, config.src_types, dsts[i].type, target), dsts[i].type});
  }
  config.skip_nan = desc.skip_nan && std::ranges::any_of(config.src_types, is_float);
  config.reproducible = desc.order == Order::reproducible;
  config.secondary_alg = plain_merge(config);
  const Parameters parameters(desc);
  if (takes_power(config)) config.power = parameters.power();
  static_cast<void>(parameters.fit(config));
  config.load = target.cpu ? Load::unaligned : Load::aligned;
  config.result_rank = result_rank_of(desc, dsts);
  config.blocked_dst = std::ranges::any_of(dsts, is_blocked);
  add_post_ops(config, desc, target);
  config.grouping = grouping_of(desc);
  if (desc.segments) config.segments_type = desc.segments->type;
  if (desc.indices) config.entries_type = desc.indices->type;
  if (desc.keys) config.entries_type = desc.keys->type;
  return config;
}

int choose_index_bits(const Nest& nest, const Pins& pins, std::int64_t count) {
  std::array<std::int64_t, max_inputs + max_outputs> spans{};
  for (const auto* axes : {&nest.kept, &nest.reduced}) {
    for (const NestAxis& axis : *axes) {
      std::int64_t* span = spans.data();
      for (const std::int64_t stride : axis.input_strides)
        *span++ += (axis.extent - 1) * std::abs(stride);
      for (const std::int64_t stride : axis.dst_strides)
        *span++ += (axis.extent - 1) * std::abs(stride);
    }
  }
  const std::int64_t largest = std::max({std::ranges::max(spans), volume(nest.kept), count,
                                         nest.results ? nest.results->largest : 0,
                                         static_cast<std::int64_t>(nest.padding_bits)});
  if (largest <= largest_32_bit_index) return pins.index_bits.value_or(32);
  if (pins.index_bits == 32) {
    refuse(
        "index_bits 32 is impossible: this problem has offsets or counts of {}, and 32 bits "
        "serve up to {}; use 64",
        largest, largest_32_bit_index);
  }
  return pins.index_bits.value_or(64);
}

void choose_ranks(KernelConfig& config, std::size_t kept, std::size_t reduced, const Pins& pins) {
  if (kept == 1 && reduced == 1) {
    config.kept_rank = config.reduced_rank = 1;
  } else if (kept <= 4 && reduced <= 4 && config.index_bits == 32) {
    config.kept_rank = 4;
    config.reduced_rank = reduced == 1 ? 1 : 4;
  } else {
    config.kept_rank = config.reduced_rank = max_rank;
    config.index_bits = pins.index_bits.value_or(64);
  }
}

void generalise_if_scalar(KernelConfig& config) {
  const ScheduleRow& schedule = info(config.schedule);
  if (config.vect_size > 1 || !schedule.splits || schedule.cpu || config.load == Load::states)
    return;
  config.kept_rank = config.reduced_rank =
      config.index_bits == 32 && config.kept_rank <= 4 ? 4 : max_rank;
}

void choose_group(KernelConfig& config, const Target& target, const Pins& pins) {
  config.vect_size = config.full_unroll_factor = config.tail_unroll_factor = config.local_acc = 1;
  config.threads_per_eu = usual_threads_per_eu(config.schedule, target);
  for (const int size : group_sizes) {
    config.group_size = std::min(size, usual_group_size(config.schedule, target));
    config.subgroup_size = std::min(target.subgroup_size, config.group_size);
    if (local_bytes(config) <= target.local_memory_bytes) break;  // large states allow few
  }
  apply_pins(pins, config);
  config.subgroup_size =
      pins.subgroup_size.value_or(std::min(target.subgroup_size, config.group_size));
  set_merge(config, config.global_acc);
  check_key(config, target);
}

std::string_view choose_merge(KernelConfig& config, const Target& target, Order order) {
  const auto [merge, reason] = best_merge(config, target, order);
  set_merge(config, merge);
  return reason;
}

void set_merge(KernelConfig& config, GlobalAcc merge) {
  config.global_acc = merge;
  config.emit = emit_of(config);
}

bool can_hand_over(const KernelConfig& config) {
  return config.global_acc == GlobalAcc::ordered && has_all_column_forms(config) &&
         config.vect_size > 1;
}

Plan plan(const ReductionDesc& desc, const Target& target, const Pins& pins) {
  return plan(desc, destinations(desc), target, pins);
}

Plan plan(const ReductionDesc& desc, const std::vector<TensorDesc>& dsts, const Target& target,
          const Pins& pins) {
  KernelConfig what = computation(desc, dsts, target);
  Plan result;
  if (std::ranges::count(dsts.front().shape, 0) > 0) {
    // Nothing runs, but what is wrong for every other shape is wrong for this one too.
    what.schedule = target.cpu ? Schedule::rows_cpu : Schedule::rows;
    what.grouping = Grouping::axes;
    choose_group(what, target, is_ragged(desc) ? Pins() : pins);
    return result;
  }
  if (is_ragged(desc)) return plan_ragged(make_nest(desc, dsts), what, target, pins, desc.order);
  return plan_dense(make_nest(desc, dsts), what, target, pins, desc.order);
}

Plan plan_dense(Nest nest, const KernelConfig& what, const Target& target, const Pins& pins,
                Order order) {
  if (pins.schedule) check_pinned_job(*pins.schedule, Grouping::axes);
  Plan result;
  result.phases.push_back(plan_phase(std::move(nest), what, target, pins, order));
  result.workspace_bytes = workspace_bytes(result.phases.front());
  if (result.phases.front().config.emit == Emit::states) {
    result.phases.push_back(plan_second_pass(result.phases.front(), what, target));
  }
  return result;
}

}  // namespace clfold
