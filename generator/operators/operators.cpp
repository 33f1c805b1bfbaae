#include "operators/operators.hpp"

#include "table.hpp"
#include "tensors/types.hpp"
#include "text/templates.hpp"

namespace clfold {
namespace {

/// The rest is in templates/operators/NAME.cl.
struct OperatorRow {
  std::string_view name;
  std::array<std::string_view, 2> aliases;
  OperatorKind kind;
};

constexpr auto operators = std::to_array<OperatorRow>({
    {"sum", {}, OperatorKind::arithmetic},
    {"mul", {"prod", "product"}, OperatorKind::arithmetic},
    {"mean", {"average"}, OperatorKind::statistic},
    {"min", {"amin"}, OperatorKind::selection},
    {"max", {"amax"}, OperatorKind::selection},
    {"all", {}, OperatorKind::logical},
    {"any", {}, OperatorKind::logical},
    {"count_nonzero", {}, OperatorKind::counting},
    {"absmax", {}, OperatorKind::magnitude},
    {"argmin", {}, OperatorKind::position},
    {"argmax", {}, OperatorKind::position},
    {"variance", {"var"}, OperatorKind::statistic},
    {"stddev", {"std"}, OperatorKind::statistic},
    {"logsumexp", {}, OperatorKind::statistic},
    {"dot", {}, OperatorKind::arithmetic},
    {"norm_lp_max", {}, OperatorKind::statistic},
    {"norm_lp_sum", {}, OperatorKind::statistic},
    {"norm_lp_power_p_max", {}, OperatorKind::statistic},
    {"norm_lp_power_p_sum", {}, OperatorKind::statistic},
});

/// Null if the operator has no form in that folder.
const OperatorFile* find_form(const KeyOutput& output, std::string_view folder) {
  static const auto forms = [] {
    std::map<std::pair<std::string, int>, OperatorFile> all;
    for (const int bins : {bins_of(Type::f32), bins_of(Type::f64)}) {
      // The size of binned_t depends on a macro, which read_typedefs cannot see.
      Declarations types = library_types();
      types["binned_t"] = {{.type = {.type = Type::s64}, .elements = 1 + bins}};
      types = read_typedefs(tokenize(template_text("arithmetic/binned_moments.cl")), types);
      for (const OperatorRow& row : operators) {
        for (const char* each : {"reproducible", "bytes"}) {
          const std::string path = fmt::format("operators/{}/{}.cl", each, row.name);
          if (has_template(path))
            all.try_emplace({path, bins}, row.name, template_text(path), path, types);
        }
      }
    }
    return all;
  }();
  if (!output.alg.built_in()) return nullptr;
  const auto found = forms.find(
      {fmt::format("operators/{}/{}.cl", folder, output.alg.name()), bins_of(output.acc_type)});
  return found != forms.end() ? &found->second : nullptr;
}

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

std::vector<Alg> all_algs() { return values_of<Alg>(operators); }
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

OperatorKind kind_of(const Operator& op) {
  return op.built_in() ? row_of(operators, *op.built_in(), "alg").kind : OperatorKind::own;
}

bool is_binned(const KeyOutput& output, const KernelConfig& config) {
  return config.reproducible && is_float(output.acc_type) &&
         find_form(output, "reproducible") != nullptr;
}

const OperatorFile& form_of(const KeyOutput& output, const KernelConfig& config) {
  if (is_binned(output, config)) return *find_form(output, "reproducible");
  const bool bytes = !config.reproducible && size_of(config.src_types.front()) == 1;
  const OperatorFile* form = bytes ? find_form(output, "bytes") : nullptr;
  return form != nullptr ? *form : OperatorFile::of(output.alg);
}

bool needs_an_element(const Operator& op) {
  const OperatorKind kind = kind_of(op);
  return kind == OperatorKind::selection || kind == OperatorKind::magnitude ||
         kind == OperatorKind::position;
}

bool any_operator(const KernelConfig& config, bool OperatorFile::*trait) {
  return std::ranges::any_of(
      config.outputs, [&](const KeyOutput& output) { return OperatorFile::of(output.alg).*trait; });
}

Type default_dst_type(const Operator& op, std::span<const Type> sources) {
  const Type src = common_type(op, sources);
  switch (kind_of(op)) {
    case OperatorKind::arithmetic: return is_float(src) ? src : widest_integer(src);
    case OperatorKind::statistic: return is_float(src) ? src : Type::f64;
    case OperatorKind::magnitude: return unsigned_type(src);
    case OperatorKind::position:
    case OperatorKind::counting: return Type::s64;
    case OperatorKind::logical: return Type::boolean;
    case OperatorKind::selection:
    case OperatorKind::own: break;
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
  switch (kind_of(op)) {
    case OperatorKind::arithmetic: return is_float(src) ? real : widest_integer(src);
    case OperatorKind::statistic: return for_statistics;
    case OperatorKind::own:
      return is_float(src) || is_float(dst) ? for_statistics : widest_integer(src);
    case OperatorKind::logical: return Type::u8;
    case OperatorKind::counting: return Type::s64;
    case OperatorKind::magnitude:
    case OperatorKind::selection:
    case OperatorKind::position: break;
  }
  // A GPU would extend a narrow integer again after every comparison.
  if (!target.cpu && !is_float(src) && info(src).size < 4) return Type::s32;
  return info(kind_of(op) == OperatorKind::magnitude ? unsigned_type(src) : src).value_type;
}

Type result_type(const KeyOutput& output) {
  const OperatorKind kind = kind_of(output.alg);
  if (kind == OperatorKind::own) return info(output.dst_type).value_type;
  return kind == OperatorKind::position ? Type::s64 : output.acc_type;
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
