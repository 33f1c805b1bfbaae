#include "write/sections.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "families/family.hpp"
#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "plan/key_names.hpp"
#include "tensors/types.hpp"
#include "transformed.hpp"
#include "write/glue.hpp"

namespace clfold {
namespace {

Section instance(Section section, std::string_view name) {
  section.text = instantiate(section.text, name);
  return section;
}

/// How argmin and argmax find the index of a tile's extreme.
std::string_view position_search(Type type, const KernelConfig& config) {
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
  if (acc_type == Type::f64 || (is_float(acc_type) && target.cpu)) add("arithmetic/compared.cl");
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

void SectionList::add_helpers(const KeyOutput& output, const OperatorFile& file) {
  const Type type = fed_types(output, config).front();
  add_arithmetic(output.acc_type);
  add_all({"arithmetic/tile.cl", "arithmetic/moments.cl", "arithmetic/comoments.cl",
           "arithmetic/exponentials/exponentials.cl", "arithmetic/positions/positions.cl"});
  // Wider integers are rounded to the accumulator's type before they are compared.
  const bool exact = !is_float(type) && size_of(type) < size_of(output.acc_type);
  add(exact ? "arithmetic/exponentials/exponentials_integer.cl"
            : "arithmetic/exponentials/exponentials_float.cl");
  add_job(position_search(type, config));
  add_all({fmt::format("arithmetic/positions/{}.cl", position_search(type, config)),
           "arithmetic/positions/positions_last.cl"});
  if (selects(output.alg))
    add(is_float(output.acc_type) ? "arithmetic/selected_float.cl"
                                  : "arithmetic/selected_integer.cl");
  if (file.uses_power) {
    if (config.power == Power::two && !squares_can_overflow(type, output.acc_type)) {
      add("powers/unscaled.cl");
      if (is_byte_integer(type)) add("arithmetic/byte_squares.cl");
    }
    add(fmt::format("powers/{}.cl", to_string(config.power)));
    add("arithmetic/norms.cl");
  }
  if (is_binned(output, config)) add_all({"arithmetic/binned.cl", "arithmetic/reals.cl"});
}

void SectionList::add_binding(const OperatorFile& file, const std::string& name, bool spreads,
                              Names omit) {
  Names replaced = spreads ? Names{"op_map", "op_absorb"} : omit;
  if (file.values > 0 || file.applies) replaced.emplace("op_finish");
  add(instance(
      file_section(file.params ? "bindings/with_params.cl" : "bindings/plain.cl", replaced), name));
  if (spreads) add(generated_section(spread_inputs(file, name), std::move(omit)));
  if (file.values > 0) add(generated_section(finish_of_several(file, name)));
  if (file.applies) add(generated_section(applying_binding(file, name, spreads)));
}

/// The sums get an acc_t of their own, which is the fields' type.
void SectionList::add_exact_sums(Type field, const Names& omit) {
  const std::size_t first = sections.size();
  add(Prelude().add_accumulator(field, field).define("BINS", bins_of(field)));
  add_arithmetic(field);
  add_all({"arithmetic/binned.cl", "arithmetic/reals.cl"});
  add("bindings/exact_sums.cl", omit);
  prefix_from(first, "exact_", [](std::string_view name) {
    return !name.starts_with("op_") && name != "state_t" && name != "params_t";
  });
}

void SectionList::add_feeds(const KeyOutput& output, const std::vector<Feed>& feeds,
                            const Names& omit) {
  const Fields params = map_params(output, config);
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    const std::string text = feed_function(feeds[i], i, params, config.src_types);
    if (output.alg.map().empty()) {
      add(generated_section(text));
    } else {
      add(Section{.file = std::string(map_file),
                  .text = text,
                  .in_full = true,
                  .verbatim = {fmt::format("fed_x{}", i)}});
    }
  }
  add(generated_section(feed_caller(feeds, params, config.src_types.size())));
  add("bindings/fed.cl", omit);
}

/// Each wrapper sees all that it wraps under names that start with "inner_".
std::string SectionList::add_operator(const KeyOutput& output) {
  const OperatorFile& file = form_of(output, config);
  const std::vector<Feed> feeds = feeds_of(output.alg, config.src_types, output.dst_type);
  const std::vector<Type> types = fed_types(output, config);
  const std::size_t first = sections.size();
  if (!feeds.empty())
    add(generated_section(Prelude().add_values(types).text() + input_type(types.size())));
  add_helpers(output, file);
  std::string name = add_operator_file(file, output.alg);

  const bool exact = has_exact_sums(output, config);
  const Names omit = (file.absorbs || exact) && !reads_states() ? Names() : Names{"op_absorb"};
  const std::size_t binding = sections.size();
  const auto wrap = [&] {
    prefix_from(binding, "inner_",
                [](auto each) { return each != "summary_t" && each != "op_left_out"; });
  };
  add_binding(file, name, types.size() > 1, exact ? Names{"op_absorb"} : omit);
  if (exact) {
    wrap();
    add_exact_sums(field_type(output, config), omit);
  }
  if (!feeds.empty()) {
    prefix_from(first, "fed_", [](std::string_view each) {
      return each == "input_t" ||
             (each.starts_with("value") && each.size() <= 8 && each.ends_with("_t"));
    });
    wrap();
    add_feeds(output, feeds, omit);
  }
  if (output.has_initial) {
    wrap();
    add(instance(file_section("bindings/initial.cl", omit), initial_fold(output.alg)));
  }
  if (leaves_out(config)) {
    wrap();
    add("bindings/leave_out.cl", omit);
  }
  return name;
}

}  // namespace clfold
