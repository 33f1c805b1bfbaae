// The header for users' kernels: the kernels' own layers once for each operator and type, under
// private names, and the public functions of templates/header/.
#include "write/header.hpp"

#include <algorithm>
#include <array>

#include "operators/operators.hpp"
#include "operators/states.hpp"
#include "plan/key_names.hpp"
#include "refuse.hpp"
#include "strings.hpp"
#include "tensors/types.hpp"
#include "text/cuda/dialect.hpp"
#include "write/sections.hpp"

namespace clfold {
namespace {

constexpr std::array standard_types{Type::f32, Type::f64, Type::s32,
                                    Type::u32, Type::s64, Type::u64};
constexpr std::array standard_algs{Alg::sum, Alg::min, Alg::max};
constexpr std::size_t most_operators = 64;

/// One operator at one type.
struct Instance {
  std::string name;        ///< the suffix of its functions' names
  std::string type;        ///< of the values that its functions take
  std::string total;       ///< the type that its functions update in global memory
  std::string moves_name;  ///< the suffix of its shuffle and broadcast, if it defines them
  KernelConfig config;
  bool standard;
};

KernelConfig config_of(const KeyOutput& output, Type src, const Target& target) {
  KernelConfig config{.outputs = {output},
                      .src_types = std::vector(output.alg.input_count(), src),
                      .index_bits = 64,
                      .subgroup_size = target.subgroup_size,
                      .plain_states = true};
  check_states(config);
  config.secondary_alg = plain_merge(config);
  if (any_operator(config, &OperatorFile::uses_power)) config.power = Power::general;
  return config;
}

std::string name_of(const HeaderOperator& op) {
  return fmt::format("{}_{}", op.alg.name(), to_string(op.src_type));
}

bool has_standard_name(const HeaderOperator& op) {
  return std::ranges::count(standard_types, op.src_type) > 0 &&
         std::ranges::any_of(standard_algs,
                             [&](Alg alg) { return to_string(alg) == op.alg.name(); });
}

std::vector<Instance> list_instances(const Target& target, const HeaderOptions& options) {
  std::vector<Instance> all;
  for (const Type type : standard_types) {
    const std::string storage(info(type).storage);
    for (const Alg alg : standard_algs) {
      all.push_back({name_of({alg, type}), storage, storage,
                     std::string(alg == Alg::sum ? to_string(type) : ""),
                     config_of({alg, type, type}, type, target), true});
    }
  }
  for (const auto& [name, alg] : {std::pair("and", Alg::all), std::pair("or", Alg::any)}) {
    all.push_back({name, "bool", "uint", "",
                   config_of({alg, Type::u32, Type::u32}, Type::u32, target), true});
  }
  for (const HeaderOperator& op : options.operators) {
    const std::string name = name_of(op);
    if (std::ranges::count(all, name, &Instance::name) > 0) continue;
    const std::vector sources(op.alg.input_count(), op.src_type);
    const Type dst = op.dst_type.value_or(default_dst_type(op.alg, sources));
    // A state has the same type on every back end.
    const KeyOutput output{op.alg, accumulator_type(op.alg, sources, dst, {.f64 = target.f64}),
                           dst};
    all.push_back({name, "clfold_state_" + name, "clfold_total_" + name, name,
                   config_of(output, op.src_type, target), false});
  }
  return all;
}

Section directive(const std::string& line) {
  return {.file = "", .text = line + '\n', .in_full = true, .verbatim = {""}};
}

/// False for a public name, and for a name that is marked as private already.
bool needs_prefix(std::string_view name) {
  return !name.starts_with("clfold_") && !name.starts_with("CLFOLD_") && !name.starts_with("clf_");
}

std::string without_comments(std::string_view text) {
  std::string code;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(end)) {
    end = text.find('\n') + 1;
    if (!text.starts_with("//") && (end > 1 || !code.empty())) code += text.substr(0, end);
  }
  return code;
}

class InstanceWriter : SectionList {
 public:
  InstanceWriter(const Instance& instance, const Target& lanes)
      : SectionList(instance.config, lanes), instance_(instance) {}

  std::vector<Section> write(bool with_comments) && {
    const KeyOutput& output = config.outputs.front();
    const bool f64 = instance_.standard && output.acc_type == Type::f64;
    if (f64) add(directive("#ifdef cl_khr_fp64"));
    add(directive(fmt::format("\n// ---- {} ----", instance_.name)));
    add(Prelude().add_contract(config, "4").add_output(output, config).add_plain(config));
    const std::string own_name = add_operator(output);
    if (instance_.standard) {
      for (Section& section : sections) section.in_full = !section.verbatim.empty();
    } else {
      Section aliases = instantiated("operator", instance_.name);
      aliases.text = instantiate(aliases.text, own_name, "OPERATOR");
      if (!takes_params()) aliases.omit = {"clfold_params_" + instance_.name};
      add(in_full(aliases));
    }
    add("layers/words.cl");
    add_subgroup_layer(target);
    add("layers/group.cl");
    if (!instance_.moves_name.empty()) add(in_full(instantiated("moves", instance_.moves_name)));
    add(in_full(instantiated("levels", instance_.name)));
    add_device_level();
    if (f64) add(directive("#endif"));

    for (Section& section : sections) {
      if (instance_.standard) section.file.clear();
      if (instance_.standard && !with_comments && section.verbatim.empty())
        section.text = without_comments(section.text);
    }
    prefix_names(sections, fmt::format("clf_{}_", instance_.name), needs_prefix);
    return std::move(sections);
  }

 private:
  [[nodiscard]] bool takes_params() const {
    return OperatorFile::of(config.outputs.front().alg).params.has_value();
  }

  [[nodiscard]] Section instantiated(std::string_view file, std::string_view name) const {
    Section section = file_section(fmt::format("header/{}.cl", file));
    std::string& text = section.text;
    text = instantiate(
        instantiate(instantiate(text, instance_.type, "TYPE"), instance_.total, "TOTAL"), name);
    if (!takes_params())
      text = replace_all(replace_all(text, ", params_t params", ""), ", params)", ", 0)");
    return section;
  }

  void add_device_level() {
    const SecondaryAlg merge = config.secondary_alg;
    const bool native = merge != SecondaryAlg::none && merge != SecondaryAlg::mul &&
                        std::ranges::count(standard_types, field_type(config)) > 0;
    const bool needs_extension =
        native && info(field_type(config)).size == 8 && !back_end_of(target).full_featured;
    if (needs_extension) add(directive("#ifdef cl_khr_int64_extended_atomics"));
    add_all(atomic_files(target));
    if (native) {
      add(generated_section(fmt::format("#define atomic_fold atomic_{}_{}\n", to_string(merge),
                                        to_string(field_type(config)))));
    }
    add(in_full(instantiated(native ? "atomic" : "locked", instance_.name)));
    add(in_full(instantiated("device", instance_.name)));
    if (needs_extension) add(directive("#endif"));
  }

  const Instance& instance_;
};

void check_header(const HeaderOptions& options) {
  if (options.operators.size() > most_operators) {
    refuse("there are {} operators for the header; the limit is {}", options.operators.size(),
           most_operators);
  }
  for (const HeaderOperator& op : options.operators) {
    if (!op.alg.map().empty() || kind_of(op.alg) == OperatorKind::binning || selects(op.alg) ||
        is_complex(op.src_type) || is_complex(op.dst_type.value_or(op.src_type)))
      refuse("the header cannot have {}: it takes no map, histogram, selection or complex number",
             name_of(op));
    if (op.alg.applies())
      refuse("the header cannot have {}, which has a result for each element", name_of(op));
    if (has_standard_name(op) &&
        (!op.alg.built_in() || op.dst_type.value_or(op.src_type) != op.src_type)) {
      refuse("the header has a {} already, which works in {}; {}", name_of(op),
             to_string(op.src_type),
             op.alg.built_in() ? "convert the values, and call the one for that type"
                               : "give yours another name");
    }
    if (*std::ranges::find(options.operators, name_of(op), name_of) != op) {
      refuse("two different operators would be {} in the header; give one another name",
             name_of(op));
    }
  }
}

std::string opening(const Target& target) {
  return fmt::format(
      "// clfold.h, generated for the {} back end with {} in a sub-group.{}\n//\n{}\n"
      "#ifndef CLFOLD_H\n#define CLFOLD_H\n\n",
      to_string(target.back_end),
      target.subgroup_size == 1 ? "one lane" : fmt::format("{} lanes", target.subgroup_size),
      back_end_of(target).driver_subgroups ? " Build with -cl-std=CL3.0." : "",
      template_text("header/intro.cl"));
}

std::string pragmas_and_macros(const Target& target) {
  std::string text;
  for (const char* name : {"fp64", "int64_base_atomics", "int64_extended_atomics"})
    text += fmt::format("#ifdef cl_khr_{0}\n#pragma OPENCL EXTENSION cl_khr_{0} : enable\n#endif\n",
                        name);
  return text + fmt::format(
                    "\n#define CLFOLD_KERNEL {}__kernel\n"
                    "#define CLF_INLINE static inline __attribute__((always_inline))\n",
                    kernel_attribute(target));
}

}  // namespace

Target header_target(const Target& target, const HeaderOptions& options) {
  const bool one_lane =
      target.subgroup_size == 1 || (options.divergent && !target.independent_subgroups);
  return one_lane ? with_portable_lanes(target, 1) : target;
}

std::string header(const Target& target, const HeaderOptions& options) {
  check_header(options);
  const Target lanes = header_target(target, options);
  std::vector<Section> sections{
      generated_section(Prelude().add_lanes(lanes, lanes.subgroup_size).text())};
  for (const std::string& path : lane_files(lanes)) sections.push_back(file_section(path));
  sections.push_back(in_full(file_section("header/common.cl")));
  for (Section& section : sections) section.file.clear();
  bool first = true;
  for (const Instance& instance : list_instances(lanes, options)) {
    std::ranges::move(InstanceWriter(instance, lanes).write(std::exchange(first, false)),
                      std::back_inserter(sections));
  }
  for (Section& section : sections) {
    if (section.verbatim.empty()) section.text = qualify_functions(section.text, "CLF_INLINE ");
  }
  // The fields of a user's state keep their names, even one such as item_count.
  const std::vector<Section> before = sections;
  prefix_names(sections, "clf_", needs_prefix);
  for (std::size_t i = 0; i < sections.size(); ++i) {
    if (!before[i].verbatim.empty()) sections[i] = before[i];
  }
  std::string code = for_compiler(pragmas_and_macros(lanes) + assemble(sections), target);
  if (target.dialect == Dialect::cuda) code += fmt::format("using namespace {};\n", cuda_namespace);
  return opening(lanes) + code + "\n#endif\n";
}

}  // namespace clfold
