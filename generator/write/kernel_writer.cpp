#include "write/kernel_writer.hpp"

#include "families/keys.hpp"
#include "operators/operators.hpp"
#include "operators/post_ops.hpp"
#include "operators/states.hpp"
#include "plan/key_names.hpp"
#include "tensors/types.hpp"
#include "write/glue.hpp"

namespace clfold {

bool fills_words(Type type, int elements) {
  return info(type).size < 4 && elements * info(type).size % 4 == 0;
}

void KernelWriter::add_reducer(Prelude constants) {
  const bool fused = config.outputs.size() > 1;
  const bool other_size =
      back_end_of(target).driver_subgroups && config.subgroup_size != target.subgroup_size;
  lanes_ = other_size ? with_portable_lanes(target, config.subgroup_size) : target;
  if (config.src_types.size() == 1 && !reads_states())
    constants.add_input(config.src_types[0], config);
  if (!fused) constants.add_output(config.outputs[0], config);
  add_prelude(constants.add_kernel(config)
                  .add_results(config)
                  .add_lanes(lanes_, config.subgroup_size)
                  .add_plain(config));
  sections.back().text += input_type(config.src_types.size()) + input_test(config);
  add("layers/flat_group.cl");
  add_all(lane_files(lanes_));
  add_all(atomic_files(target));
  add_job("issue");
  fused ? add_fused_operators() : add_output(config.outputs[0]);
  add_all({"layers/words.cl", "layers/stored.cl"});
  add_loads();
  add("layers/absorb.cl");
  if (config.padding_bits != 0) {
    prefix_from(0, "bare_", [](auto name) { return name == "item_state" || name == "op_absorb"; });
    add("layers/padding.cl");
  }
  add_launch_type();
  add("layers/divide.cl");
  if (config.result_rank > 0) add("results/map.cl");
  add("layers/nest.cl");
  if (config.load == Load::unaligned && sources_of(config) == 1 &&
      fills_words(config.src_types[0], config.vect_size))
    add_job("unaligned_packets");
  add("layers/work_item.cl");
  add_subgroup_layer(lanes_);
  add_all({"layers/group.cl", "layers/matrix.cl", "results/record.cl"});
  if (config.result_rank > 0) return add_mapped_sink();
  if (!fused && !applies(config)) return add("results/emit.cl");
  add("results/emit_several.cl");
  add(generated_section(fused_sink(config)));
}

void KernelWriter::add_cpu_layer() {
  add(Prelude().add_cpu_lanes(config));
  add_all({"layers/cpu/lanes.cl", "layers/cpu/folding.cl"});
}

/// The cells work on acc_t. For a user's fields of another type, they get an acc_t of their own.
void KernelWriter::add_with_cells(const Files& paths, const Names& exported) {
  const Type type = field_type(config);
  const bool own_type = type != config.outputs[0].acc_type;
  const std::size_t first = sections.size();
  if (own_type) {
    add(Prelude().add_accumulator(type, type));
    add_arithmetic(type);
  }
  add_all({fmt::format("cells/{}.cl", to_string(config.secondary_alg)), "cells/fields.cl"});
  add_all(paths);
  if (own_type) prefix_from(first, "field_", [&](auto name) { return !exported.contains(name); });
}

std::vector<Section> KernelWriter::finish(std::string_view statements) && {
  // Intel's CPU runtime would widen the code again across work-items, and crash on a large state.
  const std::string attribute =
      target.cpu ? "__attribute__((vec_type_hint(float8)))\n" : kernel_attribute(lanes_);
  add(in_full(generated_section(
      fmt::format("kernel {}{} void {}(\n"
                  "    {}) {{\n{}{}}}\n",
                  attribute, group_attribute(target, resident_groups(config, target)), kernel_name,
                  signature_.parameters, signature_.first_statement, statements))));
  return std::move(sections);
}

void KernelWriter::add_conversion(Type result, Type dst, Names omit) {
  add(result == Type::f32 ? "types/no_rounding.cl" : "types/rounding.cl");
  add_job(fmt::format("encode_{}", to_string(dst)));
  // llvmpipe crashes on this quicker form.
  if (result == Type::f32 && dst == Type::s8 && !target.mesa_guards) add("types/s8_from_f32.cl");
  add(template_of(dst), std::move(omit));
}

void KernelWriter::add_output(const KeyOutput& output) {
  if (config.power == Power::general || config.power == Power::below_one) add_job("general_power");
  add_operator(output);
  add_conversion(result_type(output), output.dst_type, {"decode"});
  if (config.reproducible && is_float(output.dst_type) && !is_complex(output.dst_type)) {
    prefix_from(sections.size() - 1, "plain_", [](auto name) { return name == "encode"; });
    add("types/canonical.cl");
  }
  add(config.blocked_dst ? "results/store_blocked.cl" : "results/store.cl");
}

void KernelWriter::add_fused_operators() {
  for (std::size_t i = 0; i < config.outputs.size(); ++i) {
    const std::size_t first = sections.size();
    add(Prelude().add_output(config.outputs[i], config));
    add_output(config.outputs[i]);
    add_all({"loads/items.cl", "layers/absorb.cl"});
    prefix_from(first, fmt::format("out{}_", i));
  }
  add(generated_section(fused_operator(config), reads_states() ? Names{"op_absorb"} : Names()));
}

void KernelWriter::add_packets(Type type) {
  add_job(fmt::format("decode_{}", to_string(type)));
  add(template_of(type), {"encode"});
  add("loads/packet.cl");
  if (fills_words(type, config.vect_size)) {
    add_job("narrow_words");
    for (const std::string& path : back_end_files(target, {"unaligned_words"}))
      add(path, config.load == Load::aligned ? Names{"load_packet"} : Names());
  }
  add(config.load == Load::aligned ? "loads/aligned.cl" : "loads/unaligned.cl");
  add("loads/decode.cl");
}

void KernelWriter::add_stage(Type type) {
  add("loads/cpu/ahead.cl");
  if (!copies_to_stage(config)) return add("loads/cpu/in_place.cl");
  if (is_complex(type)) add("loads/cpu/copied_singly.cl");
  add("loads/cpu/copied.cl");
}

void KernelWriter::add_loads() {
  add(reads_states() ? "loads/states.cl" : "loads/items.cl");
  if (sources_of(config) == 1) {
    if (!reads_states()) {
      add_packets(config.src_types[0]);
      add("loads/values.cl");
    }
    add("layers/one_source.cl");
    add_stage(config.src_types[0]);
    return;
  }
  for (std::size_t i = 0; i < config.src_types.size(); ++i) {
    const std::size_t first = sections.size();
    add(Prelude().add_input(config.src_types[i], config));
    add_packets(config.src_types[i]);
    add("loads/gather.cl");
    add_stage(config.src_types[i]);
    prefix_from(first, fmt::format("in{}_", i));
  }
  add("layers/several_sources.cl");
  add(generated_section(joined_sources(config) + joined_stages(config)));
}

void KernelWriter::add_mapped_sink() {
  for (std::size_t i = 0; i < config.outputs.size(); ++i) {
    const Type dst = config.outputs[i].dst_type;
    if (config.outputs[i].post_ops.empty()) continue;
    const std::size_t first = sections.size();
    const Type post = config.post_type;
    add(Prelude().add_input(dst, config).add_conversion(post, dst).add_accumulator(post, post));
    add_arithmetic(post);
    add_conversion(post, dst, {});
    prefix_from(first, fmt::format("post{}_", i));
  }
  std::size_t number = 0;
  for (const Type type : post_tensor_types(config)) {
    const std::size_t first = sections.size();
    add(Prelude().add_input(type, config));
    add(template_of(type), {"encode"});
    prefix_from(first, fmt::format("tensor{}_", number++));
  }
  add("results/post_ops.cl");
  add(generated_section(mapped_sink(config)));
  add("results/clear.cl");
}

}  // namespace clfold
