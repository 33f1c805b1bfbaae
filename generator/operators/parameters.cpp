#include "operators/parameters.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "arithmetic.hpp"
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
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    const OperatorFile& file = OperatorFile::of(alg_of(desc, i));
    if (!file.params) continue;
    for (const Field& field : *file.params) known.push_back(field.name);
  }
  if (std::ranges::count(known, name) > 0) return;
  if (known.empty()) refuse("the parameter '{}' is unknown; {} has none", name, desc.alg.name());
  refuse("the parameter '{}' is unknown; there are: {}", name, fmt::join(known, ", "));
}

bool has_field(const Operator& op, std::string_view name) {
  const std::optional<Fields>& fields = OperatorFile::of(op).params;
  return fields && std::ranges::count(*fields, name, &Field::name) > 0;
}

/// Whether only users' operators take the parameter, which then may be anything.
bool is_users_alone(std::string_view name, const ReductionDesc& desc) {
  bool theirs = false;
  for (std::size_t i = 0; i < desc.output_count(); ++i) {
    const Operator& op = alg_of(desc, i);
    if (!has_field(op, name)) continue;
    if (op.built_in() || OperatorFile::of(op).uses_power) return false;
    theirs = true;
  }
  return theirs;
}

}  // namespace

std::size_t params_alignment(const KeyOutput& output, const KernelConfig& config) {
  const std::optional<Fields>& fields = OperatorFile::of(output.alg).params;
  if (!fields) return 1;
  std::size_t alignment = 1;
  for (const Field& field : *fields)
    alignment = std::max(alignment, size_of(resolve(field.type, output, config)));
  return alignment;
}

std::int64_t params_bytes(const KeyOutput& output, const KernelConfig& config) {
  const std::optional<Fields>& fields = OperatorFile::of(output.alg).params;
  if (!fields) return 1;
  std::int64_t bytes = 0;
  for (const Field& field : *fields) {
    const int size = info(resolve(field.type, output, config)).size;
    bytes = round_up(bytes, size) + size;
  }
  return round_up(bytes, static_cast<std::int64_t>(params_alignment(output, config)));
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
    if (is_users_alone(name, desc_)) continue;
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
