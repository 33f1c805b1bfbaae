// Keys, pins and plans as text, and the key's hash, all from one list of the key's fields.
#include "plan/key_names.hpp"

#include <fmt/format.h>

#include <array>
#include <ostream>

#include "families/keys.hpp"
#include "operators/operator_file.hpp"
#include "table.hpp"
#include "tensors/inputs.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

constexpr std::array<NameRow, 2> booleans{{{"false", "0 off"}, {"true", "1 on"}}};
constexpr auto orders =
    std::to_array<NameRow>({{"any"}, {"deterministic"}, {"reproducible"}, {"batch_invariant"}});
constexpr std::array<NameRow, 5> secondary_algs{{{"none"}, {"sum"}, {"mul"}, {"min"}, {"max"}}};
constexpr std::array<NameRow, 5> powers{{{"none"}, {"below_one"}, {"one"}, {"two"}, {"general"}}};
constexpr std::array<NameRow, 4> loads{{{"aligned"}, {"unaligned"}, {"states"}, {"apart"}}};
constexpr std::array<NameRow, 2> emits{{{"results"}, {"states"}}};
constexpr std::array<NameRow, 6> groupings{
    {{"axes"}, {"segments"}, {"gathers"}, {"keys"}, {"values"}, {"tensors"}}};
constexpr std::array<NameRow, 4> global_accs{{{"none"}, {"atomic"}, {"ordered"}, {"two_pass"}}};

/// Calls visit(name, member of each object...) for the fields that say how to compute.
template <class Visit, class... Objects>
void visit_how(Visit visit, Objects&... objects) {
  visit("schedule", objects.schedule...);
  visit("index_bits", objects.index_bits...);
  visit("group_size", objects.group_size...);
  visit("subgroup_size", objects.subgroup_size...);
  visit("vect_size", objects.vect_size...);
  visit("full_unroll_factor", objects.full_unroll_factor...);
  visit("tail_unroll_factor", objects.tail_unroll_factor...);
  visit("local_acc", objects.local_acc...);
  visit("global_acc", objects.global_acc...);
  visit("threads_per_eu", objects.threads_per_eu...);
  visit("preload", objects.preload...);
}

/// Calls visit(name, value) for each field of the key that holds a single value.
template <class Visit>
void visit_fields(Visit visit, const KernelConfig& config) {
  visit("secondary_alg", config.secondary_alg);
  visit("skip_nan", config.skip_nan);
  visit("masked", config.masked);
  visit("power", config.power);
  visit("kept_rank", config.kept_rank);
  visit("reduced_rank", config.reduced_rank);
  visit("load", config.load);
  visit("emit", config.emit);
  visit("reproducible", config.reproducible);
  visit("partial", config.partial);
  visit("plain_states", config.plain_states);
  visit("result_rank", config.result_rank);
  visit("blocked_dst", config.blocked_dst);
  visit("post_type", config.post_type);
  visit("padding_bits", config.padding_bits);
  visit("grouping", config.grouping);
  visit("segments_type", config.segments_type);
  visit("entries_type", config.entries_type);
  visit("missing_keys", config.missing_keys);
  visit("weighted", config.weighted);
  visit_how(visit, config);
}

void parse_pin(std::string_view name, std::string_view text, std::optional<int>& pin) {
  pin = parse_integer<int>(text);
  if (!pin) refuse("{} '{}' is not a whole number of 32 bits", name, text);
}

void parse_pin(std::string_view name, std::string_view text, std::optional<bool>& pin) {
  pin = parse_row<bool>(booleans, text, name);
}

void parse_pin(std::string_view name, std::string_view text, std::optional<Schedule>& pin) {
  pin = parse_row<Schedule>(schedules(), text, name);
}

void parse_pin(std::string_view name, std::string_view text, std::optional<GlobalAcc>& pin) {
  pin = parse_row<GlobalAcc>(global_accs, text, name);
}

template <class Value>
KeyField key_field(std::string_view name, Value value) {
  if constexpr (std::is_enum_v<Value>) {
    return {name, std::string(to_string(value))};
  } else if constexpr (std::is_same_v<Value, std::uint64_t>) {
    return {name, fmt::format("{:#x}", value)};
  } else {
    return {name, value};
  }
}

std::string post_ops_text(const KeyOutput& output) {
  std::string text;
  for (const KeyPostOp& post_op : output.post_ops) {
    text.append(text.empty() ? "" : "+").append(to_string(post_op.alg));
    if (post_op.tensor_type) text.append(":").append(to_string(*post_op.tensor_type));
  }
  return text.empty() ? "none" : text;
}

std::string joined(const auto& items, auto name_of) {
  return fmt::format("{}", fmt::join(transformed(items, name_of), ","));
}

std::string field_text(const KeyField& field) {
  return std::visit([&](const auto& value) { return fmt::format("{}={}", field.name, value); },
                    field.value);
}

std::string axes_text(const std::vector<NestAxis>& axes, const KernelConfig& config) {
  std::string text;
  for (const NestAxis& axis : axes) {
    const auto strides = all_input_strides(axis);
    text += fmt::format("{}{} (src stride {}", text.empty() ? "" : " x ", axis.extent,
                        fmt::join(std::span(strides).first(sources_of(config)), "/"));
    if (axis.dst_strides[0] != 0) {
      text += fmt::format(", dst stride {}",
                          fmt::join(std::span(axis.dst_strides).first(config.outputs.size()), "/"));
    }
    if (axis.index_stride != 0) text += fmt::format(", index stride {}", axis.index_stride);
    text += ')';
  }
  return text;
}

}  // namespace

std::string_view to_string(Order order) { return row_of(orders, order, "order").name; }
std::string_view to_string(Power power) { return row_of(powers, power, "power").name; }
std::string_view to_string(Load load) { return row_of(loads, load, "load").name; }
std::string_view to_string(Emit emit) { return row_of(emits, emit, "emit").name; }
std::string_view to_string(Grouping grouping) {
  return row_of(groupings, grouping, "grouping").name;
}
std::string_view to_string(Schedule schedule) { return info(schedule).name; }

std::string_view to_string(SecondaryAlg secondary_alg) {
  return row_of(secondary_algs, secondary_alg, "secondary_alg").name;
}

std::string_view to_string(GlobalAcc global_acc) {
  return row_of(global_accs, global_acc, "global_acc").name;
}

Order parse_order(std::string_view text) { return parse_row<Order>(orders, text, "order"); }

SecondaryAlg parse_secondary_alg(std::string_view text) {
  return parse_row<SecondaryAlg>(secondary_algs, text, "the merge");
}

std::vector<KeyField> fields(const KernelConfig& config) {
  std::vector<KeyField> list{
      {"alg", joined(config.outputs, [](const KeyOutput& each) { return each.alg.name(); })},
      {"src_type", joined(config.src_types, [](Type each) { return to_string(each); })},
      {"acc_type",
       joined(config.outputs, [](const KeyOutput& each) { return to_string(each.acc_type); })},
      {"dst_type",
       joined(config.outputs, [](const KeyOutput& each) { return to_string(each.dst_type); })},
      {"post_op", joined(config.outputs, post_ops_text)}};
  const std::vector maps =
      transformed(config.outputs, [](const KeyOutput& each) { return each.alg.map(); });
  if (std::ranges::count(maps, "") < std::ssize(maps))
    list.push_back({"map", fmt::format("({})", fmt::join(maps, "),("))});
  if (std::ranges::any_of(config.outputs, &KeyOutput::has_initial))
    list.push_back({"initial", joined(config.outputs,
                                      [](const KeyOutput& each) { return each.has_initial; })});
  visit_fields([&](std::string_view name, auto value) { list.push_back(key_field(name, value)); },
               config);
  const auto leave_out = [&](std::initializer_list<std::string_view> names) {
    std::erase_if(list,
                  [&](const KeyField& field) { return std::ranges::count(names, field.name) > 0; });
  };
  if (config.grouping == Grouping::axes) leave_out({"grouping"});
  if (!has_lists(config.grouping)) leave_out({"segments_type", "entries_type", "preload"});
  if (!config.masked) leave_out({"masked"});
  if (!config.missing_keys) leave_out({"missing_keys"});
  if (!config.weighted) leave_out({"weighted"});
  if (!config.reproducible) leave_out({"reproducible"});
  if (!config.partial) leave_out({"partial"});
  if (!config.plain_states) leave_out({"plain_states"});
  if (config.result_rank == 0)
    leave_out({"result_rank", "blocked_dst", "post_type", "padding_bits"});
  return list;
}

std::string wrap_fields(const std::vector<KeyField>& list, std::string_view indent) {
  std::string lines;
  std::string line;
  for (const KeyField& field : list) {
    const std::string text = field_text(field);
    if (indent.size() + line.size() + text.size() >= 100) {
      lines += fmt::format("{}{}\n", indent, std::exchange(line, ""));
    }
    line += line.empty() ? text : " " + text;
  }
  return fmt::format("{}{}{}\n", lines, indent, line);
}

std::ostream& operator<<(std::ostream& out, const KernelConfig& config) {
  return out << fmt::format("{}", fmt::join(transformed(fields(config), field_text), " "));
}

void apply_pins(const Pins& pins, KernelConfig& config) {
  visit_how([](std::string_view, const auto& pin, auto& field) { field = pin.value_or(field); },
            pins, config);
}

std::vector<KeyField> Pins::fields() const {
  std::vector<KeyField> list;
  visit_how(
      [&](std::string_view name, const auto& pin) {
        if (pin) list.push_back(key_field(name, *pin));
      },
      *this);
  return list;
}

void Pins::set(std::string_view field, std::string_view value) {
  const std::string wanted = lower_case(field);
  std::vector<std::string_view> names;
  visit_how(
      [&](std::string_view name, auto& pin) {
        if (name == wanted) parse_pin(name, value, pin);
        names.push_back(name);
      },
      *this);
  if (std::ranges::count(names, wanted) > 0) return;
  const bool computed = std::ranges::count(clfold::fields({.grouping = Grouping::keys,
                                                           .result_rank = 1,
                                                           .reproducible = true,
                                                           .partial = true}),
                                           wanted, &KeyField::name) > 0;
  refuse("'{}' {}; these can be pinned: {}", field,
         computed ? "follows from the problem" : "is no field of the key", fmt::join(names, ", "));
}

std::ostream& operator<<(std::ostream& out, const Plan& plan) {
  if (plan.phases.empty()) return out << "no launch: the destination is empty\n";
  constexpr std::string_view indent = "           ";
  int number = 0;
  for (const Phase& phase : plan.phases) {
    out << fmt::format("phase {} of {}\n", ++number, plan.phases.size())
        << fmt::format("  kept     {}\n", axes_text(phase.nest.kept, phase.config))
        << fmt::format("  reduced  {}\n", axes_text(phase.nest.reduced, phase.config))
        << fmt::format("  key      {}",
                       wrap_fields(fields(phase.config), indent).substr(indent.size()))
        << fmt::format("  launch   {} x {} groups of {}, for {} x {} outputs\n", phase.groups,
                       phase.splits, phase.config.group_size, blocks_of(phase),
                       phase.block_outputs);
    for (const std::string_view reason : phase.reasons) out << "  why      " << reason << '\n';
  }
  return out << fmt::format("workspace  {} bytes\n", plan.workspace_bytes);
}

}  // namespace clfold

std::size_t std::hash<clfold::KernelConfig>::operator()(
    const clfold::KernelConfig& config) const noexcept {
  std::size_t mixed = 0;
  const auto mix = [&](auto value) { mixed = mixed * 1000003 + static_cast<std::size_t>(value); };
  for (const clfold::KeyOutput& output : config.outputs) {
    mix(clfold::OperatorFile::of(output.alg).hash);
    mix(std::hash<std::string_view>()(output.alg.map()));
    mix(output.has_initial);
    mix(output.dst_type);
    for (const clfold::KeyPostOp& post_op : output.post_ops) {
      mix(1 + static_cast<int>(post_op.alg));
      mix(post_op.tensor_type.value_or(clfold::Type::f32));
    }
  }
  for (const clfold::Type type : config.src_types) mix(type);
  clfold::visit_fields([&](std::string_view, auto value) { mix(value); }, config);
  return mixed;
}
