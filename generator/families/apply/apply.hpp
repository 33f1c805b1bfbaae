// The apply family folds each output's elements, and then applies the state to each of them. One
// launch does both where it can. Otherwise a family that only folds leaves a record for each
// output, and a last launch, whose global_acc is two_pass, applies the records.
#pragma once

#include "families/arguments.hpp"
#include "families/keys.hpp"
#include "families/walk.hpp"
#include "operators/states.hpp"
#include "plan/nest.hpp"
#include "refuse.hpp"
#include "write/kernel_writer.hpp"

namespace clfold::applying {

inline bool is_folded_before(const KernelConfig& config) {
  return config.global_acc == GlobalAcc::two_pass;
}

/// With order batch_invariant, one work-item folds a row of up to so many single elements, so that
/// apply_rows and apply_short_rows give the same bits.
inline constexpr std::int64_t longest_lone_share = 32;

/// A schedule is a row of this kind, and the template of its name under templates/apply/.
struct ApplySchedule {
  ScheduleRow row;
  /// Whether the planner chooses it for the nest. It asks in the order of the table.
  bool (*suits)(const Nest& nest, const KernelConfig& what, const Request& request);
  /// The keys among which lay_out chooses, for a key that has its schedule, ranks and global_acc.
  std::vector<KernelConfig> (*keys)(const KernelConfig& sized, const Request& request);
  /// Completes a phase whose key is such a one. Returns whether one launch should fold and apply;
  /// the answer may not depend on the device's size, so that a bundle needs only one of the plans.
  bool (*lay_out)(Phase& phase, const Request& request);
  Walk (*walk)(const Phase&) = walk_stacks;
  /// Adds its files, which define apply_block.
  void (*write)(KernelWriter& writer);
};

extern const ApplySchedule short_rows_schedule, columns_schedule, rows_schedule,
    short_rows_cpu_schedule, columns_cpu_schedule, rows_cpu_schedule, ragged_schedule;

/// The key with the usual group, and those loads, around the pins.
KernelConfig with_loads(KernelConfig sized, const Request& request, int vect_size,
                        int unroll_factor);

/// Refuses a pinned vect_size above 1 unless vectors are `possible`. The message says what they
/// `need`.
void check_vectors(const KernelConfig& config, const Request& request, bool possible,
                   std::string_view need);

/// Adds store_vector and store_word, for a GPU.
void add_stores(KernelWriter& writer);

/// Whether the key's results are floats that are stored in 16 bits.
bool rounds_to_16_bits(const KernelConfig& config);

/// How many tasks apply_ragged has.
std::int64_t ragged_tasks(const Phase& phase);

}  // namespace clfold::applying
