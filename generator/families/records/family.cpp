// The records family merges the records of partial results in a fixed order, and finishes them.
#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "families/loop_limit.hpp"
#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/kernel_writer.hpp"

namespace clfold::records {
namespace {

constexpr ScheduleRow records_row(Schedule id, std::string_view name) {
  return {.id = id,
          .name = name,
          .role = ScheduleRow::finishes,
          .groupings = by(Grouping::axes, Grouping::values),
          .devices = ScheduleRow::all,
          .columns = true,
          .reads_records = true,
          .unroll = [](const KernelConfig&, const Policy&) {
            return Unroll{1, 1};
          }};
}

std::vector<ScheduleRow> schedule_rows() {
  return {records_row(Schedule::records, "records"),
          records_row(Schedule::plain_records, "plain_records")};
}

bool takes(const Nest& /*nest*/, const KernelConfig& what, const Request& /*request*/) {
  return info(what.schedule).reads_records;
}

Plan plan(const Nest& nest, const KernelConfig& what, const Request& request) {
  const int index_bits = choose_index_bits(nest, request.pins, volume(nest.reduced));
  const KernelConfig sized = sized_key(what, nest.kept.size(), index_bits, request);
  Phase phase{.nest = nest,
              .config = key_for_states(sized, request),
              .reasons = {"records: partial results merge in a fixed order"}};
  phase.block_outputs = request.target.cpu ? least_cpu_elements : phase.config.group_size;
  fit_loop_limit(phase, request.target, volume(nest.reduced));
  phase.groups = std::min<std::int64_t>(blocks_of(phase), 1 << 20);
  check_loop_limit(phase, request.target, volume(nest.reduced));
  return {{phase}};
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (!info(what.schedule).reads_records) return;
  for (const KernelConfig& sized : sized_keys(what, bounds, request))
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

/// plain_t, which is the kernel's state as format 1 has it, and the function that widens it.
std::string plain_state(const KernelConfig& config) {
  const bool fused = config.outputs.size() > 1;
  std::string fields;
  std::vector<std::string> states;
  for (std::size_t i = 0; i < config.outputs.size(); ++i) {
    const std::string own = fused ? fmt::format("out{}_", i) : "";
    const std::string name = own + std::string(config.outputs[i].alg.name());
    std::string type = own + "state_t";
    std::string state = fmt::format("s.s{}", i);
    if (is_wide(config.outputs[i], config) && leaves_out(config)) {
      state = fmt::format("({0}){{{1}_from_plain({2}.inner), {2}.count}}", type, name, state);
      type = fmt::format("struct {{ {}_plain inner; long count; }}", name);
    } else if (is_wide(config.outputs[i], config)) {
      state = fmt::format("{}_from_plain({})", name, state);
      type = name + "_plain";
    }
    fields += fmt::format("  {} s{};\n", type, i);
    states.push_back(state);
  }
  return fmt::format(
      "#define PLAIN_RECORD_WORDS {}\n\ntypedef struct {{\n{}}} plain_t;\n\n"
      "state_t from_plain(plain_t s) {{\n  return {}{}{};\n}}\n",
      record_bytes(with_plain_states(config)) / 4, fields, fused ? "(state_t){" : "",
      fmt::join(states, ",\n                   "), fused ? "}" : "");
}

std::string write(KernelWriter& writer) {
  writer.add_reducer({});
  if (writer.config.schedule == Schedule::plain_records) {
    writer.add(generated_section(plain_state(writer.config)));
    writer.add("records/plain_records.cl");
  }
  writer.add("records/records.cl");
  return sink_and_source(writer.config) + "  fold_records(source, sink, &launch);\n";
}

}  // namespace

extern constexpr Family family{.schedules = schedule_rows,
                               .takes = takes,
                               .plan = plan,
                               .list_keys = list_keys,
                               .check = check_records,
                               .arguments = usual_arguments,
                               .launch = launch_fields,
                               .write = write};

}  // namespace clfold::records
