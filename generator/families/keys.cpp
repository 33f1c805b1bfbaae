#include "families/keys.hpp"

#include <algorithm>

#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "plan/key_check.hpp"
#include "plan/key_names.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "tensors/result_map.hpp"
#include "tensors/types.hpp"

namespace clfold {

void KeyList::add(KernelConfig config) {
  if (!if_possible([&] { check_choices(config, target); })) return;
  config = source_key(config);
  if (std::ranges::count(keys, config) == 0) keys.push_back(config);
  if (!has_unaligned_twin(config)) return;
  config.load = Load::unaligned;
  add(config);
}

int element_bytes(const KernelConfig& config) {
  return info(std::ranges::max(config.src_types, {}, size_of)).size;
}

std::size_t sources_of(const KernelConfig& config) {
  return config.load == Load::states ? 1 : config.src_types.size();
}

bool has_records(const KernelConfig& config) {
  return config.partial || info(config.schedule).reads_records;
}

bool folds_to_apply(const KernelConfig& config) {
  return applies(config) && family_of(config).work == Work::folds;
}

std::int64_t records_offset(const Plan& plan) {
  const Phase& last = plan.phases.back();
  const bool has_any = applies(last.config) && plan.phases.size() > 1;
  return static_cast<std::int64_t>(plan.workspace_bytes) -
         (has_any ? volume(last.nest.kept) * record_bytes(last.config) : 0);
}

std::int64_t local_bytes(const KernelConfig& config) {
  constexpr std::int64_t flags_and_padding = 64;
  const auto own_bytes = info(config.schedule).local_bytes;
  return (own_bytes != nullptr ? own_bytes(config) : 0) + flags_and_padding;
}

std::int64_t matrix_bytes(const KernelConfig& config) {
  return state_bytes(config) * (config.group_size + config.group_size / 16);
}

std::int64_t grid_size(const KernelConfig& config, const Target& target) {
  const std::int64_t work_items =
      std::int64_t{target.compute_units} * config.threads_per_eu * config.subgroup_size;
  return std::max<std::int64_t>(work_items / config.group_size, 1);
}

int resident_groups(const KernelConfig& config, const Target& target) {
  const std::optional<int> items = info(config.schedule).resident_items(config, policy_for(target));
  return config.group_size >= 64 ? items.value_or(0) / config.group_size : 0;
}

int choose_index_bits(const Nest& nest, const Pins& pins, std::int64_t count) {
  std::array<std::int64_t, most_inputs + max_outputs> spans{};
  for (const auto* axes : {&nest.kept, &nest.reduced}) {
    for (const NestAxis& axis : *axes) {
      std::int64_t* span = spans.data();
      for (const std::int64_t stride : all_input_strides(axis))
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
    impossible(
        "index_bits 32 is impossible: this problem has offsets or counts of {}, and 32 bits "
        "serve up to {}; use 64",
        largest, largest_32_bit_index);
  }
  return pins.index_bits.value_or(64);
}

void choose_ranks(KernelConfig& config, std::size_t kept, std::size_t reduced,
                  const Request& request) {
  if (kept == 1 && reduced == 1) {
    config.kept_rank = config.reduced_rank = 1;
  } else if (request.policy.even_ranks != 0) {
    config.kept_rank = static_cast<int>(kept + kept % 2);
    config.reduced_rank = reduced == 1 ? 1 : static_cast<int>(reduced + reduced % 2);
  } else if (kept <= 4 && reduced <= 4 && config.index_bits == 32) {
    config.kept_rank = 4;
    config.reduced_rank = reduced == 1 ? 1 : 4;
  } else {
    config.kept_rank = config.reduced_rank = max_rank;
    config.index_bits = request.pins.index_bits.value_or(64);
  }
}

KernelConfig sized_key(KernelConfig what, std::size_t kept, int index_bits,
                       const Request& request) {
  what.index_bits = request.pins.index_bits.value_or(index_bits);
  choose_ranks(what, kept, 1, request);
  what.reduced_rank = 1;
  return what;
}

std::vector<KernelConfig> sized_keys(const KernelConfig& what, const Bounds& bounds,
                                     const Request& request) {
  std::vector<KernelConfig> all;
  for (std::size_t kept = 1; kept <= bounds.kept_rank; ++kept) {
    for (const int index_bits : {32, 64}) all.push_back(sized_key(what, kept, index_bits, request));
  }
  return all;
}

int usual_group_size(const ScheduleRow& schedule, const Request& request) {
  const int most = std::min(request.policy.*schedule.group_size, request.target.max_group_size);
  return *std::find_if(group_sizes.begin(), group_sizes.end() - 1,
                       [&](int size) { return size <= most; });
}

void choose_group(KernelConfig& config, const Request& request) {
  const Target& target = request.target;
  const ScheduleRow& schedule = info(config.schedule);
  config.vect_size = config.full_unroll_factor = config.tail_unroll_factor = config.local_acc = 1;
  config.threads_per_eu = request.policy.*schedule.threads_per_eu;
  for (const int size : group_sizes) {
    config.group_size = std::min(size, usual_group_size(schedule, request));
    config.subgroup_size = std::min(target.subgroup_size, config.group_size);
    if (local_bytes(config) <= target.local_memory_bytes) break;  // large states need small groups
  }
  apply_pins(request.pins, config);
  config.subgroup_size =
      request.pins.subgroup_size.value_or(std::min(target.subgroup_size, config.group_size));
  set_merge(config, config.global_acc);
  check_choices(config, target);
}

void set_loads(KernelConfig& config, const Request& request, int vect_size) {
  const Pins& pins = request.pins;
  config.vect_size = pins.vect_size.value_or(vect_size);
  const Unroll unroll = info(config.schedule).unroll(config, request.policy);
  config.full_unroll_factor = pins.full_unroll_factor.value_or(unroll.full);
  config.tail_unroll_factor = pins.tail_unroll_factor.value_or(unroll.tail);
}

void set_merge(KernelConfig& config, GlobalAcc merge) {
  config.global_acc = merge;
  config.emit = emit_of(config);
}

KernelConfig key_for_states(KernelConfig config, const Request& request) {
  config.load = Load::states;
  config.global_acc = GlobalAcc::none;
  config.preload = false;
  choose_group(config, request.unpinned());
  set_loads(config, request.unpinned(), 1);
  return config;
}

int widest_gpu_vector(const KernelConfig& config, const Request& /*request*/) {
  constexpr int vector_bytes = 16;
  return config.load == Load::states ? 1 : vector_bytes / element_bytes(config);
}

Unroll usual_unroll(const KernelConfig& config, const Policy& /*policy*/) {
  return {sources_of(config) > 1 || config.vect_size > 1 ? 4 : 8, 4};
}

/// Only narrow states take the policy's number. Wide states would spill out of their registers.
std::optional<int> usual_resident_items(const KernelConfig& config, const Policy& policy) {
  const bool narrow = config.secondary_alg != SecondaryAlg::none && config.vect_size < 16;
  return narrow ? policy.resident_items : 0;
}

std::int64_t even_blocks(const Phase& phase) {
  return ceil_div(volume(phase.nest.kept), phase.block_outputs);
}

void check_lanes(const KernelConfig& config, int most) {
  if (config.group_size <= most * config.subgroup_size) return;
  impossible(
      "subgroup_size {} is impossible with group_size {}, which it cannot fold accurately; use "
      "more lanes",
      config.subgroup_size, config.group_size);
}

bool has_many_loads(const KernelConfig& config, const Policy& policy) {
  return std::cmp_greater(sources_of(config),
                          config.vect_size > 4 ? policy.narrow_inputs_at_full_unroll : 2);
}

bool copies_to_stage(const KernelConfig& config) {
  return config.load != Load::states &&
         (config.src_types.size() > 1 || config.src_types[0] == Type::f16 ||
          info(config.schedule).transposes);
}

std::int64_t strip_columns(const KernelConfig& config) {
  constexpr std::int64_t strip_bytes = 16384;  // half of a first-level cache
  return std::max<std::int64_t>(strip_bytes / state_bytes(config) / cpu_lanes, 1) * cpu_lanes;
}

}  // namespace clfold
