#include "operators/operators.hpp"

#include <mutex>
#include <numeric>

#include "table.hpp"
#include "tensors/types.hpp"
#include "text/templates.hpp"
#include "transformed.hpp"

namespace clfold {
namespace {

/// An operator's code is templates/operators/NAME.cl. A form is a file that
/// replaces that code in some kernels. Several operators may share a form, so it has NAME where the
/// operator's name goes, and a `finish` for each of them.
struct OperatorRow {
  std::string_view name;
  std::string_view aliases;
  OperatorKind kind;
  std::string_view reproducible{};  ///< its form in operators/reproducible/, for floats
  std::string_view bytes{};         ///< its form in operators/bytes/, for one-byte elements
  /// Whether floats of these types take its form in operators/wide/, which has a larger state.
  bool (*wide)(Type src, Type acc) = nullptr;
  std::string_view folder{};  ///< of its own code, within templates/operators/
};

bool always(Type /*src*/, Type /*acc*/) { return true; }

constexpr OperatorRow norm_row(std::string_view name) {
  return {name, "", OperatorKind::statistic, "norm", "", nullptr, "norms/"};
}

constexpr auto operators = std::to_array<OperatorRow>({
    {"sum", "", OperatorKind::arithmetic, "sum"},
    {"mul", "prod product", OperatorKind::arithmetic, "", "", always},
    {"mean", "average", OperatorKind::statistic, "sum"},
    {"min", "amin", OperatorKind::selection},
    {"max", "amax", OperatorKind::selection},
    {"all", "", OperatorKind::logical},
    {"any", "", OperatorKind::logical},
    {"count_nonzero", "", OperatorKind::counting},
    {"absmax", "", OperatorKind::magnitude},
    {"argmin", "", OperatorKind::position},
    {"argmax", "", OperatorKind::position},
    {"variance", "var", OperatorKind::statistic, "variance", "variance"},
    {"stddev", "std", OperatorKind::statistic, "variance", "variance", squares_can_overflow},
    {"logsumexp", "", OperatorKind::statistic, "", "", always},
    {"dot", "", OperatorKind::arithmetic, "dot"},
    norm_row("norm_lp_max"),
    norm_row("norm_lp_sum"),
    norm_row("norm_lp_power_p_max"),
    norm_row("norm_lp_power_p_sum"),
});

/// Reads a form at its first use, and keeps it.
const OperatorFile& form_file(const std::string& path, const KeyOutput& output) {
  static std::mutex mutex;
  static std::map<std::tuple<std::string, std::string_view, Type>, OperatorFile> forms;
  const std::string_view name = output.alg.name();
  const std::scoped_lock lock(mutex);
  if (const auto found = forms.find({path, name, output.acc_type}); found != forms.end())
    return found->second;
  // The size of binned_t depends on a macro, which read_typedefs cannot see.
  Declarations types = library_types();
  types["binned_t"] = {{.type = {.type = Type::s64}, .elements = 1 + bins_of(output.acc_type)}};
  return forms
      .try_emplace({path, name, output.acc_type}, name, instantiate(template_text(path), name),
                   path, types)
      .first->second;
}

OperatorRow row_for(const Operator& op) {
  return op.built_in() ? row_of(operators, *op.built_in(), "alg")
                       : OperatorRow{"", "", OperatorKind::own};
}

Type common_type(const Operator& op, std::span<const Type> sources) {
  const std::span taken = sources.first(std::min(op.input_count(), sources.size()));
  return std::accumulate(taken.begin(), taken.end(), taken.front(), promote);
}

Type widest_integer(Type type) {
  return info(type).kind == TypeRow::signed_integer || type == Type::boolean ? Type::s64
                                                                             : Type::u64;
}

}  // namespace

bool squares_can_overflow(Type src, Type acc) {
  return src == Type::bf16 || size_of(src) >= size_of(acc);
}

std::vector<Alg> all_algs() { return values_of<Alg>(operators); }
std::string_view to_string(Alg alg) { return row_of(operators, alg, "alg").name; }
Alg parse_alg(std::string_view text) { return parse_row<Alg>(operators, text, "alg"); }

const OperatorFile& OperatorFile::of(const Operator& op) {
  if (op.own_) return *op.own_;
  static const std::vector<OperatorFile> files = transformed(operators, [](const OperatorRow& row) {
    const std::string path = fmt::format("operators/{}{}.cl", row.folder, row.name);
    return OperatorFile(row.name, template_text(path), path);
  });
  return row_of(files, op.alg_, "alg");
}

Operator::Operator(std::string_view name, std::string_view source, std::string_view file)
    : own_(std::make_shared<const OperatorFile>(name, source, file)) {}

std::string_view Operator::name() const { return OperatorFile::of(*this).name; }
std::string_view Operator::source() const { return OperatorFile::of(*this).text; }
std::string_view Operator::file() const { return OperatorFile::of(*this).file; }
std::size_t Operator::input_count() const { return OperatorFile::of(*this).inputs; }

bool operator==(const Operator& a, const Operator& b) {
  if (a.own_ == b.own_) return a.alg_ == b.alg_;
  return a.own_ && b.own_ && a.name() == b.name() && a.source() == b.source();
}

OperatorKind kind_of(const Operator& op) { return row_for(op).kind; }

bool is_binned(const KeyOutput& output, const KernelConfig& config) {
  return config.reproducible && is_float(output.acc_type) &&
         !row_for(output.alg).reproducible.empty();
}

bool is_wide(const KeyOutput& output, const KernelConfig& config) {
  const OperatorRow row = row_for(output.alg);
  // A key that merges by a plain product, as one made by hand may, has the plain state for it.
  const bool plain = config.plain_states || config.secondary_alg == SecondaryAlg::mul;
  return !plain && row.wide != nullptr && is_float(output.acc_type) && !is_binned(output, config) &&
         row.wide(config.src_types.front(), output.acc_type);
}

const OperatorFile& form_of(const KeyOutput& output, const KernelConfig& config) {
  const OperatorRow row = row_for(output.alg);
  if (is_binned(output, config))
    return form_file(fmt::format("operators/reproducible/{}.cl", row.reproducible), output);
  if (is_wide(output, config))
    return form_file(fmt::format("operators/wide/{}.cl", row.name), output);
  if (!config.reproducible && !row.bytes.empty() && size_of(config.src_types.front()) == 1)
    return form_file(fmt::format("operators/bytes/{}.cl", row.bytes), output);
  return OperatorFile::of(output.alg);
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
    case OperatorKind::own:
      return OperatorFile::of(op).fractional && !is_float(src) ? Type::f64 : src;
    case OperatorKind::selection: break;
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
