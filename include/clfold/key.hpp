// The key, which decides a kernel's source. docs/kernels.md describes each field.
#pragma once

#include <clfold/descriptor.hpp>
#include <clfold/target.hpp>
#include <functional>
#include <iosfwd>
#include <string>
#include <variant>

namespace clfold {

/// The plain operation by which partial states merge, if there is one. It allows atomics.
enum class SecondaryAlg { none, sum, mul, min, max };

/// A norm's p.
enum class Power { none, below_one, one, two, general };

/// What a kernel reads: values by aligned vectors, values at any address, stored states, or single
/// values that lie apart.
enum class Load { aligned, unaligned, states, apart };

/// What a kernel writes: finished results, or states for a later phase.
enum class Emit { results, states };

enum class Schedule {
  rows,
  short_rows,
  columns,
  short_columns,
  rows_cpu,
  short_rows_cpu,
  columns_cpu,
  // For ragged data.
  segment_rows,
  segment_columns,
  segment_rows_cpu,
  segment_columns_cpu,
  bins,
  private_bins,
  // The phases that the planner puts before or after the one that folds.
  segment_ends,
  bin_results,
  sort,
  records,        ///< merges or finishes partial results
  plain_records,  ///< merges those of format 1, whose states are plain
  // For keys, with no atomics. The last one finishes what the other two fold.
  tables,
  tables_cpu,
  table_results,
  histogram,
  histogram_results,
  // For operators that select by rank. The first three can be pinned.
  select_network,
  select_network_cpu,
  select_teams,
  select_bracket,
  select_filter,
  select_add,
  select_merge,
  // For operators that apply their result to each element.
  apply_rows,
  apply_short_rows,
  apply_columns,
  apply_rows_cpu,
  apply_short_rows_cpu,
  apply_columns_cpu,
  apply_ragged,
  // For many tensors in one call.
  many,
  many_cpu
};

/// How a problem says which elements an output folds. A histogram groups them by their `values`.
enum class Grouping { axes, segments, gathers, keys, values, tensors };

/// How the groups that share an output merge.
enum class GlobalAcc {
  none,      ///< no two groups share one
  atomic,    ///< they accumulate into cells, and the last group finishes
  ordered,   ///< they store states, and the last group folds these in a fixed order
  two_pass,  ///< they store states, and a second launch folds these
};

struct KeyPostOp {
  PostAlg alg = PostAlg::sum;
  std::optional<Type> tensor_type{};

  friend bool operator==(const KeyPostOp&, const KeyPostOp&) = default;
};

struct KeyOutput {
  Operator alg{};
  Type acc_type = Type::f32;
  Type dst_type = Type::f32;
  std::vector<KeyPostOp> post_ops{};
  bool has_initial = false;

  friend bool operator==(const KeyOutput&, const KeyOutput&) = default;
};

struct KernelConfig {
  // What is computed. These follow from the descriptor.
  std::vector<KeyOutput> outputs{KeyOutput()};
  SecondaryAlg secondary_alg = SecondaryAlg::sum;
  std::vector<Type> src_types{Type::f32};
  bool skip_nan = false;
  Power power = Power::none;
  int kept_rank = 1;  ///< the most kept axes that the kernel can walk
  int reduced_rank = 1;
  Load load = Load::aligned;
  Emit emit = Emit::results;

  // How. Pins can set each of these.
  Schedule schedule = Schedule::rows;
  int index_bits = 32;
  int group_size = 256;
  int subgroup_size = 32;
  int vect_size = 4;           ///< elements per load
  int full_unroll_factor = 4;  ///< loads in flight in the main loop
  int tail_unroll_factor = 2;  ///< and in the remainder
  int local_acc = 256;         ///< work-items of a group that share an output; a launch value
  GlobalAcc global_acc = GlobalAcc::none;
  int threads_per_eu = 32;  ///< sub-groups per compute unit in the grid; a launch value

  // For ragged data. The first three say what is computed, and the last can be pinned.
  Grouping grouping = Grouping::axes;
  Type segments_type = Type::s32;
  Type entries_type = Type::s32;  ///< of the indices or the keys
  bool preload = false;           ///< indices go through local memory

  // For blocked layouts and post-ops. All say what is computed.
  int result_rank = 0;  ///< the most axes of the map from results to their places; 0 for no map
  bool blocked_dst = false;
  Type post_type = Type::f32;      ///< that post-ops work in
  std::uint64_t padding_bits = 0;  ///< of an index, which mark an element as padding

  bool reproducible = false;
  bool partial = false;  ///< it adds states to a Partial's records, in place of finishing them
  /// Products, deviations and logsumexp have the simple states that the OpenCL header gives them.
  bool plain_states = false;
  bool masked = false;        ///< the last of src_types is that of `where`
  bool missing_keys = false;  ///< one key, which is a launch value, leaves its rows out
  bool weighted = false;      ///< the last source is read at each index's own position

  friend bool operator==(const KernelConfig&, const KernelConfig&) = default;
};

struct KeyField {
  std::string_view name;
  std::variant<bool, int, std::string> value;
};

/// Fields of the key that the planner must take as given. It refuses a pin that it cannot honour.
struct Pins {
  std::optional<Schedule> schedule{};
  std::optional<int> index_bits{};
  std::optional<int> group_size{};
  std::optional<int> subgroup_size{};
  std::optional<int> vect_size{};
  std::optional<int> full_unroll_factor{};
  std::optional<int> tail_unroll_factor{};
  std::optional<int> local_acc{};
  std::optional<GlobalAcc> global_acc{};
  std::optional<int> threads_per_eu{};
  std::optional<bool> preload{};

  /// Sets a pin from text, as in set("global_acc", "ordered").
  CLFOLD_API void set(std::string_view field, std::string_view value);
  /// The pins that are set.
  [[nodiscard]] CLFOLD_API std::vector<KeyField> fields() const;
};

/// The key field by field, for printing. Several operators or types are joined by commas.
CLFOLD_API std::vector<KeyField> fields(const KernelConfig& config);

/// "alg=sum secondary_alg=sum ...", on one line.
CLFOLD_API std::ostream& operator<<(std::ostream& out, const KernelConfig& config);

/// The kernel as OpenCL C that compiles alone. Needs no device.
CLFOLD_API std::string generate(const KernelConfig& config, const Target& target);

CLFOLD_API std::string_view to_string(Schedule schedule);
CLFOLD_API std::string_view to_string(GlobalAcc global_acc);

}  // namespace clfold

template <>
struct std::hash<clfold::KernelConfig> {
  CLFOLD_API std::size_t operator()(const clfold::KernelConfig& config) const noexcept;
};
