#include "families/ragged.hpp"

#include <algorithm>

#include "families/loop_limit.hpp"
#include "operators/operators.hpp"
#include "operators/parameters.hpp"
#include "plan/key_names.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

namespace clfold {

std::int64_t columns_of(const Nest& nest) { return volume(nest.kept) / nest.kept.back().extent; }

KernelConfig sized_key(const KernelConfig& what, Nest nest, const Request& request) {
  const std::int64_t steps = nest.reduced.front().extent + nest.kept.back().extent;
  nest.reduced.front().extent = nest.source_rows;
  return sized_key(what, nest.kept.size(), choose_index_bits(nest, request.pins, steps), request);
}

KernelConfig ragged_key(KernelConfig config, bool vectors, const Request& request) {
  choose_group(config, request);
  set_loads(config, request, vectors ? info(config.schedule).widest_vector(config, request) : 1);
  while (!request.pins.full_unroll_factor && config.full_unroll_factor > 1 &&
         local_bytes(config) > request.target.local_memory_bytes)
    config.full_unroll_factor /= 2;
  check_choices(config, request.target);
  return config;
}

KernelConfig finishing_key(KernelConfig main, Schedule schedule, const Request& request) {
  // The launch reads no list, so one kernel serves lists of every kind and type.
  main.schedule = schedule;
  main.grouping = info(schedule).takes(Grouping::keys) ? Grouping::keys : Grouping::segments;
  main.segments_type = main.entries_type = Type::s32;
  main.missing_keys = main.weighted = false;
  return key_for_states(main, request);
}

bool uses_atomic_bins(const KernelConfig& what, const Request& request) {
  const Pins& pins = request.pins;
  if (what.grouping != Grouping::keys) return false;
  const bool must_keep_order = is_fixed(request.order) && rounds(what);
  if (!pins.schedule && !pins.global_acc)
    return !request.target.cpu && !must_keep_order && atomic_obstacle(what, request.target).empty();
  const bool pinned =
      pins.schedule ? info(*pins.schedule).leaves_states : pins.global_acc == GlobalAcc::atomic;
  if (pinned && must_keep_order)
    impossible(
        "atomics are impossible with order deterministic; leave schedule and global_acc out");
  return pinned;
}

std::int64_t column_blocks(const Phase& phase) {
  return ceil_div(columns_of(phase.nest), phase.block_outputs);
}

void check_ragged(const KernelConfig& config, GlobalAcc merge) {
  const ScheduleRow& schedule = info(config.schedule);
  check_list_type("segments", config.segments_type);
  check_list_type("indices or keys", config.entries_type);
  if (schedule.role != ScheduleRow::folds) merge = GlobalAcc::none;
  if (config.global_acc != merge) {
    impossible("global_acc {} is impossible with schedule {}; use {}", to_string(config.global_acc),
               schedule.name, to_string(merge));
  }
  if ((config.load == Load::states) != (schedule.role == ScheduleRow::finishes))
    impossible("load {} is impossible with schedule {}", to_string(config.load), schedule.name);
  check_range("reduced_rank", config.reduced_rank, 1, false, " for ragged data");
  if (merge != GlobalAcc::two_pass)
    check_range("vect_size", config.vect_size, 1, false, " for keys");
}

void lay_out_lines(Phase& phase, const Request& request) {
  KernelConfig& config = phase.config;
  const std::int64_t vectors = columns_of(phase.nest) / config.vect_size;
  const int lanes = power_of_two(2 * vectors - 1, config.subgroup_size);
  config.local_acc = request.pins.local_acc.value_or(config.group_size / lanes);
  if (config.local_acc * config.subgroup_size < config.group_size) {
    impossible("local_acc {} is impossible: a line has a sub-group's lanes at most; use {} or more",
               config.local_acc, config.group_size / config.subgroup_size);
  }
  phase.block_outputs = std::int64_t{config.group_size} / config.local_acc * config.vect_size;
}

void fill_device(Phase& phase, const Request& request, std::int64_t steps,
                 std::int64_t worthwhile) {
  const KernelConfig& key = phase.config;
  // A step through ragged data loops as much as three elements of an axis do.
  const std::int64_t elements = 3 * std::min<std::int64_t>(steps, INT64_MAX / 4);
  const std::int64_t for_limit = fit_loop_limit(phase, request.target, elements);
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  // Kernels count a split's steps in 32 bits, and a work-item's steps must suit its cascade.
  const std::int64_t needed =
      std::max(worthwhile / (rounds(key) ? 16384 : 1 << 20), steps >> 30) + 1;
  const std::int64_t wanted = std::min(worthwhile, grid_size(key, request.target) / phase.groups);
  phase.splits = std::min(std::max({wanted, needed, for_limit}), most_splits);
  check_loop_limit(phase, request.target, elements);
}

std::size_t workspace_part(const Nest& nest, std::int64_t count, std::int64_t bytes_each) {
  if (count > (std::int64_t{1} << 62) / bytes_each)
    refuse("{} outputs are too many: the workspace's size overflows 63 bits", volume(nest.kept));
  return static_cast<std::size_t>(count * bytes_each);
}

Lists callers_lists(const KernelConfig& main) {
  std::size_t input = main.src_types.size();
  Lists lists{{{}, {}, {Binding::status}}};
  if (main.grouping != Grouping::keys) lists[0] = {Binding::input, input++};
  if (main.grouping != Grouping::segments) lists[1] = {Binding::input, input};
  return lists;
}

std::vector<Argument> list_arguments(const Lists& lists) {
  return {{"const global segment_t *", "offsets", lists[0]},
          {"const global entry_t *", "entries", lists[1]},
          {"global uint *", "status", lists[2]}};
}

std::vector<Argument> ragged_arguments(const Plan& plan, const Phase& phase, const Lists& lists) {
  std::vector<Argument> all = usual_arguments(plan, phase);
  std::ranges::move(list_arguments(lists), std::inserter(all, all.end() - 1));
  return all;
}

void add_ragged_fields(Struct& launch, const Phase& phase, std::int64_t columns) {
  launch.indices(
      {{"rows", phase.nest.reduced.front().extent}, {"source_rows", phase.nest.source_rows}},
      "to walk, and in the source; they differ for gathers");
  launch.indices(
      {{"columns", columns}, {"block_outputs", phase.block_outputs}, {"blocks", blocks_of(phase)}},
      "a group takes one block of columns at a time");
  launch.indices({{"local_acc", phase.config.local_acc}}, "the lines of work-items in a group");
  add_step_fields(launch, phase);
}

void add_missing_key(Struct& launch, const Phase& phase, const Parameters* parameters) {
  if (!phase.config.missing_keys) return;
  launch.longs({{"missing_key", parameters != nullptr ? *parameters->desc().keys->missing : 0}});
}

Prelude list_constants(const KernelConfig& config) {
  // Wide enough to compare with an index, so that a negative value is a large one.
  const auto as_unsigned = [&](Type list) {
    return size_of(list) == 8 || config.index_bits == 64 ? "ulong" : "uint";
  };
  return Prelude()
      .type("segment_t", info(config.segments_type).storage)
      .type("usegment_t", as_unsigned(config.segments_type))
      .type("entry_t", info(config.entries_type).storage)
      .type("uentry_t", as_unsigned(config.entries_type))
      .define("ENTRY_LIST", config.grouping == Grouping::keys ? 2 : 1)
      .flag("MISSING_KEYS", config.missing_keys)
      .flag("BY_KEYS", config.grouping == Grouping::keys)
      .flag("ABSORBS", any_operator(config, &OperatorFile::absorbs))
      .flag("USES_INDEX", any_operator(config, &OperatorFile::uses_index))
      .flag("USES_COUNT", uses_count(config));
}

void start_ragged(KernelWriter& writer, const Prelude& constants) {
  writer.add_reducer(constants);
  writer.add_all({"ragged/status.cl", "ragged/lists.cl"});
}

std::string finish_ragged(KernelWriter& writer) {
  writer.add("ragged/blocks.cl");
  return "  local scratch_t scratch;\n" + sink_and_source(writer.config) +
         "  const lists_t lists = {offsets + offsets_offset, entries + entries_offset,\n"
         "                         status + status_offset};\n"
         "  fold_blocks(source, sink, &launch, lists, &scratch);\n";
}

}  // namespace clfold
