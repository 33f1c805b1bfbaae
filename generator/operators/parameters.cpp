#include "operators/parameters.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "plan/key_names.hpp"
#include "refuse.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

bool holds(Type type, long double value) {
  const TypeRow& row = info(type);
  if (type == Type::f64) return true;
  if (row.kind == TypeRow::floating) {
    const long double size = std::abs(value);
    return value == 0 || !std::isfinite(value) || (size >= FLT_TRUE_MIN && size <= FLT_MAX);
  }
  const bool is_signed = row.kind == TypeRow::signed_integer;
  const long double end = std::ldexp(1.0L, 8 * row.size - (is_signed ? 1 : 0));
  return value == std::floor(value) && value < end && value >= (is_signed ? -end : 0);
}

/// A histogram's bins and range come from the descriptor's own members, since a plan depends on
/// them.
std::vector<std::string_view> parameter_names(const Operator& op) {
  std::vector<std::string_view> names;
  const std::optional<Fields>& fields = OperatorFile::of(op).params;
  if (fields && kind_of(op) != OperatorKind::binning)
    names = transformed(*fields, [](const Field& field) { return std::string_view(field.name); });
  if (const OperatorMap* map = OperatorMap::of(op))
    names.insert(names.end(), map->params.begin(), map->params.end());
  return names;
}

long double as_real(const Scalar& scalar) {
  return std::visit([](auto value) { return static_cast<long double>(value); }, scalar);
}

void check_name(const std::string& name, const ReductionDesc& desc) {
  std::vector<std::string_view> known;
  for (const Operator& op : algs_of(desc))
    std::ranges::copy(parameter_names(op), std::back_inserter(known));
  if (std::ranges::count(known, name) > 0) return;
  if (known.empty()) refuse("the parameter '{}' is unknown; {} has none", name, desc.alg.name());
  refuse("the parameter '{}' is unknown; there are: {}", name, fmt::join(known, ", "));
}

/// Whether only users' operators take the parameter, which then may be anything.
bool only_users_take(std::string_view name, const ReductionDesc& desc) {
  bool theirs = false;
  for (const Operator& op : algs_of(desc)) {
    if (!has_parameter(op, name)) continue;
    const OperatorFile& file = OperatorFile::of(op);
    if ((op.built_in() || file.uses_power) && file.params &&
        std::ranges::count(*file.params, name, &Field::name) > 0)
      return false;
    theirs = true;
  }
  return theirs;
}

void check_initial(long double initial, const KeyOutput& output, const KernelConfig& config) {
  // A GPU's accumulator for the extreme of narrow integers is wider than a CPU's.
  const Type limits = needs_an_element(output.alg) && !is_float(output.acc_type)
                          ? default_dst_type(output.alg, config.src_types)
                          : output.acc_type;
  if (!holds(limits, initial))
    refuse("initial is {}, which {} cannot hold", static_cast<double>(initial), to_string(limits));
}

}  // namespace

bool has_parameter(const Operator& op, std::string_view name) {
  return std::ranges::count(parameter_names(op), name) > 0;
}

void put_scalar(Struct& into, long double value, Type type) {
  if (type == Type::f64) return into.put(static_cast<double>(value));
  if (type == Type::f32) return into.put(static_cast<float>(value));
  const auto bits = value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                              : static_cast<std::uint64_t>(value);
  switch (size_of(type)) {
    case 1: return into.put(static_cast<std::uint8_t>(bits));
    case 2: return into.put(static_cast<std::uint16_t>(bits));
    case 4: return into.put(static_cast<std::uint32_t>(bits));
    default: return into.put(bits);
  }
}

Fields parameter_fields(const KeyOutput& output, const KernelConfig& config) {
  Fields all = OperatorFile::of(output.alg).params.value_or(Fields());
  std::ranges::move(map_params(output, config), std::back_inserter(all));
  return all;
}

Struct own_params_of(const KeyOutput& output, const KernelConfig& config,
                     const Parameters* values) {
  const OperatorFile& file = OperatorFile::of(output.alg);
  Struct params;
  if (!file.params) params.put('\0');
  for (const Field& field : file.params.value_or(Fields()))
    put_scalar(params, values != nullptr ? values->value(field, output.alg) : 0,
               resolve(field.type, output, config));
  return params;
}

Struct params_of(std::size_t output, const KernelConfig& config, const Parameters* values) {
  const KeyOutput& key = config.outputs[output];
  Struct mapped;
  mapped.append(own_params_of(key, config, values));
  for (const Field& field : map_params(key, config))
    put_scalar(mapped, values != nullptr ? values->value(field, key.alg) : 0, field.type.type);
  if (!key.has_initial) return mapped;
  Struct all;
  all.append(mapped);
  put_scalar(all, values != nullptr ? values->initial(output) : 0, key.acc_type);
  return all;
}

long double Parameters::initial(std::size_t output) const {
  return as_real(dst_of(desc_, output).initial.value_or(0.0));
}

std::optional<long double> Parameters::given(std::string_view name) const {
  for (const Params* params : {of_call_, &desc_.params}) {
    if (params != nullptr && params->contains(name)) return as_real(params->find(name)->second);
  }
  return {};
}

std::optional<long double> Parameters::find(std::string_view name) const {
  if (const std::optional<long double> value = given(name)) return value;
  if (name == "p") return desc_.p;
  if (name == "eps") return desc_.eps;
  if (name == "correction") return desc_.correction;
  return {};
}

std::optional<long double> Parameters::find(const Field& field, const Operator& op) const {
  const OperatorMap* map = OperatorMap::of(op);
  if (map != nullptr && map->params.contains(field.name)) return given(field.name);
  return kind_of(op) == OperatorKind::binning ? histogram_parameter(desc_, field.name)
                                              : find(field.name);
}

void Parameters::check() const {
  for (const Params* params : {of_call_, &desc_.params}) {
    if (params == nullptr) continue;
    for (const auto& param : *params) check_name(param.first, desc_);
  }
  for (const std::string_view name : {"p", "eps", "correction"}) {
    const auto value = static_cast<double>(*find(name));
    if (std::isfinite(value) && (name == "p" ? value > 0 : value >= 0)) continue;
    if (only_users_take(name, desc_)) continue;
    refuse("{} is {}; it must be finite{}", name, value,
           name == "p" ? " and above 0" : ", and 0 or more");
  }
}

bool Parameters::fit(const KernelConfig& config) const {
  if (config.power != Power::none && config.power != power()) {
    refuse("p is {}, but this reduction was created for a p that is {}; create another",
           static_cast<double>(*find("p")), to_string(config.power));
  }
  bool complete = true;
  for (std::size_t i = 0; i < config.outputs.size(); ++i) {
    const KeyOutput& output = config.outputs[i];
    if (output.has_initial) check_initial(initial(i), output, config);
    for (const Field& field : parameter_fields(output, config)) {
      const std::optional<long double> value = find(field, output.alg);
      const Type type = resolve(field.type, output, config);
      complete = complete && value;
      if (!value || holds(type, *value)) continue;
      const bool can_widen = field.type.kind == FieldType::acc && type == Type::f32;
      refuse("{} is {}, which the {} {} cannot hold{}", field.name, static_cast<double>(*value),
             to_string(type), can_widen ? "accumulator" : "field",
             can_widen ? "; set the dst type to f64" : "");
    }
  }
  return complete;
}

Power Parameters::power() const {
  const long double p = *find("p");
  if (p == 1) return Power::one;
  if (p == 2) return Power::two;
  return p < 1 ? Power::below_one : Power::general;
}

long double Parameters::value(const Field& field, const Operator& op) const {
  const std::optional<long double> found = find(field, op);
  if (!found)
    refuse("{} needs a value for its parameter '{}'; give one in params", op.name(), field.name);
  return *found;
}

}  // namespace clfold
