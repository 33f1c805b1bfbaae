#include "plan/key_check.hpp"

#include <algorithm>
#include <bit>

#include "families/keys.hpp"
#include "operators/operators.hpp"
#include "operators/post_ops.hpp"
#include "operators/states.hpp"
#include "plan/key_names.hpp"
#include "refuse.hpp"
#include "tensors/types.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

template <class Enum>
void check_follows(std::string_view field, Enum value, Enum expected) {
  if (value == expected) return;
  refuse("{} {} does not fit the rest of the key; use {}", field, to_string(value),
         to_string(expected));
}

void check_output(const KeyOutput& output, const KernelConfig& config, const Target& target) {
  if (output.alg.input_count() + (config.masked ? 1 : 0) > config.src_types.size()) {
    refuse("{} takes {} inputs, but the key has {}", output.alg.name(), output.alg.input_count(),
           config.src_types.size());
  }
  if (!target.f64 && kind_of(output.alg) == OperatorKind::binning)
    unsupported("the edges of a histogram need cl_khr_fp64, which this device lacks");
  if (!target.f64 && ranking_of(output.alg) == Ranking::quantile)
    unsupported(
        "the rank of a quantile needs cl_khr_fp64, which this device lacks; median does not");
  if (!target.f64 && std::ranges::count(fed_types(output, config), Type::f64) > 0)
    unsupported("the map '{}' is computed in f64, which needs cl_khr_fp64, which this device lacks",
                output.alg.map());
  if (!target.f64 && part_of(output.dst_type) == Type::f64) {
    unsupported(
        "dst type f64 needs cl_khr_fp64, which this device lacks; set the dst type to f32, "
        "and {} of {} works to f32",
        output.alg.name(), to_string(config.src_types.front()));
  }
  const Target sizes{.cpu = target.cpu && !has_records(config), .f64 = target.f64};
  check_follows("acc_type", output.acc_type,
                accumulator_type(output.alg, config.src_types, output.dst_type, sizes));
}

void check_results(const KernelConfig& config, const Target& target) {
  const std::vector<KeyPostOp> post_ops = all_post_ops(config);
  if (config.result_rank != 0 || config.blocked_dst || config.partial ||
      has_several_values(config) || !post_ops.empty())
    check_range("result_rank", config.result_rank, 16, false, " with blocks or post-ops");
  if (post_ops.size() > max_post_ops)
    refuse("the key has {} post-ops; the limit is {}", post_ops.size(), max_post_ops);
  for (const KeyPostOp& post_op : post_ops) {
    if (info(post_op.alg).binary != post_op.tensor_type.has_value())
      refuse("the post-op {} does not fit its tensor_type", to_string(post_op.alg));
    if (post_op.tensor_type == Type::f64 && !target.f64)
      unsupported("a post-op's f64 tensor needs cl_khr_fp64, which this device lacks");
  }
  if (config.post_type != Type::f64 || !target.f64)
    check_follows("post_type", config.post_type, Type::f32);
}

/// Refuses a computation whose bits can depend on the order or the device.
void check_reproducible(const KernelConfig& config) {
  for (const KeyOutput& output : config.outputs) {
    const auto refuse_order = [&](std::string_view why) {
      refuse("order reproducible is impossible for {}: {}; use deterministic", output.alg.name(),
             why);
    };
    if (rounds(output, config))
      refuse_order(
          output.alg.built_in()
              ? "it rounds, and has no form that does not"
              : "its state is not plainly made of integers, and its MERGE is not sum, min or max");
    if (!output.post_ops.empty()) refuse_order("post-ops round differently from device to device");
    if (OperatorFile::of(output.alg).uses_power && config.power != Power::one &&
        config.power != Power::two)
      refuse_order("p is neither 1 nor 2");
    const bool of_integers = kind_of(output.alg) != OperatorKind::arithmetic &&
                             !is_float(fed_types(output, config).front());
    if (is_binned(output, config) && of_integers && output.acc_type != Type::f64)
      unsupported("a reproducible {} of integers needs cl_khr_fp64, which this device lacks",
                  output.alg.name());
  }
}

std::vector<std::string_view> names_of(const std::vector<Schedule>& schedules) {
  return transformed(schedules, [](Schedule each) { return to_string(each); });
}

void check_schedule(const KernelConfig& config, const Target& target) {
  const ScheduleRow& schedule = info(config.schedule);
  const Work work = work_of(config);
  const bool folds_first = work == Work::applies && schedule.family->work == Work::folds;
  if (!schedule.takes(config.grouping) ||
      (schedule.family->work != work && !folds_first && !schedule.reads_records))
    check_pinnable(config.schedule, config);
  if (!schedule.runs_on(target)) {
    const std::vector<std::string_view> names = names_of(pinnable(config.grouping, work, &target));
    impossible("schedule {} is impossible on target {}; use {} or {}{}", schedule.name, target.name,
               fmt::join(names.begin(), names.end() - 1, ", "), names.back(),
               target.cpu ? ", or target generic-gpu" : "");
  }
  family_of(config).check(config);
  if (config.preload && (!schedule.preloads || config.grouping == Grouping::segments))
    impossible("preload is impossible here; it is for a GPU's gathers, and for keys that it sorts");
  const std::string_view obstacle = atomic_obstacle(config, target);
  if (config.global_acc == GlobalAcc::atomic && !obstacle.empty()) {
    impossible("global_acc atomic is impossible: {}; use {}two_pass", obstacle,
               config.grouping == Grouping::axes ? "ordered or " : "");
  }
}

void check_sizes(const KernelConfig& config, const Target& target) {
  const ScheduleRow& schedule = info(config.schedule);
  if (config.index_bits != 32 && config.index_bits != 64)
    impossible("index_bits {} is impossible; use 32 or 64", config.index_bits);
  check_range("group_size", config.group_size, std::min(target.max_group_size, 1024), true,
              " on this target");
  check_range("subgroup_size", config.subgroup_size,
              std::min(target.subgroup_size, config.group_size), true,
              " for this target and group_size");
  const int widest = schedule.devices == ScheduleRow::cpus ? 64 : 16 / element_bytes(config);
  check_range("vect_size", config.vect_size, config.load == Load::states ? 1 : widest, true,
              " for this schedule and type");
  if (schedule.check != nullptr) schedule.check(config);
  check_range("full_unroll_factor", config.full_unroll_factor, 32, false, "");
  check_range("tail_unroll_factor", config.tail_unroll_factor, 16, false, "");
  check_range("local_acc", config.local_acc,
              schedule.local_acc == ScheduleRow::one ? 1 : config.group_size,
              schedule.local_acc == ScheduleRow::power_of_two, " for this schedule and group_size");
  check_range("threads_per_eu", config.threads_per_eu, 65536, false, "");
  if (local_bytes(config) > target.local_memory_bytes) {
    impossible(
        "schedule {} with group_size {}, vect_size {} and full_unroll_factor {} needs {} bytes "
        "of local memory, but the target has {}; lower one of them",
        schedule.name, config.group_size, config.vect_size, config.full_unroll_factor,
        local_bytes(config), target.local_memory_bytes);
  }
}

}  // namespace

void check_range(std::string_view field, int value, int most, bool power_of_two,
                 std::string_view why) {
  if (value >= 1 && value <= most &&
      (!power_of_two || std::has_single_bit(static_cast<unsigned>(value)))) {
    return;
  }
  if (most == 1) impossible("{} {} is impossible{}; use 1", field, value, why);
  impossible("{} {} is impossible{}; use {} from 1 to {}", field, value, why,
             power_of_two ? "a power of two" : "a number", most);
}

void check_computation(const KernelConfig& config, const Target& target) {
  check_range("the number of inputs", static_cast<int>(config.src_types.size()),
              static_cast<int>(max_sources) + (config.masked ? 1 : 0), false, "");
  check_range("the number of outputs", static_cast<int>(config.outputs.size()), max_outputs, false,
              "");
  if (!target.f64 && std::ranges::count(config.src_types, Type::f64, part_of) > 0) {
    unsupported("src type f64 needs cl_khr_fp64, which this device lacks; convert the data to f32");
  }
  for (const KeyOutput& output : config.outputs) check_output(output, config, target);
  if ((kind_of(config.outputs.front().alg) == OperatorKind::binning) !=
      (config.grouping == Grouping::values))
    refuse("grouping {} does not fit alg {}", to_string(config.grouping),
           config.outputs.front().alg.name());
  check_states(config);
  check_results(config, target);
  if (config.reproducible) check_reproducible(config);
  check_follows("secondary_alg", config.secondary_alg, plain_merge(config));
  if (any_operator(config, &OperatorFile::uses_power) == (config.power == Power::none)) {
    refuse("power {} does not fit alg {}; norms, and only norms, have one", to_string(config.power),
           config.outputs.front().alg.name());
  }
  if (config.skip_nan && std::ranges::none_of(config.src_types, is_float)) {
    refuse("skip_nan does not fit src_type {}, which has no NaN",
           to_string(config.src_types.front()));
  }
}

void check_choices(const KernelConfig& config, const Target& target) {
  check_follows("emit", config.emit, emit_of(config));
  check_range("kept_rank", config.kept_rank, max_rank, false, "");
  check_range("reduced_rank", config.reduced_rank, max_rank, false, "");
  check_schedule(config, target);
  check_sizes(config, target);
}

void check_pinnable(Schedule schedule, const KernelConfig& what) {
  const std::vector<Schedule> all = pinnable(what.grouping, work_of(what), nullptr);
  if (std::ranges::count(all, schedule) > 0) return;
  constexpr std::array nouns{"reduction", "selection", "result for each element"};
  impossible("schedule {} is impossible for a {} by {}; use one of: {}", to_string(schedule),
             nouns.at(static_cast<std::size_t>(work_of(what))), to_string(what.grouping),
             fmt::join(names_of(all), ", "));
}

Emit emit_of(const KernelConfig& config) {
  if (family_of(config).work == Work::applies) return Emit::results;
  const bool leaves_states =
      config.global_acc == GlobalAcc::two_pass || info(config.schedule).leaves_states;
  return leaves_states ? Emit::states : Emit::results;
}

std::string_view atomic_obstacle(const KernelConfig& config, const Target& target) {
  if (config.grouping == Grouping::values)
    return target.atomics64 ? "" : "the device has no 64-bit atomics";
  if (config.secondary_alg == SecondaryAlg::none) return "this state merges by no plain operation";
  if (!target.atomics64) return "the device has no 64-bit atomics";
  if (is_float(field_type(config)) && !target.f64) return "cells are f64, which the device lacks";
  return {};
}

bool has_unaligned_twin(const KernelConfig& config) {
  return config.load == Load::aligned && config.vect_size > 1 && config.src_types.size() == 1 &&
         config.grouping != Grouping::tensors;
}

KernelConfig source_key(KernelConfig config) {
  config.local_acc = 1;
  config.threads_per_eu = 1;
  return config;
}

}  // namespace clfold
