// A family is one way to divide reductions among work-items. It owns its schedules, its keys and
// their checks, its workspace, its kernels' arguments and its sections of source. The rest of the
// generator knows a family only by this interface.
#pragma once

#include <clfold/plan.hpp>
#include <span>

#include "targets/policy.hpp"

namespace clfold {

class KernelWriter;
class Parameters;
class Struct;
struct Family;
struct KeyList;

/// What the planner is given besides the problem.
struct Request {
  const Target& target;
  Pins pins{};
  Order order = Order::any;
  Policy policy = policy_for(target);

  /// Pins apply only to the launch that reads the sources. The other launches take this request.
  [[nodiscard]] Request unpinned() const { return {target, {}, Order::any, policy}; }
  /// For the launches that fold before another applies, which is the one that takes the pins.
  [[nodiscard]] Request for_folding() const {
    return {target, {.index_bits = pins.index_bits}, order, policy};
  }
};

struct Unroll {
  int full;
  int tail;
};

/// A set of groupings, as ScheduleRow holds it.
constexpr unsigned by(auto... groupings) { return ((1U << static_cast<int>(groupings)) | ...); }

/// Whether a plan must fold in an order that timing cannot change.
constexpr bool is_fixed(Order order) {
  return order == Order::deterministic || order == Order::batch_invariant;
}

constexpr bool has_lists(Grouping grouping) {
  return grouping == Grouping::segments || grouping == Grouping::gathers ||
         grouping == Grouping::keys;
}

// The defaults for the functions in a schedule's row.
int widest_gpu_vector(const KernelConfig& config, const Request& request);
Unroll usual_unroll(const KernelConfig& config, const Policy& policy);
std::optional<int> usual_resident_items(const KernelConfig& config, const Policy& policy);
std::int64_t even_blocks(const Phase& phase);

/// What every family says of each of its schedules.
struct ScheduleRow {
  /// Only a schedule that `folds` reads the sources, and can be pinned.
  enum Role { prepares, folds, finishes };
  enum Devices { gpus, cpus, all };
  enum LocalAcc { one, any_number, power_of_two };

  Schedule id;
  std::string_view name;
  Role role = folds;
  unsigned groupings = by(Grouping::axes);
  Devices devices = gpus;
  bool columns = false;         ///< whether it suits a fastest axis that is kept
  LocalAcc local_acc = one;     ///< what that field of the key may be
  bool tiles_in_runs = false;   ///< whether a tile's elements are neighbours along reduced[0]
  bool leaves_states = false;   ///< for a later launch to finish, however its groups merge
  bool reads_records = false;   ///< the records of partial results
  bool transposes = false;      ///< whether a CPU's lanes each take a row
  bool preloads = false;        ///< whether it can copy indices to local memory
  std::string_view tile = "1";  ///< the elements that an operator absorbs at once, in OpenCL C
  int Policy::*group_size = &Policy::group_size;
  int Policy::*threads_per_eu = &Policy::threads_per_eu;
  /// Unless it is pinned, vect_size is this or 1.
  int (*widest_vector)(const KernelConfig&, const Request&) = widest_gpu_vector;
  Unroll (*unroll)(const KernelConfig&, const Policy&) = usual_unroll;
  std::int64_t (*local_bytes)(const KernelConfig&) = nullptr;  ///< if it uses local memory
  void (*check)(const KernelConfig&) = nullptr;  ///< refuses sizes that its kernel cannot take
  /// For a compiler's launch bounds: the work-items that should share a compute unit, or 0
  /// for any number. With no value, the compiler is not told the group's size either.
  std::optional<int> (*resident_items)(const KernelConfig&, const Policy&) = usual_resident_items;
  /// How many blocks of outputs the groups take in turn.
  std::int64_t (*blocks)(const Phase&) = even_blocks;
  const Family* family = nullptr;  ///< set by schedules()

  [[nodiscard]] bool runs_on(const Target& target) const {
    return devices != (target.cpu ? gpus : cpus);
  }
  [[nodiscard]] bool takes(Grouping grouping) const { return (groupings & by(grouping)) != 0; }
};

/// What holds for every nest of a problem that has extents of any size.
struct Bounds {
  std::size_t kept_rank = 1;
  std::size_t reduced_rank = 1;
  bool rows = true;                            ///< the fastest axis can be a reduced one
  bool columns = true;                         ///< the fastest axis can be a kept one
  bool single = true;                          ///< each output can fold just one element
  bool planes = true;                          ///< a kept axis can lie between two reduced ones
  bool several_inputs = true;                  ///< whose strides can differ
  std::vector<std::uint64_t> padding_bits{0};  ///< every value that a key can have
};

/// Which of a call's buffers a kernel's argument is, and where in it the argument starts.
struct Binding {
  enum { none, input, output, workspace, status } kind = none;
  std::size_t number = 0;   ///< of one of call_inputs(), or of an output
  std::int64_t offset = 0;  ///< in elements
  int unit = 4;             ///< the bytes of an element of the workspace or the status
};

/// A buffer that a kernel takes. A `long` follows it, with its offset.
struct Argument {
  std::string type;  ///< in OpenCL C, up to the name
  std::string name;
  Binding binding;
};

/// A parameter of a kernel that takes no launch_t.
struct PlainParameter {
  std::string declaration;
  std::size_t bytes;
};

/// What a first operator does with an output's elements.
enum class Work { folds, selects, applies };
Work work_of(const KernelConfig& config);

/// In these functions, `what` is a key that says what is computed, and not yet how.
struct Family {
  std::vector<ScheduleRow> (*schedules)();
  Work work = Work::folds;

  /// Whether the problem is this family's. The planner asks the families in the table's order.
  bool (*takes)(const Nest& nest, const KernelConfig& what, const Request& request);
  Plan (*plan)(const Nest& nest, const KernelConfig& what, const Request& request);

  /// Lists every key that `plan` can choose for a nest within the bounds.
  void (*list_keys)(const Bounds& bounds, const KernelConfig& what, const Request& request,
                    KeyList& keys);
  /// Lists the keys that other devices of the target can choose for a nest of that kept rank, which
  /// this device reads by the key `main`. Null if all devices choose alike.
  void (*list_like)(const KernelConfig& main, std::size_t kept_rank, const Request& request,
                    KeyList& keys) = nullptr;
  void (*check)(const KernelConfig& config);

  /// Whether the workspace must hold zeros before a call. If so, the call leaves zeros too.
  bool needs_zeros = true;
  std::vector<Argument> (*arguments)(const Plan& plan, const Phase& phase);
  /// If set, these follow the arguments, in place of a launch_t.
  std::vector<PlainParameter> (*plain_parameters)(const KernelConfig& config,
                                                  const Target& target) = nullptr;
  /// Lists the fields of launch_t. With no `parameters`, their fields are zero.
  void (*launch)(const Plan& plan, const Phase& phase, const Parameters* parameters,
                 Struct& launch);

  /// Adds the kernel's sections of source, and returns the statements of the kernel itself.
  std::string (*write)(KernelWriter& writer);
};

/// In the order in which the planner asks them.
std::vector<const Family*> families_for(Work work);

/// Plans with the first of the families for that work that takes the problem.
Plan plan_by(Work work, const Nest& nest, const KernelConfig& what, const Request& request);

/// The schedules of all families, in the order of the enum.
const std::vector<ScheduleRow>& schedules();
const ScheduleRow& info(Schedule schedule);

inline const Family& family_of(const KernelConfig& config) { return *info(config.schedule).family; }
inline std::int64_t blocks_of(const Phase& phase) {
  return info(phase.config.schedule).blocks(phase);
}

/// The schedules that can read the sources of such a problem. A null `target` stands for any.
std::vector<Schedule> pinnable(Grouping grouping, Work work, const Target* target);

}  // namespace clfold
