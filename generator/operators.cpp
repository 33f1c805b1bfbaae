#include "operators.hpp"

#include "key_names.hpp"
#include "table.hpp"
#include "templates.hpp"
#include "types.hpp"

namespace clfold {
namespace {

constexpr std::array<Parameter, 2> norm{{{"p", &ReductionDesc::p}, {"eps", &ReductionDesc::eps}}};
constexpr std::array<Parameter, 2> spread{{{"correction", &ReductionDesc::correction}}};

constexpr std::array<OperatorRow, 14> operators{{
    {"sum", {}, OperatorRow::arithmetic, 1, {}},
    {"mul", {"prod", "product"}, OperatorRow::arithmetic, 1, {}},
    {"mean", {"average"}, OperatorRow::statistic, 1, {}},
    {"min", {"amin"}, OperatorRow::selection, 1, {}},
    {"max", {"amax"}, OperatorRow::selection, 1, {}},
    {"all", {}, OperatorRow::logical, 1, {}},
    {"any", {}, OperatorRow::logical, 1, {}},
    {"argmax", {}, OperatorRow::position, 2, {}},
    {"variance", {"var"}, OperatorRow::statistic, 4, spread},
    {"logsumexp", {}, OperatorRow::statistic, 2, {}},
    {"norm_lp_max", {}, OperatorRow::statistic, 2, norm},
    {"norm_lp_sum", {}, OperatorRow::statistic, 2, norm},
    {"norm_lp_power_p_max", {}, OperatorRow::statistic, 1, norm},
    {"norm_lp_power_p_sum", {}, OperatorRow::statistic, 1, norm},
}};

OperatorHooks read_hooks(Alg alg) {
  OperatorHooks found;
  const std::string name(info(alg).name);
  for (const Definition& definition : split_definitions(template_text(operator_file(alg)))) {
    if (definition.name == name + "_absorb") found.absorb = true;
    if (definition.name == name + "_params") found.params = true;
    if (definition.name == name + "_MERGE") {
      found.merge = parse_secondary_alg(identifiers(definition.text).back());
    }
  }
  return found;
}

}  // namespace

const OperatorRow& info(Alg alg) { return row_of(operators, alg, "alg"); }
std::string_view to_string(Alg alg) { return info(alg).name; }
Alg parse_alg(std::string_view text) { return parse_row<Alg>(operators, text, "alg"); }
std::string operator_file(Alg alg) { return fmt::format("operators/{}.cl", info(alg).name); }

const OperatorHooks& hooks(Alg alg) {
  static const auto all = [] {
    std::array<OperatorHooks, operators.size()> read;
    for (std::size_t i = 0; i < read.size(); ++i) read[i] = read_hooks(static_cast<Alg>(i));
    return read;
  }();
  return row_of(all, alg, "alg");
}

bool takes_power(Alg alg) { return info(alg).parameters[0].value == &ReductionDesc::p; }

bool needs_an_element(Alg alg) {
  return info(alg).family == OperatorRow::selection || info(alg).family == OperatorRow::position;
}

Type default_dst_type(Alg alg, Type src) {
  switch (info(alg).family) {
    case OperatorRow::arithmetic:
      if (is_float(src)) return src;
      return info(src).kind == TypeRow::signed_integer || src == Type::boolean ? Type::s64
                                                                               : Type::u64;
    case OperatorRow::statistic: return is_float(src) ? src : Type::f64;
    case OperatorRow::position: return Type::s64;
    case OperatorRow::logical: return Type::boolean;
    case OperatorRow::selection: break;
  }
  return src;
}

Type accumulator_type(Alg alg, Type src, Type dst, const Target& target) {
  const Type real = src == Type::f64 || dst == Type::f64 ? Type::f64 : Type::f32;
  switch (info(alg).family) {
    case OperatorRow::arithmetic: return is_float(src) ? real : default_dst_type(alg, src);
    case OperatorRow::statistic: return !is_float(src) && target.f64 ? Type::f64 : real;
    case OperatorRow::logical: return Type::u8;
    case OperatorRow::selection:
    case OperatorRow::position: break;
  }
  return info(src).value_type;
}

bool rounds(const KernelConfig& config) {
  return is_float(config.acc_type) && !needs_an_element(config.alg);
}

std::int64_t state_bytes(const KernelConfig& config) {
  const OperatorRow& row = info(config.alg);
  const int index_bytes = row.family == OperatorRow::position ? config.index_bits / 8 : 0;
  const int bytes = row.state_fields * std::max({info(config.acc_type).size, index_bytes, 4});
  return config.skip_nan ? (bytes + 7) / 8 * 8 + 8 : bytes;
}

}  // namespace clfold
