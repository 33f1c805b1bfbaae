#include "operators/operators.hpp"

#include <mutex>
#include <numeric>

#include "strings.hpp"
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
  std::string_view aliases{};
  OperatorKind kind;
  std::string_view reproducible{};  ///< its form in operators/reproducible/, for floats
  std::string_view bytes{};         ///< its form in operators/bytes/, for one-byte integers
  /// Whether floats of these types take its form in operators/wide/, which has a larger state.
  bool (*wide)(Type src, Type acc) = nullptr;
  std::string_view complex{};  ///< its form in operators/complex/, which takes the numbers' parts
  bool complex_result = false;
  std::string_view of_complex{};  ///< or else the real number that stands for a complex number @
  std::string_view initial{};     ///< the function that folds an initial value into a result
  std::string_view folder{};      ///< of its own code, within templates/operators/
  Ranking ranking = Ranking::none;
  std::optional<Type> dst_type{};  ///< its default, if that does not follow from the source's type
};

bool always(Type /*src*/, Type /*acc*/) { return true; }

constexpr std::string_view modulus = "complex_abs(@.re, @.im)";
constexpr std::string_view any_size = "fabs(@.re) + fabs(@.im)";

constexpr OperatorRow norm_row(std::string_view name) {
  return {.name = name,
          .kind = OperatorKind::statistic,
          .reproducible = "norm",
          .of_complex = modulus,
          .folder = "norms/"};
}

constexpr OperatorRow pair_row(std::string_view name) {
  return {.name = name, .kind = OperatorKind::statistic, .folder = "pairs/"};
}

constexpr OperatorRow select_row(std::string_view name, OperatorKind kind, Ranking ranking) {
  return {.name = name, .kind = kind, .folder = "select/", .ranking = ranking};
}

constexpr OperatorRow apply_row(std::string_view name, std::string_view aliases = "",
                                std::optional<Type> dst_type = {}) {
  return {.name = name,
          .aliases = aliases,
          .kind = OperatorKind::statistic,
          .folder = "apply/",
          .dst_type = dst_type};
}

constexpr auto operators = std::to_array<OperatorRow>({
    {.name = "sum",
     .kind = OperatorKind::arithmetic,
     .reproducible = "sum",
     .complex = "sum",
     .complex_result = true,
     .initial = "acc_add"},
    {.name = "mul",
     .aliases = "prod product",
     .kind = OperatorKind::arithmetic,
     .wide = always,
     .complex = "mul",
     .complex_result = true,
     .initial = "acc_mul"},
    {.name = "mean",
     .aliases = "average",
     .kind = OperatorKind::statistic,
     .reproducible = "sum",
     .complex = "sum",
     .complex_result = true},
    {.name = "min", .aliases = "amin", .kind = OperatorKind::selection, .initial = "acc_min"},
    {.name = "max", .aliases = "amax", .kind = OperatorKind::selection, .initial = "acc_max"},
    {.name = "all", .kind = OperatorKind::logical, .of_complex = any_size},
    {.name = "any", .kind = OperatorKind::logical, .of_complex = any_size},
    {.name = "count_nonzero", .kind = OperatorKind::counting, .of_complex = any_size},
    {.name = "absmax",
     .kind = OperatorKind::magnitude,
     .of_complex = modulus,
     .initial = "acc_max"},
    {.name = "argmin", .kind = OperatorKind::position},
    {.name = "argmax", .kind = OperatorKind::position},
    {.name = "variance",
     .aliases = "var",
     .kind = OperatorKind::statistic,
     .reproducible = "variance",
     .bytes = "variance",
     .complex = "variance"},
    {.name = "stddev",
     .aliases = "std",
     .kind = OperatorKind::statistic,
     .reproducible = "variance",
     .bytes = "variance",
     .wide = squares_can_overflow,
     .complex = "variance"},
    {.name = "logsumexp", .kind = OperatorKind::statistic, .wide = always},
    {.name = "dot",
     .kind = OperatorKind::arithmetic,
     .reproducible = "dot",
     .complex = "dot",
     .complex_result = true,
     .initial = "acc_add"},
    norm_row("norm_lp_max"),
    norm_row("norm_lp_sum"),
    norm_row("norm_lp_power_p_max"),
    norm_row("norm_lp_power_p_sum"),
    norm_row("norm"),
    {.name = "count", .kind = OperatorKind::counting, .of_complex = "@.re"},
    {.name = "count_nonfinite",
     .kind = OperatorKind::counting,
     .of_complex = "(@.re - @.re) + (@.im - @.im)"},
    {.name = "last_argmin", .kind = OperatorKind::position},
    {.name = "last_argmax", .kind = OperatorKind::position},
    {.name = "histogram", .kind = OperatorKind::binning},
    pair_row("weighted_mean"),
    pair_row("weighted_variance"),
    pair_row("covariance"),
    pair_row("correlation"),
    select_row("quantile", OperatorKind::statistic, Ranking::quantile),
    select_row("median", OperatorKind::statistic, Ranking::median),
    select_row("topk", OperatorKind::selection, Ranking::largest),
    select_row("argtopk", OperatorKind::position, Ranking::largest),
    select_row("bottomk", OperatorKind::selection, Ranking::smallest),
    select_row("argbottomk", OperatorKind::position, Ranking::smallest),
    apply_row("softmax"),
    apply_row("log_softmax", "logsoftmax"),
    apply_row("layer_norm", "layernorm"),
    apply_row("rms_norm", "rmsnorm"),
    apply_row("normalize", "normalise"),
    apply_row("quantize", "quantise", Type::s8),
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
                       : OperatorRow{.name = "", .kind = OperatorKind::own};
}

/// The type that an expression is computed to: f32, unless that would lose an input's digits.
Type real_type(const OperatorMap::Expression& expression, std::span<const Type> sources, Type dst) {
  std::optional<Type> common;
  for (const auto& input : expression.inputs)
    common = promote(common.value_or(sources[input.second]), sources[input.second]);
  const Type part = part_of(common.value_or(Type::f32));
  return part == Type::f64 || !is_float(part) || part_of(dst) == Type::f64 ? Type::f64 : Type::f32;
}

/// The arguments that the operator's own file takes, of which some may be complex.
std::vector<Feed> arguments_of(const Operator& op, std::span<const Type> sources, Type dst) {
  std::vector<Feed> all;
  const OperatorMap* map = OperatorMap::of(op);
  for (std::size_t i = 0; map == nullptr && i < std::min(op.input_count(), sources.size()); ++i) {
    const std::string name = fmt::format("x{}", i);
    all.push_back({{name, {{name, i}}}, sources[i]});
  }
  for (std::size_t i = 0; map != nullptr && i < map->expressions.size(); ++i) {
    const OperatorMap::Expression& expression = map->expressions[i];
    const std::optional<std::size_t> choice = expression.choice();
    all.push_back({expression, choice ? sources[*choice] : real_type(expression, sources, dst)});
  }
  return all;
}

bool is_plain(const Operator& op, std::span<const Type> sources) {
  return OperatorMap::of(op) == nullptr && std::ranges::none_of(sources, is_complex);
}

bool takes_complex(const Operator& op, std::span<const Type> sources) {
  return std::ranges::any_of(sources, is_complex) &&
         std::ranges::any_of(arguments_of(op, sources, Type::f32), is_complex, &Feed::type);
}

/// Whether the operator takes its form for complex numbers.
bool takes_parts(const KeyOutput& output, const KernelConfig& config) {
  return !row_for(output.alg).complex.empty() && takes_complex(output.alg, config.src_types);
}

/// The types that decide those of the accumulator and the result.
std::vector<Type> argument_types(const Operator& op, std::span<const Type> sources, Type dst) {
  if (!is_plain(op, sources)) return transformed(arguments_of(op, sources, dst), &Feed::type);
  const std::span taken = sources.first(std::min(op.input_count(), sources.size()));
  return {taken.begin(), taken.end()};
}

Type common_type(const std::vector<Type>& types) {
  return std::accumulate(types.begin(), types.end(), types.front(), promote);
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
bool Operator::applies() const { return OperatorFile::of(*this).applies; }
bool Operator::uses_index() const { return OperatorFile::of(*this).uses_index; }
std::string_view Operator::source() const { return OperatorFile::of(*this).text; }
std::string_view Operator::file() const { return OperatorFile::of(*this).file; }

bool operator==(const Operator& a, const Operator& b) {
  if (a.map() != b.map()) return false;
  if (a.own_ == b.own_) return a.alg_ == b.alg_;
  return a.own_ && b.own_ && a.name() == b.name() && a.source() == b.source();
}

OperatorKind kind_of(const Operator& op) { return row_for(op).kind; }

Ranking ranking_of(const Operator& op) { return row_for(op).ranking; }

std::string_view initial_fold(const Operator& op) { return row_for(op).initial; }

bool gives_complex(const Operator& op, std::span<const Type> sources) {
  return row_for(op).complex_result && takes_complex(op, sources);
}

std::vector<Feed> feeds_of(const Operator& op, std::span<const Type> sources, Type dst) {
  const bool converts = op.built_in() && takes_complex(op, sources);
  if (!converts && OperatorMap::of(op) == nullptr) return {};
  std::vector<Feed> arguments = arguments_of(op, sources, dst);
  if (!converts) return arguments;
  const OperatorRow row = row_for(op);
  if (row.complex.empty() && row.of_complex.empty()) {
    refuse(
        "{} takes no complex numbers; give it a real one by a map, such as x0.re or hypot(x0.re, "
        "x0.im)",
        op.name());
  }
  std::vector<Feed> feeds;
  for (const Feed& argument : arguments) {
    const auto add = [&](std::string_view text, Type type) {
      feeds.push_back({argument.expression, type});
      feeds.back().expression.text = replace_all(std::string(text), "@", argument.expression.text);
    };
    if (row.complex.empty()) {
      add(row.of_complex, real_type(argument.expression, sources, dst));
      continue;
    }
    add(is_complex(argument.type) ? "@.re" : "@", part_of(argument.type));
    add(is_complex(argument.type) ? "@.im" : "0", part_of(argument.type));
  }
  return feeds;
}

std::vector<Type> fed_types(const KeyOutput& output, const KernelConfig& config) {
  if (is_plain(output.alg, config.src_types)) return config.src_types;
  const std::vector<Feed> feeds = feeds_of(output.alg, config.src_types, output.dst_type);
  return feeds.empty() ? config.src_types : transformed(feeds, &Feed::type);
}

Fields map_params(const KeyOutput& output, const KernelConfig& config) {
  const OperatorMap* map = OperatorMap::of(output.alg);
  if (map == nullptr) return {};
  Type type = Type::f32;
  for (const OperatorMap::Expression& expression : map->expressions) {
    if (!expression.params.empty())
      type = promote(type, real_type(expression, config.src_types, output.dst_type));
  }
  return transformed(map->params, [&](const std::string& name) {
    return Field{name, {.type = type}};
  });
}

bool is_binned(const KeyOutput& output, const KernelConfig& config) {
  return config.reproducible && is_float(output.acc_type) &&
         !row_for(output.alg).reproducible.empty() && !takes_parts(output, config);
}

bool has_exact_sums(const KeyOutput& output, const KernelConfig& config) {
  if (!config.reproducible) return false;
  const OperatorFile& file = form_of(output, config);
  if (file.merge != SecondaryAlg::sum || !file.state || file.state->empty()) return false;
  return is_float(resolve(file.state->front().type, output, config));
}

bool is_wide(const KeyOutput& output, const KernelConfig& config) {
  const OperatorRow row = row_for(output.alg);
  // A key that merges by a plain product, as one made by hand may, has the plain state for it.
  const bool plain = config.plain_states || config.secondary_alg == SecondaryAlg::mul;
  return !plain && row.wide != nullptr && is_float(output.acc_type) && !is_binned(output, config) &&
         !takes_parts(output, config) &&
         row.wide(fed_types(output, config).front(), output.acc_type);
}

const OperatorFile& form_of(const KeyOutput& output, const KernelConfig& config) {
  const OperatorRow row = row_for(output.alg);
  if (takes_parts(output, config))
    return form_file(fmt::format("operators/complex/{}.cl", row.complex), output);
  if (is_binned(output, config))
    return form_file(fmt::format("operators/reproducible/{}.cl", row.reproducible), output);
  if (is_wide(output, config))
    return form_file(fmt::format("operators/wide/{}.cl", row.name), output);
  if (!config.reproducible && !row.bytes.empty() &&
      is_byte_integer(fed_types(output, config).front()))
    return form_file(fmt::format("operators/bytes/{}.cl", row.bytes), output);
  return OperatorFile::of(output.alg);
}

bool needs_an_element(const Operator& op) {
  const OperatorKind kind = kind_of(op);
  if (selects(op)) return false;
  return kind == OperatorKind::selection || kind == OperatorKind::magnitude ||
         kind == OperatorKind::position;
}

bool has_several_values(const KernelConfig& config) {
  return std::ranges::any_of(config.outputs, [](const KeyOutput& output) {
    return OperatorFile::of(output.alg).values > 0;
  });
}

bool uses_count(const KernelConfig& config) {
  return config.partial || applies(config) || any_operator(config, &OperatorFile::uses_count);
}

bool any_operator(const KernelConfig& config, bool OperatorFile::*trait) {
  return std::ranges::any_of(
      config.outputs, [&](const KeyOutput& output) { return OperatorFile::of(output.alg).*trait; });
}

Type default_dst_type(const Operator& op, std::span<const Type> sources) {
  if (const std::optional<Type> fixed = row_for(op).dst_type) return *fixed;
  const std::vector<Type> types = argument_types(op, sources, Type::f32);
  Type src = op.applies() ? types.front() : common_type(types);
  if (op.built_in() && !row_for(op).complex_result) src = part_of(src);
  // One byte holds too little of a computed result.
  const Type computed = is_float(src) && size_of(src) == 1 ? Type::f32 : src;
  switch (kind_of(op)) {
    case OperatorKind::arithmetic: return is_float(src) ? computed : widest_integer(src);
    case OperatorKind::statistic: return is_float(src) ? computed : Type::f64;
    case OperatorKind::magnitude: return unsigned_type(src);
    case OperatorKind::position:
    case OperatorKind::binning:
    case OperatorKind::counting: return Type::s64;
    case OperatorKind::logical: return Type::boolean;
    case OperatorKind::own:
      return OperatorFile::of(op).fractional && !is_float(src) ? Type::f64 : computed;
    case OperatorKind::selection: break;
  }
  return src;
}

Type accumulator_type(const Operator& op, std::span<const Type> sources, Type dst,
                      const Target& target) {
  const std::vector<Type> types = argument_types(op, sources, dst);
  const auto is_f64 = [](Type type) { return part_of(type) == Type::f64; };
  const Type real = is_f64(dst) || std::ranges::any_of(types, is_f64) ? Type::f64 : Type::f32;
  const Type common = op.applies() ? types.front() : common_type(types);
  const Type src = is_complex(common) ? real : common;
  const Type for_statistics = !is_float(src) && target.f64 ? Type::f64 : real;
  switch (kind_of(op)) {
    case OperatorKind::arithmetic: return is_float(src) ? real : widest_integer(src);
    case OperatorKind::statistic:
      if (!selects(op)) return for_statistics;
      [[fallthrough]];  // a quantile of integers stays exact in an integer destination
    case OperatorKind::own:
      return is_float(src) || is_float(dst) ? for_statistics : widest_integer(src);
    case OperatorKind::logical: return Type::u8;
    case OperatorKind::binning:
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
  if (is_complex(output.dst_type)) return complex_of(output.acc_type);
  return kind == OperatorKind::position ? Type::s64 : output.acc_type;
}

Type resolve(FieldType field, const KeyOutput& output, const KernelConfig& config) {
  switch (field.kind) {
    case FieldType::acc: return output.acc_type;
    case FieldType::result: return result_type(output);
    case FieldType::index: return config.index_bits == 32 ? Type::s32 : Type::s64;
    case FieldType::value: {  // for an input that is not there, the compiler has the message
      const std::vector<Type> types = fed_types(output, config);
      return info(types[std::min(field.input, types.size() - 1)]).value_type;
    }
    case FieldType::fixed: break;
  }
  return field.type;
}

}  // namespace clfold
