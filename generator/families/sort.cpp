// The launches of ragged/sort.cl, and what they keep in the workspace.
#include "families/sort.hpp"

#include <algorithm>
#include <bit>

#include "families/loop_limit.hpp"
#include "plan/launch.hpp"

namespace clfold {
namespace {

enum class SortStep { count, add_up, move, find_offsets };

constexpr int launches_a_pass = 3;

/// The bits that a pass sorts by.
int digit_bits(const KernelConfig& config) { return config.group_size == 1 ? 8 : 4; }

/// The keys that a work-item takes at a time. An odd number keeps work-items in different banks.
int item_keys(const KernelConfig& config) { return config.group_size == 1 ? 4096 : 15; }

std::int64_t sort_bytes(const KernelConfig& config) {
  const std::int64_t digits = 1 << digit_bits(config);
  return config.group_size * (digits * 17 / 4 + 8 + std::int64_t{3} * item_keys(config)) +
         8 * digits;
}

int passes_of(const Phase& phase) {
  const auto bins = static_cast<std::uint64_t>(phase.nest.kept.back().extent);
  const auto bits = static_cast<int>(std::bit_width(phase.config.missing_keys ? bins : bins - 1));
  return std::max(static_cast<int>(ceil_div(bits, digit_bits(phase.config))), 1);
}

int sort_launches(const Phase& phase) { return launches_a_pass * passes_of(phase) + 1; }

SortStep sort_step(const Phase& phase, int launch) {
  return launch + 1 == sort_launches(phase) ? SortStep::find_offsets
                                            : static_cast<SortStep>(launch % launches_a_pass);
}

/// Places in the workspace, in units of the kernels' index_t.
struct SortLayout {
  std::array<std::int64_t, 2> pairs{};  ///< keys and then rows, which the passes write in turn
  std::int64_t counts = 0;
  std::int64_t offsets = 0;  ///< of the bins
  std::int64_t indices = 0;  ///< the sorted rows
  std::int64_t end = 0;
};

SortLayout layout_from(std::int64_t start, const Phase& sort) {
  const std::int64_t rows = sort.nest.source_rows;
  const int passes = passes_of(sort);
  SortLayout layout{.pairs = {start, start + (passes > 1 ? 2 * rows : 0)}};
  layout.counts = layout.pairs[1] + 2 * rows;
  layout.offsets = layout.counts + (sort.splits << digit_bits(sort.config));
  layout.indices = layout.pairs.at(static_cast<std::size_t>(passes - 1) % 2) + rows;
  layout.end = layout.offsets + sort.nest.kept.back().extent + 1;
  return layout;
}

SortLayout sort_layout(const Plan& plan) {
  const Phase& sort = plan.phases.front();
  const auto words = records_offset(plan) / (sort.config.index_bits / 8);
  return layout_from(words - layout_from(0, sort).end, sort);
}

}  // namespace

constexpr ScheduleRow sort_row{.id = Schedule::sort,
                               .name = "sort",
                               .role = ScheduleRow::prepares,
                               .groupings = by(Grouping::keys),
                               .devices = ScheduleRow::all,
                               .columns = true,
                               .local_bytes = sort_bytes,
                               .blocks = [](const Phase&) -> std::int64_t { return 1; }};

KernelConfig sorting_key(const KernelConfig& config, const Request& request) {
  return ragged_key({.schedule = Schedule::sort,
                     .index_bits = config.index_bits,
                     .grouping = Grouping::keys,
                     .entries_type = config.entries_type,
                     .missing_keys = config.missing_keys},
                    false, request.unpinned());
}

std::vector<Phase> plan_sort(const Nest& nest, const KernelConfig& sized, const Request& request) {
  constexpr std::array reasons{"sort: groups count their keys' digits", "sort: the counts add up",
                               "sort: the rows move by their digit",
                               "sort: each bin's rows are a segment"};
  Phase first{.nest = nest, .config = sorting_key(sized, request)};
  const std::int64_t steps = std::max(nest.reduced.front().extent, nest.kept.back().extent);
  fill_device(first, request, steps,
              steps / (std::int64_t{first.config.group_size} * item_keys(first.config)));
  std::vector<Phase> phases;
  for (int launch = 0; launch < sort_launches(first); ++launch) {
    const SortStep step = sort_step(first, launch);
    phases.emplace_back(first).reasons = {reasons.at(static_cast<std::size_t>(step))};
    if (step != SortStep::add_up) continue;
    phases.back().splits = 1;
    // It makes two plain turns for each count, where a step may take five.
    check_loop_limit(phases.back(), request.target, (first.splits << digit_bits(first.config)) / 2);
  }
  return phases;
}

std::size_t sort_workspace_bytes(const Phase& sort) {
  return static_cast<std::size_t>(layout_from(0, sort).end * (sort.config.index_bits / 8));
}

KernelConfig with_segment_lists(KernelConfig sized) {
  if (sized.grouping == Grouping::keys)
    sized.segments_type = sized.entries_type = sized.index_bits == 32 ? Type::s32 : Type::s64;
  sized.missing_keys = false;  // their rows are in no segment
  return sized;
}

Lists segment_lists(const Plan& plan, const Phase& phase) {
  if (phase.config.grouping != Grouping::keys) return callers_lists(main_phase(plan).config);
  const SortLayout layout = sort_layout(plan);
  const int index_bytes = phase.config.index_bits / 8;
  return {Binding{Binding::workspace, 0, layout.offsets, index_bytes},
          Binding{Binding::workspace, 0, layout.indices, index_bytes}, Binding()};
}

std::vector<Argument> sort_arguments(const Plan& plan, const Phase& phase) {
  const std::vector<Argument> lists = list_arguments(callers_lists(main_phase(plan).config));
  const Binding workspace{.kind = Binding::workspace, .unit = phase.config.index_bits / 8};
  return {lists[1], lists[2], {"global index_t *", "workspace", workspace}};
}

void sort_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                 Struct& launch) {
  const auto number = static_cast<int>(&phase - plan.phases.data());
  const int pass = std::min(number / launches_a_pass, passes_of(phase) - 1);
  const SortLayout layout = sort_layout(plan);
  launch.longs({{"from", layout.pairs.at(pass % 2 == 0 ? 1 : 0)},
                {"to", layout.pairs.at(pass % 2 == 0 ? 0 : 1)}},
               "in the workspace; each holds the keys, and then the rows' numbers");
  launch.longs({{"counts", layout.counts}, {"offsets", layout.offsets}}, "in the workspace");
  launch.indices({{"rows", phase.nest.source_rows},
                  {"bins", phase.nest.kept.back().extent},
                  {"splits", plan.phases.front().splits}});
  launch.indices({{"shift", pass * digit_bits(phase.config)}},
                 "of the digit; the first is read from the caller's keys");
  launch.indices({{"step", static_cast<int>(sort_step(phase, number)) + 1}}, "1 to 4");
  add_missing_key(launch, phase, parameters);
}

std::string write_sort(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  writer.add_prelude(list_constants(config)
                         .add_kernel(config)
                         .define("DIGIT_BITS", digit_bits(config))
                         .define("ITEM_KEYS", item_keys(config)));
  writer.add_launch_type();
  writer.add_all({"layers/matrix.cl", "ragged/status.cl", "ragged/sort.cl"});
  return "  local scratch_t scratch;\n"
         "  const buffers_t buffers = {entries + entries_offset, status + status_offset,\n"
         "                             workspace + workspace_offset};\n"
         "  sort_step(&launch, buffers, &scratch);\n";
}

}  // namespace clfold
