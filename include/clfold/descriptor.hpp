// What to compute. docs/results.md says what each operator returns.
#pragma once

#include <array>
#include <clfold/operator.hpp>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clfold {

inline constexpr int max_rank = 12;
inline constexpr std::size_t max_sources = 8;  ///< `src` and `more_inputs` together
inline constexpr std::size_t max_inputs = 4;   ///< of those, that fit the first arrays of a Nest
inline constexpr std::size_t max_outputs = 8;
inline constexpr std::size_t max_post_ops = 32;  ///< of all outputs together

/// An extent that stands for every size in a problem to precompile, or for an unknown size in a
/// partial result. It is `null` in JSON.
inline constexpr std::int64_t any_extent = INT64_MIN;
/// A source's stride that stands for every stride, in a problem to precompile.
inline constexpr std::int64_t any_stride = any_extent;

/// An element type. A `boolean` is one byte, true unless it is zero; its name in text is "bool".
/// c64 and c128 are std::complex of float and of double. f8_e4m3 has no infinity.
enum class Type {
  f16,
  bf16,
  f32,
  f64,
  s8,
  s16,
  s32,
  s64,
  u8,
  u16,
  u32,
  u64,
  boolean,
  f8_e4m3,
  f8_e5m2,
  c64,
  c128
};

enum class Order {
  any,              ///< float sums may differ in their last bits between runs
  deterministic,    ///< the same bits for the same device, release, descriptor and split
  reproducible,     ///< the same bits on every device, in any order and any split
  batch_invariant,  ///< deterministic, and an output's bits do not depend on the other outputs
};

/// The axes to reduce. A negative axis counts from the end.
class Axes {
 public:
  Axes() = delete;  ///< `{}` could mean either: say Axes::all() or Axes::none()
  Axes(std::initializer_list<int> axes) : list_(axes) {}
  explicit Axes(std::vector<int> axes) : list_(std::move(axes)) {}

  static Axes all() { return Axes(std::nullopt); }
  static Axes none() { return Axes(std::vector<int>()); }

  /// The axes as they were given, or nothing for all().
  [[nodiscard]] const std::optional<std::vector<int>>& list() const { return list_; }

 private:
  explicit Axes(std::nullopt_t /*all*/) {}

  std::optional<std::vector<int>> list_;
};

/// How a quantile that falls between two elements is found, as in NumPy.
enum class QuantileMethod { linear, lower, higher, nearest, midpoint };

/// One quantile, or a list, whose results lie along a new last axis. Each is from 0 to 1.
class Quantiles {
 public:
  Quantiles(double q) : values_{q} {}  // NOLINT(google-explicit-constructor)
  static Quantiles list(std::vector<double> all) { return Quantiles(std::move(all), true); }

  [[nodiscard]] const std::vector<double>& values() const { return values_; }
  [[nodiscard]] bool is_list() const { return is_list_; }

 private:
  explicit Quantiles(std::vector<double> all, bool as_list)
      : values_(std::move(all)), is_list_(as_list) {}

  std::vector<double> values_;
  bool is_list_ = false;
};

/// A view of a buffer: element (i, j, ...) is at offset + i * strides[0] + j * strides[1] + ...
struct TensorDesc {
  Type type = Type::f32;
  std::vector<std::int64_t> shape{};
  std::vector<std::int64_t> strides{};  ///< in elements, of any sign; empty for dense C order
  std::int64_t offset = 0;              ///< in elements
  std::string layout{};  ///< one of oneDNN's tags, such as "nhwc" or "aBcd16b", in place of strides
};

/// What a post-op makes of a result x. The defaults of alpha and beta are in brackets.
enum class PostAlg {
  sum,        ///< x + alpha * (what the destination held - beta) [1, 0]
  relu,       ///< x, or alpha * x where x is negative [0]
  linear,     ///< alpha * x + beta [1, 0]
  clip,       ///< x, kept between alpha and beta [-inf, inf]
  pow,        ///< alpha * x^beta [1, 1]
  hardswish,  ///< x * clip(alpha * x + beta, 0, 1) [1/6, 1/2]
  round,      ///< to the nearest integer, ties to even
  sqrt,
  abs,
  exp,
  log,
  // These take an element of `tensor` as their second operand.
  add,
  sub,
  mul,
  div,
  min,
  max,
};

struct PostOp {
  PostAlg alg = PostAlg::sum;
  std::optional<double> alpha{};
  std::optional<double> beta{};
  std::optional<TensorDesc> tensor{};  ///< broadcasts to the destination's shape
};

struct OutputDesc {
  std::optional<Type> type{};           ///< by default, what docs/results.md lists
  std::vector<std::int64_t> strides{};  ///< no two elements may overlap; empty for dense C order
  std::int64_t offset = 0;
  std::string layout{};  ///< a tag in place of strides, or "any" to follow the source
  /// The source's shape, with 1 on the axes to reduce, in place of `axes` and `keepdims`.
  std::optional<std::vector<std::int64_t>> shape{};
  std::vector<PostOp> post_ops{};  ///< applied in order, before the one conversion to `type`
  /// For sum, mul, dot, min, max and absmax: one more value that each result folds.
  std::optional<Scalar> initial{};
};

struct Output {
  Operator alg{};
  OutputDesc dst{};
};

// Ragged data, which docs/ragged.md describes. Its lists are dense, and of s32, u32, s64 or u64.
// Keys may be of any integer type, or bools.

/// Result i folds the rows from offsets[i] up to offsets[i + 1].
struct SegmentsDesc {
  std::int64_t count = 0;  ///< there are count + 1 offsets
  Type type = Type::s32;
};

/// The segments divide this list, whose entries name rows.
struct IndicesDesc {
  std::int64_t count = 0;
  Type type = Type::s32;
  /// The last of `more_inputs` has an element for each index, and is not gathered.
  bool weighted = false;
};

/// Each row has a key, and result i folds the rows whose key is i.
struct KeysDesc {
  std::int64_t bins = 0;
  Type type = Type::s32;
  std::optional<std::int64_t> missing{};  ///< a row with this key is left out
};

struct ReductionDesc {
  Operator alg{};
  TensorDesc src{};
  Axes axes = Axes::all();
  bool keepdims = false;  ///< reduced axes stay in the destination's shape, with extent 1
  OutputDesc dst{};
  double p = 2;           ///< norms: the power, above 0
  double eps = 0;         ///< norms, layer_norm, rms_norm and normalize
  double correction = 0;  ///< variance, stddev: the divisor is the count minus this
  bool skip_nan = false;  ///< leaves NaN out, of the count too
  Order order = Order::any;
  /// Inputs after `src`. All broadcast to one shape as in NumPy, and `axes` are that shape's.
  std::vector<TensorDesc> more_inputs{};
  /// Results after that of `alg` and `dst`, from the same pass. An operator that takes fewer inputs
  /// than there are gets the first ones, unless Operator::over chooses others.
  std::vector<Output> more_outputs{};
  Params params{};  ///< for users' operators; a call can give or override them
  /// With any of these, rows along the first axis, or the one in `axes`, are folded, and the others
  /// are kept.
  std::optional<SegmentsDesc> segments{};
  std::optional<IndicesDesc> indices{};
  std::optional<KeysDesc> keys{};
  /// Bools that broadcast to the sources' shape. Where one is false, the element is left out.
  std::optional<TensorDesc> where{};
  /// For `histogram`: so many equal bins, from the first number of `range` to the second.
  std::int64_t histogram_bins = 10;
  std::optional<std::array<double, 2>> range{};
  std::optional<Quantiles> q{};  ///< for `quantile`
  QuantileMethod method = QuantileMethod::linear;
  std::optional<std::int64_t> k{};  ///< for topk, argtopk, bottomk and argbottomk

  /// The inputs are `src`, `more_inputs`, and last `where`.
  [[nodiscard]] std::size_t input_count() const { return 1 + more_inputs.size() + (where ? 1 : 0); }
  [[nodiscard]] std::size_t output_count() const { return 1 + more_outputs.size(); }
  [[nodiscard]] const TensorDesc& input(std::size_t i) const {
    if (where && i == 1 + more_inputs.size()) return *where;
    return i == 0 ? src : more_inputs.at(i - 1);
  }
  [[nodiscard]] Output output(std::size_t i) const {
    return i == 0 ? Output{alg, dst} : more_outputs.at(i - 1);
  }
};

/// Checks a descriptor, and returns a destination with the type, shape and strides filled in. A
/// blocked one has a layout and no strides.
CLFOLD_API TensorDesc destination(const ReductionDesc& desc, std::size_t output = 0);

/// Checks a descriptor, and returns all that a call reads, in order: `src`, `more_inputs`, `where`,
/// any offsets, indices or keys, and then the tensors of its post-ops.
CLFOLD_API std::vector<TensorDesc> call_inputs(const ReductionDesc& desc);

/// The size of the smallest buffer that holds the view.
CLFOLD_API std::size_t buffer_bytes(const TensorDesc& tensor);

/// One loop through a tensor's memory: it moves by `stride` elements for every `step` along `axis`.
struct LayoutAxis {
  std::size_t axis = 0;
  std::int64_t step = 1;
  std::int64_t extent = 1;  ///< with any padding
  std::int64_t stride = 1;
};

/// In the order of the tensor's layout, slowest first; or, if it has none, in that of its shape. A
/// blocked axis has several.
CLFOLD_API std::vector<LayoutAxis> layout_axes(const TensorDesc& tensor);

CLFOLD_API std::vector<Type> all_types();
CLFOLD_API std::size_t size_of(Type type);

CLFOLD_API std::string_view to_string(Type type);
CLFOLD_API std::string_view to_string(Order order);
CLFOLD_API std::string_view to_string(PostAlg alg);
CLFOLD_API std::string_view to_string(QuantileMethod method);

/// These read any letter case, and NumPy's spellings such as "float32".
CLFOLD_API Type parse_type(std::string_view text);
CLFOLD_API Order parse_order(std::string_view text);
CLFOLD_API QuantileMethod parse_quantile_method(std::string_view text);

}  // namespace clfold
