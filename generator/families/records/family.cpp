// The records family merges the records of partial results in a fixed order, and finishes them.
#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "plan/candidates.hpp"
#include "plan/key_check.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/kernel_writer.hpp"

namespace clfold::records {
namespace {

constexpr ScheduleRow records_row{
    .id = Schedule::records,
    .name = "records",
    .role = ScheduleRow::finishes,
    .devices = ScheduleRow::all,
    .columns = true,
    .reads_records = true,
    .unroll =
        [](const KernelConfig&, const Policy&) {
          return Unroll{1, 1};
        },
    .write = [](KernelWriter& writer) { writer.add("records/records.cl"); }};

KernelConfig records_key(KernelConfig what, std::size_t kept_rank, const Request& request) {
  choose_ranks(what, kept_rank, 1, request.pins);
  what.reduced_rank = 1;
  return key_for_states(what, request);
}

std::int64_t blocks_of(const Phase& phase) {
  return ceil_div(volume(phase.nest.kept), phase.block_outputs);
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  Phase phase{
      .nest = nest, .config = what, .reasons = {"records: partial results merge in a fixed order"}};
  phase.config.index_bits = choose_index_bits(nest, request.pins, volume(nest.reduced));
  phase.config = records_key(phase.config, nest.kept.size(), request);
  phase.block_outputs = request.target.cpu ? 16384 : phase.config.group_size;
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  return {{phase}};
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  for (std::size_t rank = 1; what.schedule == Schedule::records && rank <= bounds.kept_rank;
       ++rank) {
    for (const int index_bits : {32, 64}) {
      KernelConfig sized = what;
      sized.index_bits = request.pins.index_bits.value_or(index_bits);
      keys.add(records_key(sized, rank, request));
    }
  }
}

void check_records(const KernelConfig& config) {
  if (config.load != Load::states || config.global_acc != GlobalAcc::none)
    impossible("schedule records is impossible but with load states and global_acc none");
}

/// The first input is the records, and the post-ops' tensors follow it.
std::vector<Argument> arguments(const Plan& /*plan*/, const Phase& phase) {
  std::vector<Argument> all = tensor_arguments(phase, true, 1);
  all.push_back(workspace_argument());
  return all;
}

void launch_fields(const Plan& plan, const Phase& phase, const Parameters* parameters,
                   Struct& launch) {
  const Nest& nest = phase.nest;
  launch.indices({{"outputs", volume(nest.kept)}, {"block_outputs", phase.block_outputs}});
  launch.indices({{"rows", nest.reduced.front().extent}}, "the partial results to fold");
  add_result_fields(launch, plan, phase, parameters);
}

std::string write(KernelWriter& writer) {
  writer.add_reducer({});
  records_row.write(writer);
  return sink_and_source(writer.config(), true) + "  fold_records(source, sink, &launch);\n";
}

}  // namespace

extern const Family family{
    .schedules = [] { return std::vector{&records_row}; },
    .takes = [](const Nest&, const KernelConfig& what,
                const Request&) { return what.schedule == Schedule::records; },
    .plan = plan,
    .list_keys = list_keys,
    .list_like = [](const KernelConfig& main, std::size_t, const Request&,
                    KeyList& keys) { keys.add(main); },
    .check = check_records,
    .needs_zeros = true,
    .blocks = blocks_of,
    .arguments = arguments,
    .launch = launch_fields,
    .write = write};

}  // namespace clfold::records
