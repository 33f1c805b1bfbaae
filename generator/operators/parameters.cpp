#include "operators/parameters.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "plan/key_names.hpp"
#include "refuse.hpp"
#include "tensors/descriptor.hpp"
#include "tensors/types.hpp"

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

void check_name(const std::string& name, const ReductionDesc& desc) {
  std::vector<std::string_view> known;
  for (const Operator& op : algs_of(desc)) {
    const OperatorFile& file = OperatorFile::of(op);
    if (!file.params) continue;
    for (const Field& field : *file.params) known.push_back(field.name);
  }
  if (std::ranges::count(known, name) > 0) return;
  if (known.empty()) refuse("the parameter '{}' is unknown; {} has none", name, desc.alg.name());
  refuse("the parameter '{}' is unknown; there are: {}", name, fmt::join(known, ", "));
}

/// Whether only users' operators take the parameter, which then may be anything.
bool only_users_take(std::string_view name, const ReductionDesc& desc) {
  bool theirs = false;
  for (const Operator& op : algs_of(desc)) {
    if (!has_parameter(op, name)) continue;
    if (op.built_in() || OperatorFile::of(op).uses_power) return false;
    theirs = true;
  }
  return theirs;
}

}  // namespace

bool has_parameter(const Operator& op, std::string_view name) {
  const std::optional<Fields>& fields = OperatorFile::of(op).params;
  return fields && std::ranges::count(*fields, name, &Field::name) > 0;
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

Struct params_of(const KeyOutput& output, const KernelConfig& config, const Parameters* values) {
  const OperatorFile& file = OperatorFile::of(output.alg);
  Struct params;
  if (!file.params) params.put('\0');
  for (const Field& field : file.params.value_or(Fields()))
    put_scalar(params, values != nullptr ? values->value(field, file) : 0,
               resolve(field.type, output, config));
  return params;
}

std::optional<long double> Parameters::find(std::string_view name) const {
  for (const Params* params : {of_call_, &desc_.params}) {
    if (params == nullptr || !params->contains(name)) continue;
    return std::visit([](auto value) { return static_cast<long double>(value); },
                      params->find(name)->second);
  }
  if (name == "p") return desc_.p;
  if (name == "eps") return desc_.eps;
  if (name == "correction") return desc_.correction;
  return {};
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
  for (const KeyOutput& output : config.outputs) {
    const OperatorFile& file = OperatorFile::of(output.alg);
    if (!file.params) continue;
    for (const Field& field : *file.params) {
      const std::optional<long double> given = find(field.name);
      const Type type = resolve(field.type, output, config);
      complete = complete && given;
      if (!given || holds(type, *given)) continue;
      const bool can_widen = field.type.kind == FieldType::acc && type == Type::f32;
      refuse("{} is {}, which the {} {} cannot hold{}", field.name, static_cast<double>(*given),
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

long double Parameters::value(const Field& field, const OperatorFile& file) const {
  const std::optional<long double> given = find(field.name);
  if (!given)
    refuse("{} needs a value for its parameter '{}'; give one in params", file.name, field.name);
  return *given;
}

}  // namespace clfold
