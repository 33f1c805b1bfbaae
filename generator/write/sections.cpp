#include "write/sections.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "families/family.hpp"
#include "operators/operators.hpp"
#include "plan/key_names.hpp"
#include "tensors/types.hpp"
#include "write/glue.hpp"

namespace clfold {
namespace {

Section instance(Section section, std::string_view name) {
  section.text = instantiate(section.text, name);
  return section;
}

/// How argmin and argmax find the index of a tile's extreme.
std::string_view position_search(const KernelConfig& config) {
  const Type type = config.src_types.front();
  const bool rising = config.reduced_rank == 1 && config.grouping != Grouping::keys;
  const bool even = rising || (info(config.schedule).tiles_in_runs && config.padding_bits == 0);
  if (even && !is_float(type) && size_of(type) <= 2) return "positions_packed";
  return rising ? "positions_rising" : "positions_scattered";
}

}  // namespace

Section file_section(const std::string& path, Names omit) {
  return {.file = path, .text = std::string(template_text(path)), .omit = std::move(omit)};
}

Section generated_section(std::string text, Names omit) {
  return {.file = "generated", .text = std::move(text), .omit = std::move(omit)};
}

Section in_full(Section section) {
  section.in_full = true;
  return section;
}

void SectionList::add_all(const Files& paths) {
  for (const std::string& path : paths) add(path);
}

void SectionList::add_subgroup_layer(const Target& lanes) {
  add("layers/exchange.cl");
  add_all(back_end_of(lanes).fold(config, lanes));
  add("layers/subgroup.cl");
}

void SectionList::add_arithmetic(Type acc_type) {
  add_job(fmt::format("arithmetic_{}", to_string(acc_type)));
  if (is_float(acc_type)) add_job("raise");
  add(is_float(acc_type) ? "arithmetic/float.cl" : "arithmetic/integer.cl");
}

std::string SectionList::add_operator_file(const OperatorFile& file, const Operator& op) {
  if (op.built_in()) {
    add(Section{.file = file.file, .text = file.text, .in_full = &file == &OperatorFile::of(op)});
    return file.name;
  }
  // The user's path is left out, so that a kernel is cached and bundled by its text alone.
  const std::string prefix = std::ranges::any_of(file.names, templates_use) ? "user_" : "";
  // The operator's macros end with its text, and so need no prefix in a wider scope.
  std::string code = file.text;
  for (const std::string& macro : file.macros) code += fmt::format("#undef {}\n", macro);
  add(Section{.file = file.name + ".cl", .text = code, .in_full = true, .verbatim = file.names});
  prefix_from(sections.size() - 1, prefix);
  for (const std::string& macro : file.macros) sections.back().verbatim.erase(prefix + macro);
  add(in_full(instance(file_section("bindings/own.cl"), prefix + file.name)));
  if (file.params)
    add(in_full(instance(file_section("bindings/own_params.cl"), prefix + file.name)));
  return prefix + file.name;
}

void SectionList::add_binding(const OperatorFile& file, const std::string& name, bool absorbs) {
  const Names unwanted = absorbs ? Names() : Names{"op_absorb"};
  const bool spreads = config.src_types.size() > 1;
  add(instance(file_section(file.params ? "bindings/with_params.cl" : "bindings/plain.cl",
                            spreads ? Names{"op_map", "op_absorb"} : unwanted),
               name));
  if (spreads) add(generated_section(spread_inputs(file, name), unwanted));
}

std::string SectionList::add_operator(const KeyOutput& output) {
  const OperatorFile& file = form_of(output, config);
  add_arithmetic(output.acc_type);
  add_all({"arithmetic/tile.cl", "arithmetic/moments.cl"});
  const Type type = config.src_types.front();
  add("arithmetic/positions.cl");
  add_job(position_search(config));
  add(fmt::format("arithmetic/{}.cl", position_search(config)));
  if (file.uses_power) {
    if (config.power == Power::two && !squares_can_overflow(type, output.acc_type)) {
      add("powers/unscaled.cl");
      if (size_of(type) == 1) add("arithmetic/byte_squares.cl");
    }
    add(fmt::format("powers/{}.cl", to_string(config.power)));
    add("arithmetic/norms.cl");
  }
  if (is_binned(output, config)) add_all({"arithmetic/binned.cl", "arithmetic/reals.cl"});
  std::string name = add_operator_file(file, output.alg);
  const bool absorbs = file.absorbs && !reads_states();
  const std::size_t binding = sections.size();
  add_binding(file, name, absorbs);
  if (config.skip_nan) {
    prefix_from(binding, "inner_");
    add(in_full(file_section("bindings/skip_nan.cl")));
    add("bindings/skip_nan_absorb.cl");
    add(instance(file_section("bindings/with_params.cl", absorbs ? Names() : Names{"op_absorb"}),
                 "skip_nan"));
  }
  return name;
}

}  // namespace clfold
