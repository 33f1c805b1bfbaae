#include "operators.hpp"

#include "table.hpp"
#include "templates.hpp"
#include "types.hpp"

namespace clfold {
namespace {

/// The rest is in templates/operators/NAME.cl.
struct OperatorRow {
  std::string_view name;
  std::array<std::string_view, 2> aliases;
  Family family;
};

constexpr std::array<OperatorRow, 19> operators{{
    {"sum", {}, Family::arithmetic},
    {"mul", {"prod", "product"}, Family::arithmetic},
    {"mean", {"average"}, Family::statistic},
    {"min", {"amin"}, Family::selection},
    {"max", {"amax"}, Family::selection},
    {"all", {}, Family::logical},
    {"any", {}, Family::logical},
    {"count_nonzero", {}, Family::counting},
    {"absmax", {}, Family::magnitude},
    {"argmin", {}, Family::position},
    {"argmax", {}, Family::position},
    {"variance", {"var"}, Family::statistic},
    {"stddev", {"std"}, Family::statistic},
    {"logsumexp", {}, Family::statistic},
    {"dot", {}, Family::arithmetic},
    {"norm_lp_max", {}, Family::norm},
    {"norm_lp_sum", {}, Family::norm},
    {"norm_lp_power_p_max", {}, Family::norm},
    {"norm_lp_power_p_sum", {}, Family::norm},
}};

Type common_type(const Operator& op, std::span<const Type> sources) {
  Type common = sources.front();
  for (std::size_t i = 1; i < std::min(op.input_count(), sources.size()); ++i) {
    common = promote(common, sources[i]);
  }
  return common;
}

Type widest_integer(Type type) {
  return info(type).kind == TypeRow::signed_integer || type == Type::boolean ? Type::s64
                                                                             : Type::u64;
}

}  // namespace

std::string_view to_string(Alg alg) { return row_of(operators, alg, "alg").name; }
Alg parse_alg(std::string_view text) { return parse_row<Alg>(operators, text, "alg"); }

const OperatorFile& OperatorFile::of(const Operator& op) {
  if (op.own_) return *op.own_;
  static const std::vector<OperatorFile> files = [] {
    std::vector<OperatorFile> all;
    for (const OperatorRow& row : operators) {
      const std::string path = fmt::format("operators/{}.cl", row.name);
      all.emplace_back(row.name, template_text(path), path);
    }
    return all;
  }();
  return row_of(files, op.alg_, "alg");
}

Operator::Operator(std::string_view name, std::string_view source, std::string_view file)
    : own_(std::make_shared<const OperatorFile>(name, source, file)) {}

std::string_view Operator::name() const { return OperatorFile::of(*this).name; }
std::string_view Operator::source() const { return OperatorFile::of(*this).text; }
std::size_t Operator::input_count() const { return OperatorFile::of(*this).inputs; }

bool operator==(const Operator& a, const Operator& b) {
  if (a.own_ == b.own_) return a.alg_ == b.alg_;
  return a.own_ && b.own_ && a.name() == b.name() && a.source() == b.source();
}

Family family_of(const Operator& op) {
  return op.built_in() ? row_of(operators, *op.built_in(), "alg").family : Family::own;
}

bool needs_an_element(const Operator& op) {
  const Family family = family_of(op);
  return family == Family::selection || family == Family::magnitude || family == Family::position;
}

bool takes_power(const KernelConfig& config) {
  return std::ranges::any_of(config.outputs, [](const KeyOutput& output) {
    return family_of(output.alg) == Family::norm;
  });
}

bool any_operator(const KernelConfig& config, bool OperatorFile::*trait) {
  return std::ranges::any_of(
      config.outputs, [&](const KeyOutput& output) { return OperatorFile::of(output.alg).*trait; });
}

Type default_dst_type(const Operator& op, std::span<const Type> sources) {
  const Type src = common_type(op, sources);
  switch (family_of(op)) {
    case Family::arithmetic: return is_float(src) ? src : widest_integer(src);
    case Family::statistic:
    case Family::norm: return is_float(src) ? src : Type::f64;
    case Family::magnitude: return unsigned_type(src);
    case Family::position:
    case Family::counting: return Type::s64;
    case Family::logical: return Type::boolean;
    case Family::selection:
    case Family::own: break;
  }
  return src;
}

Type accumulator_type(const Operator& op, std::span<const Type> sources, Type dst,
                      const Target& target) {
  const Type src = common_type(op, sources);
  sources = sources.first(std::min(op.input_count(), sources.size()));
  const Type real =
      dst == Type::f64 || std::ranges::count(sources, Type::f64) > 0 ? Type::f64 : Type::f32;
  const Type for_statistics = !is_float(src) && target.f64 ? Type::f64 : real;
  switch (family_of(op)) {
    case Family::arithmetic: return is_float(src) ? real : widest_integer(src);
    case Family::statistic:
    case Family::norm: return for_statistics;
    case Family::own: return is_float(src) || is_float(dst) ? for_statistics : widest_integer(src);
    case Family::logical: return Type::u8;
    case Family::counting: return Type::s64;
    case Family::magnitude:
    case Family::selection:
    case Family::position: break;
  }
  // A GPU would extend a narrow integer again after every comparison.
  if (!target.cpu && !is_float(src) && info(src).size < 4) return Type::s32;
  return info(family_of(op) == Family::magnitude ? unsigned_type(src) : src).value_type;
}

Type result_type(const KeyOutput& output) {
  const Family family = family_of(output.alg);
  if (family == Family::own) return info(output.dst_type).value_type;
  return family == Family::position ? Type::s64 : output.acc_type;
}

Type resolve(FieldType field, const KeyOutput& output, const KernelConfig& config) {
  switch (field.kind) {
    case FieldType::acc: return output.acc_type;
    case FieldType::result: return result_type(output);
    case FieldType::index: return config.index_bits == 32 ? Type::s32 : Type::s64;
    case FieldType::value:  // for an input that is not there, the compiler has the message
      return info(config.src_types[std::min(field.input, config.src_types.size() - 1)]).value_type;
    case FieldType::fixed: break;
  }
  return field.type;
}

}  // namespace clfold
