// The records family merges the records of partial results in a fixed order, and finishes them.
#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/kernel_writer.hpp"

namespace clfold::records {
namespace {

constexpr ScheduleRow records_row{.id = Schedule::records,
                                  .name = "records",
                                  .role = ScheduleRow::finishes,
                                  .devices = ScheduleRow::all,
                                  .columns = true,
                                  .reads_records = true,
                                  .unroll = [](const KernelConfig&, const Policy&) {
                                    return Unroll{1, 1};
                                  }};

bool takes(const Nest& /*nest*/, const KernelConfig& what, const Request& /*request*/) {
  return what.schedule == Schedule::records;
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const int index_bits = choose_index_bits(nest, request.pins, volume(nest.reduced));
  const KernelConfig sized = sized_key(what, nest.kept.size(), index_bits, request.pins);
  Phase phase{.nest = nest,
              .config = key_for_states(sized, request),
              .reasons = {"records: partial results merge in a fixed order"}};
  phase.block_outputs = request.target.cpu ? least_cpu_elements : phase.config.group_size;
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  return {{phase}};
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (what.schedule != Schedule::records) return;
  for (const KernelConfig& sized : sized_keys(what, bounds, request.pins))
    keys.add(key_for_states(sized, request));
}

void check_records(const KernelConfig& config) {
  if (config.load != Load::states || config.global_acc != GlobalAcc::none)
    impossible("schedule records is impossible but with load states and global_acc none");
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
  writer.add("records/records.cl");
  return sink_and_source(writer.config) + "  fold_records(source, sink, &launch);\n";
}

}  // namespace

extern constexpr Family family{.schedules = [] { return std::vector{records_row}; },
                               .takes = takes,
                               .plan = plan,
                               .list_keys = list_keys,
                               .check = check_records,
                               .arguments = usual_arguments,
                               .launch = launch_fields,
                               .write = write};

}  // namespace clfold::records
