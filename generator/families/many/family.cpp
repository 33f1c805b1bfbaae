// The many family's keys, and its kernel.
#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "families/many/many.hpp"
#include "families/walk.hpp"
#include "operators/post_ops.hpp"
#include "operators/states.hpp"
#include "plan/key_check.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/glue.hpp"
#include "write/kernel_writer.hpp"

namespace clfold::many {
namespace {

std::int64_t merging_bytes(const KernelConfig& config) {
  return matrix_bytes(config) + std::int64_t{4} * config.group_size +
         config.group_size / config.subgroup_size * state_bytes(config);
}

std::vector<ScheduleRow> schedule_rows() {
  constexpr unsigned groupings = by(Grouping::tensors);
  return {{.id = Schedule::many,
           .name = "many",
           .groupings = groupings,
           .tile = "VECT_SIZE",
           .local_bytes = merging_bytes},
          for_cpus({.id = Schedule::many_cpu,
                    .name = "many_cpu",
                    .groupings = groupings,
                    .local_bytes = merging_bytes})};
}

void list_keys(const Bounds& bounds, const KernelConfig& what, const Request& request,
               KeyList& keys) {
  if (what.grouping != Grouping::tensors) return;
  for (const KernelConfig& sized : keys_sized_for_axes(what, bounds, request))
    keys.add(key_for(sized, request.target));
}

std::vector<PlainParameter> plain_parameters(const KernelConfig& config, const Target& target) {
  std::vector<PlainParameter> all{{"const global launch_t *tensors", 8},
                                  {"const global chunk_t *chunks", 8},
                                  {"const global whereabouts_t *whereabouts", 8},
                                  {"uint first", 4},
                                  {"uint count", 4},
                                  {"long folds", 8}};
  for (std::size_t i = 0, count = buffers_a_launch(config, target); i < count; ++i)
    all.push_back({fmt::format("const global char *buffer{}", i), 8});
  return all;
}

/// The statements that make `source` of the inputs of a chunk's tensor.
std::string find_source(const KernelConfig& config, const Target& target) {
  const std::size_t inputs = config.src_types.size();
  const std::size_t buffers = buffers_a_launch(config, target);
  std::string choice = "starts[i] = (const global char *)where.byte;";
  if (buffers > 0) {
    choice = fmt::format(
        "starts[i] = buffer0;\n      switch (where.buffer) {{\n{}      }}\n      starts[i] += "
        "where.byte;",
        repeat(buffers, "        case @: starts[i] = buffer@; break;\n"));
  }
  return fmt::format(
      "    const global char *starts[INPUTS];\n"
      "    for (int i = 0; i < INPUTS; ++i) {{\n"
      "      const whereabouts_t where = whereabouts[chunk.tensor * INPUTS + i];\n"
      "      {}\n"
      "    }}\n"
      "    const source_t source = {};\n",
      choice,
      inputs == 1 ? "(source_t)starts[0]"
                  : fmt::format("{{{}launch.step}}",
                                repeat(inputs, "(const global in@_src_t *)starts[@], ")));
}

std::string write(KernelWriter& writer) {
  const KernelConfig& config = writer.config;
  writer.add_reducer(Prelude()
                         .define("CHUNK_POSITIONS", chunk_positions(config))
                         .flag("ONE_LAUNCH", writer.target.groups_synchronize));
  writer.add_job("meeting");
  if (config.schedule == Schedule::many_cpu) {
    writer.add_cpu_layer();
    writer.add_all({"layers/cpu/row.cl", "many/many_cpu.cl"});
  } else {
    writer.add_all({config.src_types.size() == 1 ? "many/one_source.cl" : "many/several_sources.cl",
                    "many/many.cl"});
  }
  writer.add("many/chunks.cl");
  // In a launch that only finishes, a group stands for the first chunk of its output's first
  // tensor.
  return fmt::format(
      "  local merging_t scratch;\n{}"
      "  for (uint group = get_group_id(0); group < count; group += get_num_groups(0)) {{\n"
      "    const chunk_t chunk = folds ? chunks[first + group] : (chunk_t){{group, 0}};\n"
      "    const launch_t launch = tensors[chunk.tensor];\n{}"
      "    const bool due = take_chunk(source, sink, &launch, chunk, first + group, folds, "
      "&scratch);\n"
      "    const launch_t owner = tensors[launch.output];\n"
      "    finish_output(sink, &owner, due, &scratch);\n"
      "  }}\n",
      sink_statements(config), find_source(config, writer.target));
}

}  // namespace

KernelConfig key_for(KernelConfig sized, const Target& target) {
  const Request request{target};
  sized.grouping = Grouping::tensors;
  sized.schedule = target.cpu ? Schedule::many_cpu : Schedule::many;
  choose_group(sized, request);
  set_loads(sized, request, info(sized.schedule).widest_vector(sized, request));
  check_choices(sized, target);
  return sized;
}

std::int64_t chunk_positions(const KernelConfig& config) {
  // llvmpipe, which has two lanes, stops a work-item that makes many turns of its loops.
  if (config.schedule == Schedule::many_cpu) return config.vect_size < cpu_lanes ? 4096 : 65536;
  // On an H200, 500 boxes of 32^3 f64 take 41 us with this, and 43 us with chunks half as long.
  return std::int64_t{config.group_size} * std::max(128, 32 * config.vect_size);
}

std::size_t buffers_a_launch(const KernelConfig& config, const Target& target) {
  if (target.dialect == Dialect::cuda) return 0;
  if (target.mesa_guards) return 32;  // llvmpipe crashes with 100
  constexpr std::size_t plain_bytes = 40;
  const std::size_t with_offsets = config.outputs.size() + post_tensor_types(config).size() + 1;
  return (static_cast<std::size_t>(std::min(target.parameter_bytes, 4000)) - 16 * with_offsets -
          plain_bytes) /
         8;
}

void list_fields(const Plan& plan, const Phase& phase, const Parameters* parameters, Slots slots,
                 Struct& launch) {
  const Nest& nest = phase.nest;
  const NestAxis& run = nest.reduced.front();
  const bool contiguous = phase.config.schedule == Schedule::many_cpu
                              ? run.src_stride == 1 || sources_of(phase.config) > 1
                              : run.src_stride == 1 && nest.reduced.size() == 1;
  launch.longs({{"count", nest.count}}, "the elements that the tensor's output folds");
  launch.indices({{"positions", volume(nest.reduced)}}, "the tensor's own");
  launch.indices({{"contiguous", contiguous ? 1 : 0}}, "whether it can be read by vectors");
  launch.indices({{"outputs", volume(nest.kept)},
                  {"output", slots.output},
                  {"first_slot", slots.first},
                  {"slots", slots.count}});
  add_step_fields(launch, phase);
  launch.indices({{"index_step", run.index_stride}, {"index_origin", nest.index_offset}});
  add_result_fields(launch, plan, phase, parameters, position_axes(phase, walk_stacks(phase)));
}

extern constexpr Family family{
    .schedules = schedule_rows,
    .takes = [](const Nest&, const KernelConfig&,
                const Request&) { return false; },  // ManyPlan plans for it
    .plan = nullptr,
    .list_keys = list_keys,
    .check =
        [](const KernelConfig& config) {
          if (config.global_acc != GlobalAcc::none || config.load == Load::states)
            impossible("schedule {} is impossible with this load and global_acc",
                       to_string(config.schedule));
        },
    .arguments = usual_arguments,
    .plain_parameters = plain_parameters,
    .launch = [](const Plan& plan, const Phase& phase, const Parameters* parameters,
                 Struct& launch) { list_fields(plan, phase, parameters, {}, launch); },
    .write = write};

}  // namespace clfold::many
