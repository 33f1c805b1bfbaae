// What is folded. docs/results.md has the built-in operators, and docs/operators.md how to write
// one.
#pragma once

#include <clfold/export.hpp>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clfold {

/// A built-in operator. For the norms, S is the sum of abs(x)^p.
enum class Alg {
  sum,
  mul,
  mean,
  min,
  max,
  all,
  any,
  count_nonzero,
  absmax,
  argmin,
  argmax,
  variance,
  stddev,
  logsumexp,
  dot,                  ///< takes two inputs
  norm_lp_max,          ///< max(S, eps)^(1/p)
  norm_lp_sum,          ///< (S + eps)^(1/p)
  norm_lp_power_p_max,  ///< max(S, eps)
  norm_lp_power_p_sum,  ///< S + eps
  norm,                 ///< S^(1/p)
  count,
  count_nonfinite,
  last_argmin,
  last_argmax,
  histogram,
  // These take two inputs.
  weighted_mean,
  weighted_variance,
  covariance,
  correlation,
  // These select elements by their rank.
  quantile,
  median,
  topk,
  argtopk,
  bottomk,
  argbottomk,
  // These apply what they have folded to each element, so a destination has the source's shape.
  softmax,
  log_softmax,
  layer_norm,  ///< a second and a third input, if given, are a weight and a bias
  rms_norm,    ///< likewise
  normalize,   ///< x / max(norm, eps)
  quantize,
};

namespace detail {
struct OperatorFile;
struct OperatorMap;
}  // namespace detail

/// A built-in operator or one of your own. It is immutable and cheap to copy. Two of your own are
/// equal if their names, texts and maps are.
class CLFOLD_API Operator {
 public:
  Operator(Alg alg = Alg::sum) : alg_(alg) {}  // NOLINT(google-explicit-constructor)

  /// `source` is OpenCL C that defines NAME_state, NAME_identity, NAME_map, NAME_combine and
  /// NAME_finish. Errors call it `file`, or else NAME.cl.
  Operator(std::string_view name, std::string_view source, std::string_view file = "");
  /// The name is the file's stem.
  static Operator from_file(const std::filesystem::path& path);

  /// The same operator over expressions in OpenCL C, with commas between, in place of the inputs
  /// themselves. They call the inputs x0 to x7, and any other name is a parameter. For example,
  /// "fabs(x0) / dx + x1" suits max, and "x2, x1" chooses the inputs of a dot.
  [[nodiscard]] Operator over(std::string_view map) const;

  [[nodiscard]] std::optional<Alg> built_in() const {
    return own_ ? std::nullopt : std::optional(alg_);
  }
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string_view source() const;
  [[nodiscard]] std::string_view file() const;    ///< what errors call it
  [[nodiscard]] std::string_view map() const;     ///< what `over` was given; or empty
  [[nodiscard]] std::size_t input_count() const;  ///< that a reduction must have for it
  /// Whether it has a result for each element, as softmax does.
  [[nodiscard]] bool applies() const;
  /// Whether its results depend on the elements' positions, as those of argmax do.
  [[nodiscard]] bool uses_index() const;

  friend CLFOLD_API bool operator==(const Operator& a, const Operator& b);

 private:
  friend struct detail::OperatorFile;
  friend struct detail::OperatorMap;

  Alg alg_ = Alg::sum;
  std::shared_ptr<const detail::OperatorFile> own_;
  std::shared_ptr<const detail::OperatorMap> map_;
};

using Scalar = std::variant<std::int64_t, std::uint64_t, double>;

/// Values for the fields of operators' NAME_params, by name: {{"threshold", 0.5}}.
using Params = std::map<std::string, Scalar, std::less<>>;

/// Every built-in operator.
CLFOLD_API std::vector<Alg> all_algs();

CLFOLD_API std::string_view to_string(Alg alg);
/// Reads any letter case, and NumPy's spellings such as "prod" and "var".
CLFOLD_API Alg parse_alg(std::string_view text);

}  // namespace clfold
