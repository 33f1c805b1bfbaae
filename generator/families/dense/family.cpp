// The dense family's table of schedules, its workspace, and its kernels' arguments.
#include <algorithm>

#include "families/dense/dense.hpp"
#include "transformed.hpp"

namespace clfold::dense {

extern const DenseSchedule short_rows_schedule, short_columns_schedule, columns_schedule,
    rows_schedule, columns_cpu_schedule, short_rows_cpu_schedule, rows_cpu_schedule;

namespace {

constexpr std::array dense_table{
    &short_rows_schedule,  &short_columns_schedule,  &columns_schedule, &rows_schedule,
    &columns_cpu_schedule, &short_rows_cpu_schedule, &rows_cpu_schedule};

bool takes(const Nest& /*nest*/, const KernelConfig& what, const Request& /*request*/) {
  return what.grouping == Grouping::axes && what.load != Load::states;
}

void check_dense(const KernelConfig& config) {
  const DenseSchedule& schedule = schedule_of(config);
  if (config.load == Load::states && !(schedule.row.columns && schedule.splits))
    impossible("load states is impossible with schedule {}; use columns or columns_cpu",
               schedule.row.name);
  if (!schedule.splits && config.global_acc != GlobalAcc::none) {
    impossible(
        "global_acc {} is impossible with schedule {}, whose groups share no output; use none",
        to_string(config.global_acc), schedule.row.name);
  }
}

/// Whether all groups of an output accumulate into the same cells. They do not if the state is f64
/// and rounds: the cells are no more precise than that, so each takes only a few additions.
bool has_one_slot(const KernelConfig& config) {
  return config.global_acc == GlobalAcc::atomic &&
         (!rounds(config) || field_type(config) != Type::f64);
}

/// The states that each output has in the workspace.
std::int64_t slots_of(const Phase& phase) {
  constexpr std::int64_t additions_a_cell = 32;
  if (has_one_slot(phase.config)) return 1;
  const bool atomic = phase.config.global_acc == GlobalAcc::atomic;
  return atomic ? ceil_div(phase.splits, additions_a_cell) : phase.splits;
}

/// The words that start the workspace: a ticket for each block, and padding to align the cells.
std::int64_t tickets_of(const Phase& phase) {
  return phase.config.global_acc == GlobalAcc::two_pass ? 0 : round_up(blocks_of(phase), 2);
}

/// NVIDIA's compiler loads these fields in pairs, and their places change how it uses registers.
/// Moving the axes by one word once cost an argmax a third of its speed, so measure any change.
void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  const Walk walk = schedule_of(phase.config).walk(phase);
  add_walk_fields(launch, phase, walk);
  launch.indices({{"local_acc", phase.config.local_acc},
                  {"stacked_rows", phase.stacked_rows},
                  {"slots", slots_of(phase)},
                  {"tickets", tickets_of(phase)}});
  std::vector<NestAxis> axes = position_axes(phase, walk);
  if (reads_planes(phase)) axes.erase(axes.begin());  // a plane is one position
  add_result_fields(launch, plan, phase, parameters, axes);
  if (phase.config.schedule == Schedule::rows) add_head_field(launch, phase);
  if (phase.config.schedule == Schedule::short_columns)
    launch.indices({{"row_vectors", row_vectors(phase)}}, "the vectors that a row is taken in");
  if (phase.config.schedule == Schedule::columns)
    launch.indices({{"row_columns", row_columns(phase)}}, "the columns that lie side by side");
}

void add_merge(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  const std::string file = fmt::format("dense/merges/{}.cl", to_string(config.global_acc));
  const bool atomic = config.global_acc == GlobalAcc::atomic;
  atomic ? writer.add_with_cells({file}, {"deposit", "collect"}) : writer.add(file);
  if (!atomic && config.global_acc != GlobalAcc::ordered)
    return writer.add("dense/merges/no_ticket.cl");
  writer.add_all({"dense/merges/ticket.cl",
                  has_one_slot(config) ? "dense/merges/one_slot.cl" : "dense/merges/slots.cl"});
}

std::string write(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  const DenseSchedule& schedule = schedule_of(config);
  writer.add_reducer(
      Prelude()
          .flag("UNALIGNED_VECTORS", config.load == Load::unaligned && config.vect_size > 1)
          .flag("ONE_SLOT", has_one_slot(config)));
  add_merge(writer);
  if (schedule.row.devices == ScheduleRow::cpus) writer.add_cpu_layer();
  if (schedule.add_helpers != nullptr) schedule.add_helpers(writer);
  writer.add_all({fmt::format("dense/{}.cl", schedule.row.name), "dense/blocks.cl"});
  return "  local scratch_t scratch;\n  local merge_scratch_t merge_scratch;\n" +
         sink_and_source(config) +
         "  fold_blocks(source, sink, &launch, &scratch, &merge_scratch);\n";
}

}  // namespace

std::span<const DenseSchedule* const> table() { return dense_table; }

const DenseSchedule& schedule_of(const KernelConfig& config) {
  for (const DenseSchedule* each : dense_table) {
    if (each->row.id == config.schedule) return *each;
  }
  refuse("schedule {} is not of the dense family", to_string(config.schedule));
}

std::size_t workspace_bytes(const Phase& phase) {
  const KernelConfig& config = phase.config;
  if (config.global_acc == GlobalAcc::none) return 0;
  const std::int64_t slot_bytes =
      config.global_acc == GlobalAcc::atomic ? 8 * field_count(config) : state_bytes(config);
  return static_cast<std::size_t>(4 * tickets_of(phase) +
                                  slots_of(phase) * volume(phase.nest.kept) * slot_bytes);
}

extern constexpr Family family{
    .schedules = [] { return transformed(dense_table, &DenseSchedule::row); },
    .takes = takes,
    .plan = plan,
    .list_keys = list_keys,
    .list_like = list_like,
    .check = check_dense,
    .arguments = usual_arguments,
    .launch = launch_fields,
    .write = write};

}  // namespace clfold::dense
