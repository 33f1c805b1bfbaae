#include "key_check.hpp"

#include <algorithm>
#include <bit>

#include "key_names.hpp"
#include "operators.hpp"
#include "refuse.hpp"
#include "schedules.hpp"
#include "states.hpp"
#include "types.hpp"

namespace clfold {
namespace {

void check_range(std::string_view field, int value, int most, bool power_of_two,
                 std::string_view why) {
  if (value >= 1 && value <= most &&
      (!power_of_two || std::has_single_bit(static_cast<unsigned>(value)))) {
    return;
  }
  if (most == 1) refuse("{} {} is impossible{}; use 1", field, value, why);
  refuse("{} {} is impossible{}; use {} from 1 to {}", field, value, why,
         power_of_two ? "a power of two" : "a number", most);
}

template <class Enum>
void check_follows(std::string_view field, Enum value, Enum expected) {
  if (value == expected) return;
  refuse("{} {} does not fit the rest of the key; use {}", field, to_string(value),
         to_string(expected));
}

void check_output(const KeyOutput& output, const KernelConfig& config, const Target& target) {
  if (output.alg.input_count() > config.src_types.size()) {
    refuse("{} takes {} inputs, but the key has {}", output.alg.name(), output.alg.input_count(),
           config.src_types.size());
  }
  if (!target.f64 && output.dst_type == Type::f64) {
    unsupported(
        "dst type f64 needs cl_khr_fp64, which this device lacks; set the dst type to f32, "
        "and {} of {} works to f32",
        output.alg.name(), to_string(config.src_types.front()));
  }
  check_follows("acc_type", output.acc_type,
                accumulator_type(output.alg, config.src_types, output.dst_type, target));
}

void check_what(const KernelConfig& config, const Target& target) {
  check_range("the number of inputs", static_cast<int>(config.src_types.size()), max_inputs, false,
              "");
  check_range("the number of outputs", static_cast<int>(config.outputs.size()), max_outputs, false,
              "");
  if (!target.f64 && std::ranges::count(config.src_types, Type::f64) > 0) {
    unsupported("src type f64 needs cl_khr_fp64, which this device lacks; convert the data to f32");
  }
  for (const KeyOutput& output : config.outputs) check_output(output, config, target);
  check_states(config);
  check_follows("secondary_alg", config.secondary_alg, plain_merge(config));
  check_follows("emit", config.emit,
                config.global_acc == GlobalAcc::two_pass ? Emit::states : Emit::results);
  if (takes_power(config) == (config.power == Power::none)) {
    refuse("power {} does not fit alg {}; norms, and only norms, have one", to_string(config.power),
           config.outputs.front().alg.name());
  }
  if (config.skip_nan && std::ranges::none_of(config.src_types, is_float)) {
    refuse("skip_nan does not fit src_type {}, which has no NaN",
           to_string(config.src_types.front()));
  }
  check_range("kept_rank", config.kept_rank, max_rank, false, "");
  check_range("reduced_rank", config.reduced_rank, max_rank, false, "");
}

void check_schedule(const KernelConfig& config, const Target& target) {
  const ScheduleRow& schedule = info(config.schedule);
  if (schedule.cpu != target.cpu) {
    refuse("schedule {} is impossible on target {}; use {}", schedule.name, target.name,
           target.cpu ? "rows_cpu, short_rows_cpu or columns_cpu, or target generic-gpu"
                      : "rows, short_rows, columns or short_columns");
  }
  if (config.load == Load::states && !(schedule.columns && schedule.splits)) {
    refuse("load states is impossible with schedule {}; use columns or columns_cpu", schedule.name);
  }
  if (!schedule.splits && config.global_acc != GlobalAcc::none) {
    refuse("global_acc {} is impossible with schedule {}, whose groups share no output; use none",
           to_string(config.global_acc), schedule.name);
  }
  const std::string_view obstacle = atomic_obstacle(config, target);
  if (config.global_acc == GlobalAcc::atomic && !obstacle.empty()) {
    refuse("global_acc atomic is impossible: {}; use ordered or two_pass", obstacle);
  }
}

void check_sizes(const KernelConfig& config, const Target& target) {
  const ScheduleRow& schedule = info(config.schedule);
  if (config.index_bits != 32 && config.index_bits != 64) {
    refuse("index_bits {} is impossible; use 32 or 64", config.index_bits);
  }
  check_range("group_size", config.group_size, std::min(target.max_group_size, 1024), true,
              " on this target");
  check_range("subgroup_size", config.subgroup_size,
              std::min(target.subgroup_size, config.group_size), true,
              " for this target and group_size");
  // A lane folds the totals of several sub-groups in one chain of roundings.
  if (config.schedule == Schedule::rows &&
      config.group_size > 64 * config.subgroup_size * config.subgroup_size) {
    refuse(
        "subgroup_size {} is impossible with group_size {}, which it cannot fold accurately; use 4 "
        "or more",
        config.subgroup_size, config.group_size);
  }
  const int widest = schedule.cpu ? 64 : 16 / element_bytes(config);
  check_range("vect_size", config.vect_size, config.load == Load::states ? 1 : widest, true,
              " for this schedule and type");
  check_range("full_unroll_factor", config.full_unroll_factor, 32, false, "");
  check_range("tail_unroll_factor", config.tail_unroll_factor, 16, false, "");
  check_range("local_acc", config.local_acc, schedule.splits ? config.group_size : 1,
              config.schedule == Schedule::rows, " for this schedule and group_size");
  check_range("threads_per_eu", config.threads_per_eu, 65536, false, "");
  if (local_bytes(config) > target.local_memory_bytes) {
    refuse(
        "schedule {} with group_size {}, vect_size {} and full_unroll_factor {} needs {} bytes "
        "of local memory, but the target has {}; lower one of them",
        schedule.name, config.group_size, config.vect_size, config.full_unroll_factor,
        local_bytes(config), target.local_memory_bytes);
  }
}

}  // namespace

std::string_view atomic_obstacle(const KernelConfig& config, const Target& target) {
  if (config.secondary_alg == SecondaryAlg::none) return "this state merges by no plain operation";
  if (!target.atomics64) return "the device has no 64-bit atomics";
  if (is_float(field_type(config)) && !target.f64) return "cells are f64, which the device lacks";
  return {};
}

void check_key(const KernelConfig& config, const Target& target) {
  check_what(config, target);
  check_schedule(config, target);
  check_sizes(config, target);
}

bool has_unaligned_twin(const KernelConfig& config) {
  return config.load == Load::aligned && config.vect_size > 1 && config.src_types.size() == 1 &&
         config.schedule != Schedule::short_columns;
}

KernelConfig source_key(KernelConfig config) {
  config.local_acc = 1;
  config.threads_per_eu = 1;
  return config;
}

}  // namespace clfold
